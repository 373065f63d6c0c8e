// A client of the Admin service, with errors worded for an operator.
#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <string>

#include <absl/status/statusor.h>
#include <google/protobuf/message_lite.h>

#include "services/client/channel.h"
#include "umwelt/v1/admin.pb.h"

namespace grpc {
class ClientContext;
}  // namespace grpc

namespace umwelt {

class AdminClient {
 public:
  // With no token, it uses the one that a node on this machine has saved.
  static absl::StatusOr<AdminClient> Open(Endpoint endpoint, const std::string& token);

  // Makes a unary call of admin.proto, as in Call<v1::KickResponse>("Kick", request).
  template <typename Response>
  absl::StatusOr<Response> Call(const char* method,
                                const google::protobuf::MessageLite& request) const {
    Response response;
    if (absl::Status status = Call(method, request, response); !status.ok()) return status;
    return response;
  }

  // Saves a copy of the store as a new file, and gives its size. A failure leaves nothing.
  absl::StatusOr<uint64_t> Backup(const std::filesystem::path& file) const;

  // Follows the dialog trace for `span`, or if that is zero for as long as the node runs.
  absl::Status Trace(const v1::TraceRequest& filter, std::chrono::seconds span,
                     const std::function<void(const v1::TraceResponse&)>& on_batch) const;

 private:
  absl::Status Call(const char* method, const google::protobuf::MessageLite& request,
                    google::protobuf::MessageLite& response) const;
  void Prepare(grpc::ClientContext& call, std::chrono::seconds timeout) const;
  absl::Status ToOperatorError(const grpc::Status& status) const;

  std::string address_;
  std::shared_ptr<grpc::Channel> channel_;
  // A missing token is reported only if the server asks for one, since the port may be the mistake.
  absl::StatusOr<std::string> token_;
};

}  // namespace umwelt
