// Runs an operator's call on whichever nodes it concerns.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include <absl/status/statusor.h>

#include "services/cluster/peers/peer_directory.h"

namespace umwelt {

// A handler that has done nothing returns this to have the call run on the shard's node instead.
absl::Status ShardIsAbsent(ShardId shard, const std::string& message);

// A call is identified by the type of its request. Its handler deals only with its own node. Once
// all handlers are registered, it is safe to call from any thread. Its calls block.
class AdminCalls {
 public:
  enum class Route {
    // This node, or the one that has the shard if the handler returns ShardIsAbsent.
    kShard,
    // All nodes, and the call succeeds if any does. A node that it does not concern returns
    // FAILED_PRECONDITION.
    kEveryNode,
    // All nodes, and the call succeeds only if all do.
    kAllNodes,
  };

  AdminCalls(PeerDirectory& peers, PeerTransport& transport)
      : peers_(peers), transport_(transport) {}

  // `handle` takes the request, and returns a StatusOr of the response, or a Status.
  template <typename Request, typename Handler>
  void Register(Handler handle, Route route = Route::kShard) {
    routes_[Request().GetTypeName()] = route;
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

  // Runs a call that has no response on that other node only.
  absl::Status RunOn(NodeId node, const google::protobuf::MessageLite& request);

  // The responses of the nodes on which the call succeeds, this node's first.
  template <typename Response>
  std::vector<Response> RunEverywhere(const google::protobuf::MessageLite& request) {
    const v1::AdminCall call = CallOf(request);
    std::vector<Response> responses;
    const auto add = [&](const absl::StatusOr<v1::AdminCallResult>& result) {
      if (!Decode(result, responses.emplace_back()).ok()) responses.pop_back();
    };
    add(Serve(call));
    for (const NodeId node : transport_.Others()) add(transport_.Call(node, call));
    return responses;
  }

  // Runs a call on this node only.
  v1::AdminCallResult Serve(const v1::AdminCall& call) const;

 private:
  static v1::AdminCall CallOf(const google::protobuf::MessageLite& request);
  static absl::Status Decode(const absl::StatusOr<v1::AdminCallResult>& result,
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

  absl::StatusOr<v1::AdminCallResult> RunOnShardsNode(const v1::AdminCall& call);

  PeerDirectory& peers_;
  PeerTransport& transport_;
  std::map<std::string, std::function<absl::StatusOr<std::string>(const std::string&)>> handlers_;
  std::map<std::string, Route> routes_;
};

}  // namespace umwelt
