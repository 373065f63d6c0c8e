// What is particular to Play over a WebSocket: its frames, and JSON as a page writes it.
#include <memory>
#include <string>

#include <fmt/format.h>

#include "tests/services/gateway/fixture.h"
#include "tests/support/websocket_client.h"

namespace umwelt {
namespace {

class WebSocketTest : public GatewayTest {
 protected:
  using enum WebSocketClient::Opcode;

  std::unique_ptr<WebSocketClient> Open(const std::string& subprotocols, std::string& head) {
    auto client = std::make_unique<WebSocketClient>(DialTcp(*gateway->web_address()));
    client->SendHandshake(subprotocols);
    head = client->ReadHttpHead().value_or("");
    return client;
  }

  // With its welcome read.
  std::unique_ptr<WebSocketClient> EnterInJson() {
    std::string head;
    auto client = Open("umwelt.v1.json", head);
    client->Send(kText, fmt::format(R"({{"hello": {{"token": "{}", "compactMotion": true}}}})",
                                    TokenFor("Ann")));
    EXPECT_THAT(client->ReadFrame().value().payload, HasSubstr(R"("nextCommandId":"1")"));
    return client;
  }
};

TEST_F(WebSocketTest, TakesTheFirstSubprotocolThatItKnows) {
  Start();
  std::string head;
  Open("chat, umwelt.v1.proto,umwelt.v1.json", head);
  EXPECT_THAT(head, HasSubstr("Sec-WebSocket-Protocol: umwelt.v1.proto\r\n"));
  EXPECT_THAT(head, HasSubstr("Sec-WebSocket-Accept: s3pPLMBiTxaQ9kYGzzhZRbK+xOo=\r\n"));
  for (const char* offers : {"", "umwelt.v2.json"}) {
    Open(offers, head);
    EXPECT_THAT(head, testing::StartsWith("HTTP/1.1 400"));
  }
}

TEST_F(WebSocketTest, JsonMayComeInFragmentsOrAsBinary) {
  Start();
  const auto ann = EnterInJson();
  EXPECT_TRUE(world_service.Joined().percepts.compact_motion);
  ann->Send(kText, R"({"command": {"id": 1, )", /*last=*/false);
  ann->Send(kPing, "there?");
  ann->Send(kMore, R"("text": "café"}})");
  EXPECT_EQ(ann->ReadFrame().value().payload, "there?");
  EXPECT_THAT(ann->ReadFrame().value().payload,
              HasSubstr(R"("percepts":[{"text":"café"}],"results":[{"commandId":"1",)"
                        R"("outcome":"OUTCOME_OK")"));
  ann->Send(kBinary, R"({"command": {"id": "2", "text": "hi"}})");
  EXPECT_THAT(ann->ReadFrame().value().payload, HasSubstr(R"("commandId":"2")"));
}

TEST_F(WebSocketTest, BadJsonIsNamedButNotQuoted) {
  Start();
  for (const auto& [json, words] : {std::pair(R"({"comand": {"id": 1}})", "comand"),
                                    {R"({"command": {"id": "one"}})", "command.id"},
                                    {R"({"heartbeat": {}, "steer": {}})", "oneof"},
                                    {R"({"hello": {"token": "s3cret" x}})", "Expected"},
                                    {"{\"command\": {\"text\": \"caf\xe9\"}}", "UTF-8"}}) {
    const auto ann = EnterInJson();
    ann->Send(kBinary, json);
    EXPECT_THAT(
        ann->ReadFrame().value().payload,
        AllOf(HasSubstr("CLOSE_REASON_BAD_REQUEST"), HasSubstr(words), Not(HasSubstr("s3cret"))));
    EXPECT_EQ(ann->ReadFrame().value().code(), 4000 + grpc::INVALID_ARGUMENT);
  }
}

TEST_F(WebSocketTest, ACommandsSizeIsTheSameInJsonButPaddingCountsElsewhere) {
  Start();
  const auto ann = EnterInJson();
  std::string escaped;
  for (int i = 0; i < 4091; ++i) escaped += "\\u0078";
  ann->Send(kText, fmt::format(R"({{"command": {{"id": 1, "text": "{}"}}}})", escaped));
  EXPECT_THAT(ann->ReadFrame().value().payload, HasSubstr("OUTCOME_OK"));
  ann->Send(kText, R"({"steer": {}})" + std::string(options.max_command_bytes, ' '));
  EXPECT_THAT(ann->ReadFrame().value().payload, HasSubstr("CLOSE_REASON_TOO_LARGE"));
}

TEST_F(WebSocketTest, ACloseFrameOrABrokenFrameEndsTheSession) {
  Start();
  const std::vector<std::tuple<WebSocketClient::Opcode, std::string, int>> cases = {
      {kClose, "\x03\xe8", 1000}, {kText, "caf\xe9", 1007}, {kMore, "x", 1002}};
  size_t joins = 0;
  for (const auto& [opcode, payload, code] : cases) {
    auto ann = EnterInJson();
    ann->Send(opcode, payload);
    EXPECT_EQ(ann->ReadFrame().value().code(), code);
    ann.reset();
    EXPECT_TRUE(world_service.Joined(joins++).AwaitEnd());
  }
  EXPECT_TRUE(meter.readings.Await([](auto& now) { return now.closes["disconnected"] == 3; }));
}

TEST_F(WebSocketTest, ASilentClientIsPingedAndStaysIfItAnswers) {
  options.web_ping_interval = Millis(10);
  options.web_ping_timeout = std::chrono::hours(1);
  Start();
  std::string head;
  const auto client = Open("umwelt.v1.json", head);
  for (int i = 0; i < 3; ++i) {
    ASSERT_EQ(client->ReadFrame().value().opcode, kPing);
    client->Send(kPong, "");
  }
}

TEST_F(WebSocketTest, AClientThatAnswersNoPingIsDropped) {
  options.web_ping_interval = options.web_ping_timeout = Millis(10);
  Start();
  std::string head;
  const auto client = Open("umwelt.v1.json", head);
  EXPECT_TRUE(meter.AwaitClose("disconnected"));
  EXPECT_EQ(client->ReadFrame().value().opcode, kPing);
  EXPECT_EQ(client->ReadFrame(), std::nullopt);
}

TEST_F(WebSocketTest, AFloodOfPingsEndsTheSocket) {
  options.web_control_frames = {.per_second = 0.001, .burst = 3};
  Start();
  const auto ann = EnterInJson();
  for (int i = 0; i < 3; ++i) {
    ann->Send(kPing, "");
    EXPECT_EQ(ann->ReadFrame().value().opcode, kPong);
  }
  ann->Send(kPing, "");
  EXPECT_TRUE(world_service.Joined().AwaitEnd());
  EXPECT_EQ(ann->ReadFrame(), std::nullopt);
}

TEST_F(WebSocketTest, AClientThatDoesNotAnswerTheCloseFrameIsDropped) {
  options.close_linger = Millis(20);
  Start();
  const auto ann = EnterInJson();
  world_service.Joined().stream->Close(v1::CLOSE_REASON_KICKED, "go away");
  EXPECT_THAT(ann->ReadFrame().value().payload, HasSubstr("CLOSE_REASON_KICKED"));
  EXPECT_EQ(ann->ReadFrame().value().reason(), "go away");
  EXPECT_TRUE(
      meter.readings.Await([](auto& now) { return now.gauges[Gauge::kAnonymousStreams] == 0; }));
}

}  // namespace
}  // namespace umwelt
