// Which node should run which shard. Every node works this out for itself from the same rows, so
// there is no leader, and where two disagree the database takes whichever comes first.
#pragma once

#include <chrono>
#include <map>
#include <vector>

#include "actors/rules/core/ids.h"
#include "services/cluster/peers/node_id.h"

namespace umwelt::placement {

// Two nodes' loads may differ by this share of the mean before anything is moved.
inline constexpr double kTolerance = 0.25;
// A shard that has moved stays this long, unless a node has joined since.
inline constexpr Millis kMoveCooldown = std::chrono::minutes(1);
// The most moves that one plan makes only for balance. The next plan continues from there.
inline constexpr int kMaxBalancingMoves = 16;

enum class NodeState {
  kOpen,
  // Gives up its shards, and takes only what no open node can.
  kDraining,
  // Gives up its shards, and takes none.
  kStopping,
  // Keeps its shards until its lease runs out, and takes none.
  kSilent,
};

struct NodeInfo {
  NodeState state = NodeState::kOpen;
  Millis age = Millis::max();
};

struct ShardInfo {
  NodeId owner = NodeId::kNone;
  double load = 1;
  // The node that an operator has moved it to.
  NodeId pinned_to = NodeId::kNone;
  Millis since_move = Millis::max();
  // How many exits lead to each other shard, or from it.
  std::map<ShardId, int> borders;
};

struct ClusterState {
  std::map<NodeId, NodeInfo> nodes;
  std::map<ShardId, ShardInfo> shards;
};

struct Move {
  ShardId shard = ShardId::kNone;
  // kNone for a shard that has no owner.
  NodeId from = NodeId::kNone;
  NodeId to = NodeId::kNone;

  bool operator==(const Move&) const = default;
};

// Required moves come first, and then those for balance. No shard moves twice.
std::vector<Move> Plan(ClusterState cluster_state);

}  // namespace umwelt::placement
