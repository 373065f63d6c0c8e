#include "services/cluster/placement/placement.h"

#include <algorithm>
#include <optional>
#include <set>
#include <tuple>
#include <utility>

namespace umwelt::placement {
namespace {

// A shard is moved only if its load is at most this share of the gap between the two nodes. What is
// left of the gap is then too small to move it back.
constexpr double kLargestShareOfGap = 2.0 / 3;

class Planner {
 public:
  explicit Planner(ClusterState cluster_state)
      : nodes_(std::move(cluster_state.nodes)), shards_(std::move(cluster_state.shards)) {
    for (const auto& [id, node_info] : nodes_) {
      if (node_info.state == NodeState::kOpen) open_.push_back(id);
    }
    for (const auto& [id, info] : shards_) {
      loads_[info.owner] += info.load;
      if (!Is(info.owner, NodeState::kSilent)) mean_ += info.load;
    }
    mean_ /= static_cast<double>(std::max<size_t>(1, open_.size()));
  }

  std::vector<Move> Plan() {
    for (const auto& [id, info] : shards_) {
      const bool misplaced = IsPinned(info) && info.owner != info.pinned_to;
      if (misplaced && !Is(info.owner, NodeState::kSilent)) AddMove(id, info.pinned_to);
    }
    PlaceUnowned();
    for (int moves = 0; moves < kMaxBalancingMoves && MakeBalancingMove();) ++moves;
    return moves_;
  }

 private:
  bool Is(NodeId node, NodeState state) const {
    const auto node_info = nodes_.find(node);
    return node_info != nodes_.end() && node_info->second.state == state;
  }

  bool IsPinned(const ShardInfo& info) const { return Is(info.pinned_to, NodeState::kOpen); }

  int BordersWith(const ShardInfo& info, NodeId node) const {
    int exits = 0;
    for (const auto& [neighbour, count] : info.borders) {
      if (shards_.at(neighbour).owner == node) exits += count;
    }
    return exits;
  }

  void AddMove(ShardId shard, NodeId to) {
    ShardInfo& info = shards_.at(shard);
    moves_.push_back({shard, info.owner, to});
    moved_.insert(shard);
    loads_[info.owner] -= info.load;
    loads_[to] += info.load;
    info.owner = to;
  }

  // The shards with the highest load are placed first, while the nodes have the most room.
  void PlaceUnowned() {
    std::vector<NodeId> candidates = open_;
    for (const auto& [id, node_info] : nodes_) {
      if (open_.empty() && node_info.state == NodeState::kDraining) candidates.push_back(id);
    }
    if (candidates.empty()) return;

    std::vector<ShardId> unplaced;
    for (const auto& [id, info] : shards_) {
      const bool leaving =
          Is(info.owner, NodeState::kDraining) || Is(info.owner, NodeState::kStopping);
      if (info.owner == NodeId::kNone || (leaving && !open_.empty())) unplaced.push_back(id);
    }
    std::ranges::stable_sort(unplaced, {}, [this](ShardId id) { return -shards_.at(id).load; });
    for (const ShardId id : unplaced) {
      const ShardInfo& info = shards_.at(id);
      // Beside its neighbours if it fits there, or else wherever is lightest.
      const auto rank = [&](NodeId node) {
        const bool fits = loads_[node] + info.load <= mean_ * (1 + kTolerance / 4);
        return std::tuple(!fits, fits ? -BordersWith(info, node) : 0, loads_[node]);
      };
      AddMove(id, std::ranges::min(candidates, {}, rank));
    }
  }

  // Makes the best move, if any improves the balance enough.
  bool MakeBalancingMove() {
    std::optional<std::pair<ShardId, NodeId>> best;
    std::pair<bool, double> best_rank;
    for (const auto& [id, info] : shards_) {
      if (!Is(info.owner, NodeState::kOpen) || IsPinned(info) || moved_.contains(id)) continue;
      for (const NodeId to : open_) {
        const double benefit = BenefitOf(info, to);
        // After any other move, some load has to be moved on again.
        const bool direct = loads_[info.owner] > mean_ && loads_[to] < mean_;
        if (benefit <= 0 || std::pair(direct, benefit) <= best_rank) continue;
        best = {id, to};
        best_rank = {direct, benefit};
      }
    }
    if (best) AddMove(best->first, best->second);
    return best.has_value();
  }

  double BenefitOf(const ShardInfo& info, NodeId to) {
    const double gap = loads_[info.owner] - loads_[to];
    if (gap <= kTolerance * mean_ || info.load > kLargestShareOfGap * gap) return 0;
    if (info.since_move < kMoveCooldown && info.since_move <= nodes_.at(to).age) return 0;
    // How far it lowers the sum of the squares of the loads, weighted towards its neighbours.
    return info.load * (gap - info.load) * (1 + BordersWith(info, to)) /
           (1 + BordersWith(info, info.owner));
  }

  const std::map<NodeId, NodeInfo> nodes_;
  std::map<ShardId, ShardInfo> shards_;
  std::vector<NodeId> open_;
  std::map<NodeId, double> loads_;
  // The mean load of the open nodes.
  double mean_ = 0;

  std::vector<Move> moves_;
  std::set<ShardId> moved_;
};

}  // namespace

std::vector<Move> Plan(ClusterState cluster_state) {
  return Planner(std::move(cluster_state)).Plan();
}

}  // namespace umwelt::placement
