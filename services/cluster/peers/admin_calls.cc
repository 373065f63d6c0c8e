#include "services/cluster/peers/admin_calls.h"

#include <thread>

#include <absl/strings/cord.h>

namespace umwelt {
namespace {

constexpr const char* kAbsentShardPayload = "umwelt/absent-shard";

// Long enough to outlast a shard's move.
constexpr Millis kErrandTimeout = std::chrono::seconds(2);
constexpr Millis kErrandRetry(25);

}  // namespace

absl::Status ShardIsAbsent(ShardId shard, const std::string& message) {
  absl::Status status = absl::UnavailableError(message);
  // Cord's constructor from a temporary string has another symbol in Clang 18 on than in GCC.
  const std::string id = std::to_string(Raw(shard));
  status.SetPayload(kAbsentShardPayload, absl::Cord(id));
  return status;
}

absl::Status AdminCalls::Run(const google::protobuf::MessageLite& request,
                             google::protobuf::MessageLite& response) {
  const v1::AdminCall call = CallOf(request);
  if (!for_every_node_.contains(call.type())) return Decode(Follow(call), response);
  absl::Status status = Decode(Serve(call), response);
  for (const NodeId node : transport_.Others()) {
    const absl::Status other = Decode(transport_.Call(node, call), response);
    // A node that could not be asked may be the one that the call concerns.
    if (other.ok() || absl::IsFailedPrecondition(status)) status = other;
  }
  return status;
}

absl::Status AdminCalls::Decode(const absl::StatusOr<v1::AdminCallResult>& report,
                                google::protobuf::MessageLite& response) {
  if (!report.ok()) return report.status();
  if (report->code() != 0)
    return {static_cast<absl::StatusCode>(report->code()), report->message()};
  return response.ParseFromString(report->response())
             ? absl::OkStatus()
             : absl::InternalError("the answer is malformed");
}

v1::AdminCallResult AdminCalls::Serve(const v1::AdminCall& admin_call) const {
  const auto handler = handlers_.find(admin_call.type());
  absl::StatusOr<std::string> answer =
      handler != handlers_.end()
          ? handler->second(admin_call.request())
          : absl::UnimplementedError("a node of an older release does not know " +
                                     admin_call.type());
  v1::AdminCallResult report;
  report.set_code(static_cast<int>(answer.status().code()));
  report.set_message(std::string(answer.status().message()));
  if (const auto shard = answer.status().GetPayload(kAbsentShardPayload)) {
    report.set_absent_shard(std::stoul(std::string(*shard)));
  }
  if (answer.ok()) report.set_response(*std::move(answer));
  return report;
}

v1::AdminCall AdminCalls::CallOf(const google::protobuf::MessageLite& request) {
  v1::AdminCall admin_call;
  admin_call.set_type(request.GetTypeName());
  admin_call.set_request(request.SerializeAsString());
  return admin_call;
}

absl::StatusOr<v1::AdminCallResult> AdminCalls::Follow(const v1::AdminCall& admin_call) {
  for (Millis waited(0);; waited += kErrandRetry) {
    absl::StatusOr<v1::AdminCallResult> report = Serve(admin_call);
    const NodeId node = peers_.NodeOf(ShardId{report->absent_shard()});
    if (node != NodeId::kNone) report = transport_.Call(node, admin_call);
    const bool absent = report.ok() && report->absent_shard() != 0;
    if (!absent || waited >= kErrandTimeout || transport_.Others().empty()) return report;
    std::this_thread::sleep_for(kErrandRetry);
  }
}

}  // namespace umwelt
