// The ways in which a test's client reaches the Game service.
#pragma once

#include <map>
#include <memory>
#include <string>

#include <absl/status/statusor.h>
#include <google/protobuf/message.h>
#include <grpcpp/channel.h>
#include <grpcpp/client_context.h>
#include <grpcpp/generic/generic_stub.h>

#include "services/net/address.h"
#include "services/system/unique_fd.h"

namespace umwelt {

// gRPC's metadata, or HTTP's headers.
using Metadata = std::multimap<std::string, std::string>;

enum class Wire { kGrpc, kWebProto, kWebJson };

struct TestPort {
  Address address;
  Wire wire = Wire::kGrpc;
};

// A connection of its own, whose window stays small, so that a stalled reader soon blocks writes.
std::shared_ptr<grpc::Channel> Dial(const Address& address);
UniqueFd DialTcp(const Address& address);

// Sends any bytes to a unary method.
absl::StatusOr<std::string> CallRaw(const Address& address, const std::string& path,
                                    const std::string& request, const Metadata& metadata = {});
// `path` is gRPC's, on any wire.
absl::Status CallUnary(const TestPort& port, const std::string& path,
                       const google::protobuf::Message& request, const Metadata& metadata,
                       google::protobuf::Message& response);

// A two-way stream of messages in protobuf's binary form.
class TestStream {
 public:
  virtual ~TestStream() = default;

  virtual void SendBytes(const std::string& bytes) = 0;
  virtual void HalfClose() = 0;
  virtual void Cancel() = 0;
  virtual bool ReadBytes(std::string& bytes) = 0;
  // Of a WebSocket: the status that its Close frame stands for, or UNAVAILABLE if it had none.
  virtual absl::Status Finish() = 0;
};

// On the JSON wire it translates each message, but sends bytes that are no PlayRequest as they are.
std::unique_ptr<TestStream> OpenPlay(const TestPort& port, const Metadata& metadata);

// A gRPC call that can send any bytes.
class RawCall final : public TestStream {
 public:
  RawCall(const std::shared_ptr<grpc::Channel>& channel, const char* path,
          const Metadata& metadata = {});
  RawCall(const Address& address, const char* path) : RawCall(Dial(address), path) {}

  void SendBytes(const std::string& bytes) override;
  void HalfClose() override;
  void Cancel() override { context_.TryCancel(); }
  bool ReadBytes(std::string& bytes) override;
  absl::Status Finish() override;

 private:
  const std::string path_;
  grpc::CompletionQueue queue_;
  grpc::ClientContext context_;
  std::unique_ptr<grpc::GenericClientAsyncReaderWriter> stream_;
};

inline constexpr const char* kPlayPath = "/umwelt.v1.Game/Play";

}  // namespace umwelt
