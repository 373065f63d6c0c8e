// A client's messages, through the gateway. After the Place, each line is a PlayRequest in
// protobuf's text format, or else its bytes, with C's escapes. Requests do not wait for results,
// but an empty line lets time pass. When a stream has been closed, the next line resumes.
//
// Each input is played over gRPC, and over a WebSocket with each subprotocol.
//
// In the text format, a command with no id gets the next, and handle 3 is the third one perceived.
#include <array>
#include <cmath>
#include <limits>
#include <memory>
#include <optional>
#include <span>

#include <absl/strings/escaping.h>
#include <google/protobuf/text_format.h>

#include "services/gateway/play/play_connection.h"
#include "services/gateway/web/web_json.h"
#include "services/rpc/secrets.h"
#include "tests/fuzz/loopback.h"
#include "tests/fuzz/mutator.h"
#include "tests/fuzz/scenario.h"

namespace umwelt::fuzz {
namespace {

constexpr const char* kToken = "secret";
constexpr const char* kHello = R"(hello { token: "secret" text: true })";
constexpr size_t kCommandBytes = 1000;

enum class Carrier { kGrpc, kWebProto, kWebJson };

GatewayOptions UnthrottledOptions() {
  // Rates go by the real clock, so they would make a run depend on the machine.
  constexpr Rate kAnyRate{.per_second = 1e6, .burst = 1'000'000};
  return {.commands_per_second = kAnyRate.per_second,
          .command_burst = kAnyRate.burst,
          .max_commands_in_flight = 4,
          .idle_requests = kAnyRate,
          .max_command_bytes = kCommandBytes,
          .max_waiting_requests = 4,
          .steers = kAnyRate,
          .steer_reads = kAnyRate,
          .frame_bytes = 1000};
}

// Knows from the protocol what should come of each request.
class ClientModel {
 public:
  ClientModel(TestWorld& test_world, Carrier carrier) : json_(carrier == Carrier::kWebJson) {
    const auto receive = [this](const std::string& bytes) { Receive(bytes); };
    gateway_ = carrier == Carrier::kGrpc
                   ? Loopback::OverGrpc(test_world, UnthrottledOptions(), receive)
                   : Loopback::OverWebSocket(test_world, UnthrottledOptions(), json_, receive);
    gateway_->Connect();
  }

  void RunLine(const std::string& line) {
    if (line.empty()) return gateway_->Wait(std::chrono::seconds(1));
    if (!gateway_->connected()) {
      gateway_->Connect();
      Send(Encode(kHello));
    }
    Send(Encode(line));
  }

  void HangUp() {
    if (!gateway_->connected()) return;
    gateway_->HalfClose();
    AwaitClose(greeted_ ? v1::CLOSE_REASON_FINISHED : v1::CLOSE_REASON_UNAUTHENTICATED);
  }

  const ProtocolChecker& checker() const { return checker_; }

 private:
  std::string Encode(const std::string& line) const {
    v1::PlayRequest request;
    if (!google::protobuf::TextFormat::ParseFromString(line, &request)) {
      std::string bytes;
      if (!absl::CUnescape(line, &bytes)) bytes = line;
      if (!Parse(bytes, request) || !request.has_hello()) return bytes;
    }
    if (request.has_hello()) {
      // The checker follows one character, whose ids have no gaps.
      request.mutable_hello()->clear_character();
      request.set_acknowledge(std::min(request.acknowledge(), checker_.next_id() - 1));
    }
    if (request.has_command()) {
      v1::Command& command = *request.mutable_command();
      if (command.id() == 0) command.set_id(checker_.next_id());
      if (command.order().has_object()) ResolveHandle(*command.mutable_order()->mutable_object());
      if (command.order().has_target()) ResolveHandle(*command.mutable_order()->mutable_target());
    }
    return json_ ? EncodeJson(request) : request.SerializeAsString();
  }

  bool Parse(const std::string& bytes, v1::PlayRequest& request) const {
    return json_ ? DecodeJson(bytes, request).ok() : request.ParseFromString(bytes);
  }

  void ResolveHandle(v1::Reference& reference) const {
    if (reference.handle() > 0 && reference.handle() <= checker_.handles().size())
      reference.set_handle(checker_.handles()[reference.handle() - 1]);
  }

  void Send(const std::string& bytes) {
    const std::optional<v1::CloseReason> reason = ExpectedClose(bytes);
    gateway_->Send(bytes);
    if (reason) AwaitClose(*reason);
  }

