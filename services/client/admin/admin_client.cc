#include "services/client/admin/admin_client.h"

#include <string_view>
#include <utility>

#include <fmt/format.h>
#include <grpcpp/channel.h>
#include <grpcpp/client_context.h>
#include <grpcpp/generic/generic_stub.h>

#include "services/gateway/admin/admin_token.h"
#include "services/gateway/config/options.h"
#include "services/net/address.h"
#include "services/rpc/library_logs.h"
#include "services/system/private_file.h"
#include "umwelt/v1/admin.grpc.pb.h"

namespace umwelt {

absl::StatusOr<AdminClient> AdminClient::Open(Endpoint endpoint, const std::string& token) {
  RouteLibraryLogs();
  const absl::StatusOr<Address> address = ParseAddress(endpoint.address);
  if (!address.ok()) return address.status();
  AdminClient client;
  client.address_ = endpoint.address = address->ToString();
  client.token_ = token;
  if (token.empty()) {
    client.token_ = address->IsLoopback() ? LoadAdminToken(address->port)
                                          : absl::NotFoundError("it is not on loopback");
  }
  if (client.token_.ok()) {
    if (absl::Status status = CheckAdminToken(*client.token_); !status.ok()) return status;
  }
  auto channel = Connect(endpoint);
  if (!channel.ok()) return channel.status();
  client.channel_ = *std::move(channel);
  return client;
}

absl::StatusOr<uint64_t> AdminClient::Backup(const std::filesystem::path& file) const {
  PrivateFile copy(file);
  if (!copy.status().ok()) return copy.status();
  grpc::ClientContext call;
  Prepare(call, kBackupTimeout);
  const auto reader = v1::Admin::NewStub(channel_)->Backup(&call, {});
  uint64_t bytes = 0;
  for (v1::BackupResponse response; reader->Read(&response);) {
    copy.Append(response.chunk());
    bytes += response.chunk().size();
    if (!copy.status().ok()) call.TryCancel();
  }
  const grpc::Status sent = reader->Finish();
  if (!sent.ok() && copy.status().ok()) return ToOperatorError(sent);
  if (absl::Status status = copy.Commit(); !status.ok()) return status;
  return bytes;
}

absl::Status AdminClient::Trace(
    const v1::TraceRequest& filter, std::chrono::seconds span,
    const std::function<void(const v1::TraceResponse&)>& on_batch) const {
  grpc::ClientContext call;
  Prepare(call, span.count() > 0 ? span : std::chrono::years(1));
  const auto reader = v1::Admin::NewStub(channel_)->Trace(&call, filter);
  bool begun = false;
  for (v1::TraceResponse response; reader->Read(&response); begun = true) on_batch(response);
  const grpc::Status status = reader->Finish();
  if (!begun) return ToOperatorError(status);
  // At the deadline, either end may be the first to hang up.
  if (std::chrono::system_clock::now() + std::chrono::milliseconds(100) >= call.deadline())
    return absl::OkStatus();
  return absl::UnavailableError(
      fmt::format("{} has stopped, or can no longer be reached", address_));
}

absl::Status AdminClient::Call(const char* method, const google::protobuf::MessageLite& request,
                               google::protobuf::MessageLite& response) const {
  grpc::CompletionQueue queue;
  grpc::ClientContext call;
  Prepare(call, std::string_view(method) == "Reload" ? kReloadCallTimeout : kAdminCallTimeout);
  const std::string path = fmt::format("/{}/{}", v1::Admin::service_full_name(), method);
  grpc::TemplatedGenericStub<google::protobuf::MessageLite, google::protobuf::MessageLite> stub(
      channel_);
  const auto reader = stub.PrepareUnaryCall(&call, path, request, &queue);
  grpc::Status status;
  reader->StartCall();
  reader->Finish(&response, &status, /*tag=*/&status);
  void* tag = nullptr;
  bool ok = false;
  queue.Next(&tag, &ok);
  return ToOperatorError(status);
}

void AdminClient::Prepare(grpc::ClientContext& call, std::chrono::seconds timeout) const {
  call.set_deadline(std::chrono::system_clock::now() + timeout);
  if (token_.ok()) call.AddMetadata("authorization", "Bearer " + *token_);
}

absl::Status AdminClient::ToOperatorError(const grpc::Status& status) const {
  constexpr const char* kHint = "give it with --admin-token or UMWELT_ADMIN_TOKEN";
  switch (status.error_code()) {
    case grpc::UNIMPLEMENTED:
      return absl::UnimplementedError(
          fmt::format("{} does not take this admin call. Is it the game port? The admin port is "
                      "the one in the node's --admin-listen, by default 7701",
                      address_));
    case grpc::UNAUTHENTICATED:
      return absl::UnauthenticatedError(
          token_.ok()
              ? fmt::format("that is not the admin token of {}; {}", address_, kHint)
              : fmt::format("{} needs its admin token, and no saved one can be used ({}); {}",
                            address_, std::string(token_.status().message()), kHint));
    case grpc::DEADLINE_EXCEEDED:
      return absl::DeadlineExceededError(
          fmt::format("{} did not answer in time, and may yet do what was asked", address_));
    case grpc::UNAVAILABLE:
      return absl::UnavailableError(fmt::format("{}: {}", address_, status.error_message()));
    default:
      return FromGrpc(status);
  }
}

}  // namespace umwelt
