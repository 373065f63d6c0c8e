// What an operator can see and steer of a cluster, from any of its nodes.
#pragma once

#include <functional>

#include "services/cluster/member/shard_balancer.h"

namespace umwelt::cluster {

// It writes what is wanted into the roster, where the stewards find it, and waits to see it done.
// Safe to call from any thread. Its calls block.
class Helm {
 public:
  // `nudge` has every node's steward take a round.
  Helm(Roster& roster, Steward& steward, Node& node, NodeId self, std::function<void()> nudge)
      : roster_(roster), steward_(steward), node_(node), self_(self), nudge_(std::move(nudge)) {}

  // See Membership.
  void Describe(v1::StatusResponse& status);
  absl::Status Drain(const v1::DrainRequest& request);
  absl::Status Move(const v1::MoveRequest& request);

 private:
  std::string ProblemOf(const NodeRow& node) const;

  Roster& roster_;
  Steward& steward_;
  Node& node_;
  const NodeId self_;
  const std::function<void()> nudge_;
};

}  // namespace umwelt::cluster
