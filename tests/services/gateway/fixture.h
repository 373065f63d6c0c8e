// A real gateway on loopback, with a real store and a fake WorldService.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "loadtest/harness/files.h"
#include "services/gateway/gateway.h"
#include "tests/services/gateway/fakes.h"
#include "tests/services/gateway/wires.h"

namespace umwelt {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;

MATCHER_P2(FailsWith, code, words, "") {
  *result_listener << arg.ToString();
  return static_cast<int>(arg.code()) == code &&
         std::string(arg.message()).find(words) != std::string::npos;
}

class TestPlayer {
 public:
  // All that was left to read.
  struct Ending {
    std::vector<uint64_t> results;
    v1::Closed closed;
    absl::Status status;
  };

  explicit TestPlayer(const TestPort& port, const Metadata& metadata = {})
      : stream_(OpenPlay(port, metadata)) {}
  // Over gRPC.
  explicit TestPlayer(const Address& address) : TestPlayer(Dial(address)) {}
  explicit TestPlayer(const std::shared_ptr<grpc::Channel>& channel)
      : stream_(std::make_unique<RawCall>(channel, kPlayPath)) {}

  void SendBytes(const std::string& bytes) { stream_->SendBytes(bytes); }
  void HalfClose() { stream_->HalfClose(); }
  void Cancel() { stream_->Cancel(); }
  bool ReadBytes(std::string& bytes) { return stream_->ReadBytes(bytes); }

  void Hello(const std::string& token, bool text = false);
  void Command(uint64_t id, const std::string& text = "hi", uint64_t acknowledge = 0);
  void Steer(uint32_t number, float heading = 0, uint64_t acknowledge = 0);
  void Heartbeat();
  void Acknowledge(uint64_t id);

  // Each checks that frames are numbered in a row.
  v1::PlayResponse Next();
  std::vector<uint64_t> Results(size_t count);
  Ending ReadToEnd();
  // The server's own heartbeats show that it has had time to do what it was going to.
  void AwaitHeartbeats(int count);

 private:
  bool Read(v1::PlayResponse& frame);

  const std::unique_ptr<TestStream> stream_;
  uint64_t frames_ = 0;
};

class GatewayTest : public testing::Test {
 protected:
  static constexpr const char* kAdminToken = "open-sesame";

  GatewayTest();
  // Checks that every session was ended once, and that every gauge is back at zero.
  ~GatewayTest() override;

  absl::Status TryStart();
  void Start();

  // The Game service, on this test's wire.
  TestPort game() const;

  template <typename Response>
  absl::StatusOr<Response> Call(const TestPort& port, const std::string& path,
                                const google::protobuf::Message& request,
                                const Metadata& metadata) {
    Response response;
    absl::Status status = CallUnary(port, path, request, metadata, response);
    if (!status.ok()) return status;
    return response;
  }
  // Over gRPC.
  template <typename Response>
  absl::StatusOr<Response> Call(const Address& address, const std::string& path,
                                const google::protobuf::Message& request,
                                const Metadata& metadata) {
    return Call<Response>(TestPort{address}, path, request, metadata);
  }
  static Metadata AsAdmin() { return {{"authorization", std::string("Bearer ") + kAdminToken}}; }

  absl::StatusOr<v1::IssueTokenResponse> IssueToken(const v1::IssueTokenRequest& request);
  std::string TokenFor(const std::string& name);
  // A player that has sent its hello and read its welcome.
  std::unique_ptr<TestPlayer> Enter(const std::string& name = "Ann");

  // Checks the last frame, the status and the metric.
  TestPlayer::Ending ExpectClosed(TestPlayer& player, v1::CloseReason reason, grpc::StatusCode code,
                                  const std::string& words = "");

  Wire wire = Wire::kGrpc;
  TempDir dir;
  GatewayOptions options;
  RecordingMeter meter;
  FakeWorldService world_service;
  std::unique_ptr<Writer> writer;
  std::unique_ptr<Gateway> gateway;
};

// For TEST_P, with INSTANTIATE_TEST_SUITE_P(Wires, Suite, EveryWire(), NameOfWire).
template <typename Fixture>
class OnEveryWire : public Fixture, public testing::WithParamInterface<Wire> {
 protected:
  OnEveryWire() { this->wire = GetParam(); }
};

inline auto EveryWire() { return testing::Values(Wire::kGrpc, Wire::kWebProto, Wire::kWebJson); }

inline std::string NameOfWire(const testing::TestParamInfo<Wire>& test) {
  return test.param == Wire::kGrpc       ? "Grpc"
         : test.param == Wire::kWebProto ? "WebProto"
                                         : "WebJson";
}

}  // namespace umwelt
