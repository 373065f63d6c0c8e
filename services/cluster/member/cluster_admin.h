// What an operator can see and steer of a cluster, from any of its nodes.
#pragma once

#include <functional>

#include "services/cluster/member/shard_balancer.h"

namespace umwelt::cluster {

// It writes what is wanted into the roster, where the stewards find it, and waits to see it done.
// Safe to call from any thread. Its calls block.
class ClusterAdmin {
 public:
  // `nudge` has every node's steward take a round.
  ClusterAdmin(MembershipStore& membership_store, ShardBalancer& balancer, Node& node, NodeId self,
               std::function<void()> nudge)
      : membership_store_(membership_store),
        balancer_(balancer),
        node_(node),
        self_(self),
        nudge_(std::move(nudge)) {}

  // See Membership.
  void Describe(v1::StatusResponse& status);
  absl::Status Drain(const v1::DrainRequest& request);
  absl::Status Move(const v1::MoveRequest& request);

 private:
  std::string ProblemOf(const NodeRow& node) const;

  MembershipStore& membership_store_;
  ShardBalancer& balancer_;
  Node& node_;
  const NodeId self_;
  const std::function<void()> nudge_;
};

}  // namespace umwelt::cluster