  // Why the request should close the stream, if it should.
  std::optional<v1::CloseReason> ExpectedClose(const std::string& bytes) {
    v1::PlayRequest request;
    const bool valid = Parse(bytes, request);
    const bool commands = valid && request.has_command();
    if ((commands ? request.command().ByteSizeLong() : bytes.size()) > kCommandBytes)
      return v1::CLOSE_REASON_TOO_LARGE;
    if (!valid || (greeted_ && request.has_hello())) return v1::CLOSE_REASON_BAD_REQUEST;
    if (!std::exchange(greeted_, true)) {
      if (request.hello().token() != kToken) return v1::CLOSE_REASON_UNAUTHENTICATED;
      checker_.Acknowledged(request.acknowledge());
      return std::nullopt;
    }
    const v1::Steer& steer = request.steer();
    for (const float number : {steer.heading(), steer.pace(), steer.facing()}) {
      if (!std::isfinite(number)) return v1::CLOSE_REASON_BAD_REQUEST;
    }
    checker_.Acknowledged(request.acknowledge());
    if (!commands) return std::nullopt;
    const uint64_t id = request.command().id();
    if (id == 0 || id > checker_.next_id()) return v1::CLOSE_REASON_BAD_REQUEST;
    checker_.Sent(id);
    return std::nullopt;
  }

  void Receive(const std::string& bytes) {
    if (last_.has_closed()) Fail("a frame came after the last");
    const uint64_t number = last_.number() + 1;
    last_ = checker_.Receive(bytes);
    if (last_.number() != number) Fail("frame {} is: {}", number, last_.ShortDebugString());
  }

  void AwaitClose(v1::CloseReason reason) {
    const absl::StatusCode status = gateway_->AwaitEnd();
    if (last_.closed().reason() != reason || status != StatusCodeOf(reason)) {
      Fail("a stream should have closed as {}, but ended with status {} and: {}",
           v1::CloseReason_Name(reason), absl::StatusCodeToString(status),
           last_.ShortDebugString());
    }
    if (checker_.waiting()) Fail("a stream closed while a command had no result");
    last_.Clear();
    greeted_ = false;
  }

  const bool json_;
  ProtocolChecker checker_;
  v1::PlayResponse last_;
  bool greeted_ = false;
  std::unique_ptr<Loopback> gateway_;
};

bool PlayRequests(std::string_view input, Carrier carrier) {
  const Scenario& scenario = ScenarioOf(input);
  TestWorld test_world(scenario.world);
  test_world.Join(test_world.CreateAccount("Bob", scenario.place));
  const Account ann = test_world.CreateAccount("Ann", scenario.place);
  const absl::Status granted = test_world.writer().Call([&](Store& store) {
    return store.AddToken(HashToken(kToken), ann, WallTime(), WallTime() + std::chrono::days(1));
  });
  if (!granted.ok()) Fail("{}", granted.ToString());

  ClientModel client(test_world, carrier);
  const std::vector<std::string> lines = LinesOf(input);
  for (const std::string& line : std::span(lines).subspan(1)) client.RunLine(line);
  client.HangUp();
  test_world.Finish();
  return client.checker().Had(v1::OUTCOME_OK);
}

bool RunRequests(std::string_view input) {
  const google::protobuf::LogSilencer quiet;
  bool succeeded = true;
  for (const Carrier carrier : {Carrier::kGrpc, Carrier::kWebProto, Carrier::kWebJson})
    succeeded = PlayRequests(input, carrier) && succeeded;
  return succeeded;
}

v1::Steer MakeSteer(Random& random) {
  using Limits = std::numeric_limits<float>;
  static constexpr std::array kOddNumbers = {-1.0F,
                                             Limits::denorm_min(),
                                             Limits::max(),
                                             Limits::lowest(),
                                             Limits::infinity(),
                                             Limits::quiet_NaN()};
  const auto below = [&](size_t limit) {
    return random.Chance(0.1) ? kOddNumbers.at(random.Below(kOddNumbers.size()))
                              : static_cast<float>(random.Below(limit));
  };
  v1::Steer steer;
  steer.set_number(static_cast<uint32_t>(random.Below(100)));
  steer.set_heading(below(360));
  steer.set_pace(below(5) / 2);
  if (random.Chance(0.3)) steer.set_facing(below(360));
  return steer;
}

std::string MakeRequest(const CommandGenerator& generator, Random& random) {
  if (random.Chance(0.05)) return "";
  v1::PlayRequest request;
  if (random.Chance(0.2)) request.set_acknowledge(random.Below(40));
  if (random.Chance(0.15)) {
    *request.mutable_steer() = MakeSteer(random);
  } else if (random.Chance(0.75)) {
    *request.mutable_command()->mutable_order() = generator.Order(random);
  } else if (random.Chance(0.5)) {
    request.mutable_command()->set_text(generator.Line(random));
  } else if (random.Chance(0.7)) {
    request.mutable_heartbeat();
  }
  if (request.has_command() && random.Chance(0.1))
    request.mutable_command()->set_id(random.Below(10));
  if (random.Chance(0.95)) return request.ShortDebugString();
  std::string bytes = random.Chance(0.5) ? request.SerializeAsString() : EncodeJson(request);
  bytes.insert(random.Below(bytes.size() + 1), 1, static_cast<char>(random.Next()));
  return absl::CEscape(bytes);
}

}  // namespace

Target RequestsTarget() {
  return {.name = "requests",
          .run = RunRequests,
          .seeds = [] { return SeedsOfPlay(kHello, MakeRequest); },
          .extend = [](std::string_view input,
                       Random& random) { return ExtendPlay(input, MakeRequest, random); }};
}

}  // namespace umwelt::fuzz
