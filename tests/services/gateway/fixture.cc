#include "tests/services/gateway/fixture.h"

#include <stdexcept>

#include "actors/rules/language/text.h"
#include "services/logging/log.h"
#include "services/store/open.h"

namespace umwelt {

void TestPlayer::Hello(const std::string& token, bool text) {
  v1::PlayRequest request;
  request.mutable_hello()->set_token(token);
  request.mutable_hello()->set_text(text);
  SendBytes(request.SerializeAsString());
}

void TestPlayer::Command(uint64_t id, const std::string& text, uint64_t acknowledge) {
  v1::PlayRequest request;
  request.mutable_command()->set_id(id);
  request.mutable_command()->set_text(text);
  request.set_acknowledge(acknowledge);
  SendBytes(request.SerializeAsString());
}

void TestPlayer::Steer(uint32_t number, float heading, uint64_t acknowledge) {
  v1::PlayRequest request;
  request.mutable_steer()->set_number(number);
  request.mutable_steer()->set_heading(heading);
  request.set_acknowledge(acknowledge);
  SendBytes(request.SerializeAsString());
}

void TestPlayer::Heartbeat() {
  v1::PlayRequest request;
  request.mutable_heartbeat();
  SendBytes(request.SerializeAsString());
}

void TestPlayer::Acknowledge(uint64_t id) {
  v1::PlayRequest request;
  request.set_acknowledge(id);
  SendBytes(request.SerializeAsString());
}

bool TestPlayer::Read(v1::PlayResponse& frame) {
  std::string bytes;
  if (!ReadBytes(bytes)) return false;
  EXPECT_TRUE(frame.ParseFromString(bytes));
  EXPECT_EQ(frame.number(), ++frames_);
  EXPECT_GT(frame.time_ms(), 0);
  return true;
}

v1::PlayResponse TestPlayer::Next() {
  v1::PlayResponse frame;
  if (!Read(frame)) throw std::runtime_error("the stream ended: " + stream_->Finish().ToString());
  return frame;
}

std::vector<uint64_t> TestPlayer::Results(size_t count) {
  std::vector<uint64_t> ids;
  while (ids.size() < count) {
    const v1::PlayResponse frame = Next();
    for (const v1::Result& result : frame.results()) ids.push_back(result.command_id());
  }
  return ids;
}

TestPlayer::Ending TestPlayer::ReadToEnd() {
  Ending ending;
  for (v1::PlayResponse frame; Read(frame);) {
    for (const v1::Result& result : frame.results()) ending.results.push_back(result.command_id());
    ending.closed = frame.closed();
  }
  ending.status = stream_->Finish();
  return ending;
}

void TestPlayer::AwaitHeartbeats(int count) {
  for (int i = 0; i < count; ++i) {
    v1::PlayResponse frame = Next();
    frame.clear_number();
    frame.clear_time_ms();
    EXPECT_EQ(frame.ShortDebugString(), "");
  }
}

GatewayTest::GatewayTest()
    : writer(std::make_unique<Writer>(OpenStore(dir / "world.db", Access::kServe).value(),
                                      Writer::Mode::kThreaded, meter)) {
  log::Configure(log::Level::kError, log::Format::kLogfmt);
  options.listen.port = 0;
  options.admin_listen.port = 0;
  options.web_listen = options.listen;
  options.admin_token = kAdminToken;
  options.sweep_interval = Millis(5);
  // No test meets a time limit that it has not shortened, however slow the machine.
  options.hello_timeout = options.welcome_timeout = options.heartbeat_interval =
      options.max_outbox_age = options.close_grace = options.close_linger = std::chrono::hours(1);
}

GatewayTest::~GatewayTest() {
  gateway.reset();
  for (const auto& session : world_service.sessions.Get()) EXPECT_EQ(session->seen.Get().ends, 1);
  auto gauges = meter.readings.Get().gauges;
  for (const Gauge gauge : {Gauge::kPlayers, Gauge::kQueuedCommands, Gauge::kQueuedOutboxBytes,
                            Gauge::kAnonymousStreams}) {
    EXPECT_EQ(gauges[gauge], 0) << "gauge " << static_cast<int>(gauge);
  }
}

TestPort GatewayTest::game() const {
  return {wire == Wire::kGrpc ? gateway->address() : gateway->web_address().value(), wire};
}

absl::Status GatewayTest::TryStart() {
  auto started = Gateway::Start(options, world_service, *writer, meter);
  if (!started.ok()) return started.status();
  gateway = *std::move(started);
  return absl::OkStatus();
}

void GatewayTest::Start() {
  if (const absl::Status status = TryStart(); !status.ok()) {
    throw std::runtime_error(status.ToString());
  }
}

absl::StatusOr<v1::IssueTokenResponse> GatewayTest::IssueToken(
    const v1::IssueTokenRequest& request) {
  return Call<v1::IssueTokenResponse>(gateway->admin_address(), "/umwelt.v1.Admin/IssueToken",
                                      request, AsAdmin());
}

std::string GatewayTest::TokenFor(const std::string& name) {
  v1::IssueTokenRequest request;
  request.set_name(name);
  return IssueToken(request).value().token();
}

std::unique_ptr<TestPlayer> GatewayTest::Enter(const std::string& name) {
  auto player = std::make_unique<TestPlayer>(game());
  player->Hello(TokenFor(name));
  EXPECT_EQ(player->Next().welcome().name(), name);
  return player;
}

TestPlayer::Ending GatewayTest::ExpectClosed(TestPlayer& player, v1::CloseReason reason,
                                             grpc::StatusCode code, const std::string& words) {
  TestPlayer::Ending ending = player.ReadToEnd();
  const std::string& name = v1::CloseReason_Name(reason);
  EXPECT_EQ(v1::CloseReason_Name(ending.closed.reason()), name);
  EXPECT_THAT(ending.closed.message(), HasSubstr(words));
  // A Close frame holds only the start of the message.
  const std::string message = ending.closed.message().substr(0, wire == Wire::kGrpc ? -1 : 120);
  EXPECT_THAT(ending.status, FailsWith(code, code == grpc::OK ? "" : message));
  EXPECT_TRUE(meter.AwaitClose(Lowercase(name.substr(std::string("CLOSE_REASON_").size()))));
  return ending;
}

}  // namespace umwelt
