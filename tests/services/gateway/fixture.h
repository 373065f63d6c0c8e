// A real gateway on loopback, with a real store and a fake WorldService.
#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include <gmock/gmock.h>
#include <grpcpp/channel.h>
#include <grpcpp/client_context.h>
#include <grpcpp/generic/generic_stub.h>
#include <gtest/gtest.h>

#include "loadtest/harness/files.h"
#include "services/gateway/gateway.h"
#include "tests/services/gateway/fakes.h"

namespace umwelt {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;

using Metadata = std::multimap<std::string, std::string>;

MATCHER_P2(FailsWith, code, words, "") {
  *result_listener << arg.ToString();
  return static_cast<int>(arg.code()) == code &&
         std::string(arg.message()).find(words) != std::string::npos;
}

// A connection of its own, whose window stays small, so that a stalled reader soon blocks writes.
std::shared_ptr<grpc::Channel> Dial(const Address& address);

// Sends any bytes to a unary method.
absl::StatusOr<std::string> CallRaw(const Address& address, const std::string& path,
                                    const std::string& request, const Metadata& metadata = {});

// A bidirectional call that can send any bytes.
class RawCall {
 public:
  RawCall(const std::shared_ptr<grpc::Channel>& channel, const char* path,
          const Metadata& metadata = {});
  RawCall(const Address& address, const char* path) : RawCall(Dial(address), path) {}

  void SendBytes(const std::string& bytes);
  void HalfClose();
  void Cancel() { context_.TryCancel(); }
  bool ReadBytes(std::string& bytes);
  absl::Status Finish();

 private:
  const std::string path_;
  grpc::CompletionQueue queue_;
  grpc::ClientContext context_;
  std::unique_ptr<grpc::GenericClientAsyncReaderWriter> stream_;
};

class TestPlayer : public RawCall {
 public:
  // All that was left to read.
  struct Ending {
    std::vector<uint64_t> results;
    v1::Closed closed;
    absl::Status status;
  };

  explicit TestPlayer(const Address& address) : TestPlayer(Dial(address)) {}
  explicit TestPlayer(const std::shared_ptr<grpc::Channel>& channel, const Metadata& metadata = {})
      : RawCall(channel, "/umwelt.v1.Game/Play", metadata) {}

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

  template <typename Response>
  absl::StatusOr<Response> Call(const Address& address, const std::string& path,
                                const google::protobuf::Message& request,
                                const Metadata& metadata) {
    const auto bytes = CallRaw(address, path, request.SerializeAsString(), metadata);
    if (!bytes.ok()) return bytes.status();
    Response response;
    EXPECT_TRUE(response.ParseFromString(*bytes));
    return response;
  }
  static Metadata AsAdmin() { return {{"authorization", std::string("Bearer ") + kAdminToken}}; }

  absl::StatusOr<v1::IssueTokenResponse> IssueToken(const v1::IssueTokenRequest& request);
  std::string TokenFor(const std::string& name);
  // A player that has sent its hello and read its welcome.
  std::unique_ptr<TestPlayer> Enter(const std::string& name = "Ann");

  // Checks the last frame, the status and the metric.
  TestPlayer::Ending ExpectClosed(TestPlayer& player, v1::CloseReason reason, grpc::StatusCode code,
                                  const std::string& words = "");

  TempDir dir;
  GatewayOptions options;
  RecordingMeter meter;
  FakeWorldService world_service;
  std::unique_ptr<Writer> writer;
  std::unique_ptr<Gateway> gateway;
};

}  // namespace umwelt
