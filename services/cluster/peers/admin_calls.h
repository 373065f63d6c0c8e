// Runs an operator's call on whichever nodes it concerns.
#pragma once

#include <functional>
#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include <absl/status/statusor.h>

#include "services/cluster/peers/peer_directory.h"

namespace umwelt {

// What a handler returns, having done nothing, to be run on the node that has this shard instead.
absl::Status ShardIsAbsent(ShardId shard, const std::string& message);

// A call is known by the type of its request. Its handler deals only with its own node, as a lone
// node's would. Once all are offered, it is safe to call from any thread. Its calls block.
class AdminCalls {
 public:
  enum class Route {
    // This node, or the one that has the shard if the handler returns ShardIsAbsent.
    kShard,
    // All nodes, and it succeeds if any does. One that it does not concern returns
    // FAILED_PRECONDITION.
    kEveryNode,
  };

  AdminCalls(PeerDirectory& peers, PeerTransport& transport)
      : peers_(peers), transport_(transport) {}

  // `handle` takes the request, and returns a StatusOr of the response, or a Status.
  template <typename Request, typename Handler>
  void Register(Handler handle, Route route = Route::kShard) {
    if (route == Route::kEveryNode) for_every_node_.insert(Request().GetTypeName());
    handlers_[Request().GetTypeName()] =
        [handle = std::move(handle)](const std::string& bytes) -> absl::StatusOr<std::string> {
      Request request;
      if (!request.ParseFromString(bytes)) return absl::InvalidArgumentError("it is malformed");
      return Encoded(handle(request));
    };
  }

  // Runs a call by its Route.
  absl::Status Run(const google::protobuf::MessageLite& request,
                   google::protobuf::MessageLite& response);

  // Linked or not.
  std::vector<NodeId> Others() const { return transport_.Others(); }

  // Runs it on that other node, and nowhere else.
  absl::Status RunOn(NodeId node, const google::protobuf::MessageLite& request) {
    const absl::StatusOr<v1::AdminCallResult> report = transport_.Call(node, CallOf(request));
    if (!report.ok()) return report.status();
    return {static_cast<absl::StatusCode>(report->code()), report->message()};
  }

  // Gives this node's answer first. A node that cannot be reached gives UNAVAILABLE.
  template <typename Response>
  std::vector<absl::StatusOr<Response>> RunEverywhere(
      const google::protobuf::MessageLite& request) {
    const v1::AdminCall admin_call = CallOf(request);
    std::vector<absl::StatusOr<Response>> answers = {Decoded<Response>(Serve(admin_call))};
    for (const NodeId node : transport_.Others()) {
      answers.push_back(Decoded<Response>(transport_.Call(node, admin_call)));
    }
    return answers;
  }

  // Runs it here and nowhere else.
  v1::AdminCallResult Serve(const v1::AdminCall& admin_call) const;

 private:
  static v1::AdminCall CallOf(const google::protobuf::MessageLite& request);

  static absl::Status Decode(const absl::StatusOr<v1::AdminCallResult>& report,
                             google::protobuf::MessageLite& response);

  static absl::StatusOr<std::string> Encoded(const absl::Status& status) {
    if (!status.ok()) return status;
    return std::string();
  }

  template <typename Response>
  static absl::StatusOr<std::string> Encoded(const absl::StatusOr<Response>& response) {
    if (!response.ok()) return response.status();
    return response->SerializeAsString();
  }

  template <typename Response>
  static absl::StatusOr<Response> Decoded(const absl::StatusOr<v1::AdminCallResult>& report) {
    Response response;
    if (absl::Status status = Decode(report, response); !status.ok()) return status;
    return response;
  }

  absl::StatusOr<v1::AdminCallResult> Follow(const v1::AdminCall& admin_call);

  PeerDirectory& peers_;
  PeerTransport& transport_;
  std::map<std::string, std::function<absl::StatusOr<std::string>(const std::string&)>> handlers_;
  std::set<std::string> for_every_node_;
};

}  // namespace umwelt
