#include "services/cluster/peers/admin_calls.h"

#include <absl/strings/cord.h>
#include <google/protobuf/empty.pb.h>

#include "actors/platform/threads.h"

namespace umwelt {
namespace {

constexpr const char* kAbsentShardPayload = "umwelt/absent-shard";

// Long enough to outlast a shard's move.
constexpr Millis kAbsentShardTimeout = std::chrono::seconds(2);
constexpr Millis kAbsentShardRetryInterval(25);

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
  const auto route = routes_.find(call.type());
  if (route == routes_.end() || route->second == Route::kShard)
    return Decode(RunOnShardsNode(call), response);
  absl::Status status = Decode(Serve(call), response);
  for (const NodeId node : transport_.Others()) {
    const absl::Status other = Decode(transport_.Call(node, call), response);
    if (route->second == Route::kAllNodes) {
      status.Update(other);
    } else if (other.ok() || absl::IsFailedPrecondition(status)) {
      // A node that could not be asked may be the one that the call concerns.
      status = other;
    }
  }
  return status;
}

absl::Status AdminCalls::RunOn(NodeId node, const google::protobuf::MessageLite& request) {
  google::protobuf::Empty ignored;
  return Decode(transport_.Call(node, CallOf(request)), ignored);
}

absl::Status AdminCalls::Decode(const absl::StatusOr<v1::AdminCallResult>& result,
                                google::protobuf::MessageLite& response) {
  if (!result.ok()) return result.status();
  if (result->code() != 0)
    return {static_cast<absl::StatusCode>(result->code()), result->message()};
  return response.ParseFromString(result->response())
             ? absl::OkStatus()
             : absl::InternalError("the answer is malformed");
}

v1::AdminCallResult AdminCalls::Serve(const v1::AdminCall& call) const {
  const auto handler = handlers_.find(call.type());
  absl::StatusOr<std::string> answer =
      handler != handlers_.end()
          ? handler->second(call.request())
          : absl::UnimplementedError("a node of an older release does not know " + call.type());
  v1::AdminCallResult result;
  result.set_code(static_cast<int>(answer.status().code()));
  result.set_message(std::string(answer.status().message()));
  if (const auto shard = answer.status().GetPayload(kAbsentShardPayload)) {
    result.set_absent_shard(std::stoul(std::string(*shard)));
  }
  if (answer.ok()) result.set_response(*std::move(answer));
  return result;
}

v1::AdminCall AdminCalls::CallOf(const google::protobuf::MessageLite& request) {
  v1::AdminCall call;
  call.set_type(request.GetTypeName());
  call.set_request(request.SerializeAsString());
  return call;
}

absl::StatusOr<v1::AdminCallResult> AdminCalls::RunOnShardsNode(const v1::AdminCall& call) {
  for (Millis waited(0);; waited += kAbsentShardRetryInterval) {
    absl::StatusOr<v1::AdminCallResult> result = Serve(call);
    const NodeId node = peers_.NodeOf(ShardId{result->absent_shard()});
    if (node != NodeId::kNone) result = transport_.Call(node, call);
    const bool absent = result.ok() && result->absent_shard() != 0;
    if (!absent || waited >= kAbsentShardTimeout || transport_.Others().empty()) return result;
    SleepFor(kAbsentShardRetryInterval);
  }
}

}  // namespace umwelt
