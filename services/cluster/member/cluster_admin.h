// An operator's status, drain and move commands, on any node of a cluster.
#pragma once

#include <functional>
#include <memory>
#include <string>
#include <utility>

#include "services/cluster/member/shard_balancer.h"

namespace umwelt::cluster {

// It records the request in the MembershipStore, and waits for the nodes' ShardBalancers to carry
// it out. Safe to call from any thread. Its calls block.
class ClusterAdmin {
 public:
  // `rebalance` has every node's ShardBalancer run a round now.
  ClusterAdmin(MembershipStore& store, ShardBalancer& balancer, Node& node, NodeId self,
               std::shared_ptr<CommitHistory> history, std::function<void()> rebalance)
      : store_(store),
        balancer_(balancer),
        node_(node),
        self_(self),
        history_(std::move(history)),
        rebalance_(std::move(rebalance)) {}

  // See ClusterControl.
  void Describe(v1::StatusResponse& status);
  absl::Status Drain(const v1::DrainRequest& request);
  absl::Status Move(const v1::MoveRequest& request);

 private:
  std::string ProblemOf(const NodeRow& node) const;

  MembershipStore& store_;
  ShardBalancer& balancer_;
  Node& node_;
  const NodeId self_;
  const std::shared_ptr<CommitHistory> history_;
  const std::function<void()> rebalance_;
};

}  // namespace umwelt::cluster
