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
  explicit Planner(Situation situation)
      : hosts_(std::move(situation.hosts)), tenants_(std::move(situation.tenants)) {
    for (const auto& [id, host] : hosts_) {
      if (host.standing == NodeState::kOpen) open_.push_back(id);
    }
    for (const auto& [id, tenant] : tenants_) {
      loads_[tenant.host] += tenant.load;
      if (!Is(tenant.host, NodeState::kSilent)) mean_ += tenant.load;
    }
    mean_ /= static_cast<double>(std::max<size_t>(1, open_.size()));
  }

  std::vector<Move> Plan() {
    for (const auto& [id, tenant] : tenants_) {
      const bool astray = IsPinned(tenant) && tenant.host != tenant.pinned_to;
      if (astray && !Is(tenant.host, NodeState::kSilent)) Make(id, tenant.pinned_to);
    }
    HouseTheHomeless();
    for (int moves = 0; moves < kMaxEveningMoves && EvenOut();) ++moves;
    return moves_;
  }

 private:
  bool Is(NodeId node, NodeState standing) const {
    const auto host = hosts_.find(node);
    return host != hosts_.end() && host->second.standing == standing;
  }

  bool IsPinned(const ShardInfo& tenant) const { return Is(tenant.pinned_to, NodeState::kOpen); }

  int BordersWith(const ShardInfo& tenant, NodeId node) const {
    int exits = 0;
    for (const auto& [neighbour, count] : tenant.borders) {
      if (tenants_.at(neighbour).host == node) exits += count;
    }
    return exits;
  }

  void Make(ShardId shard, NodeId to) {
    ShardInfo& tenant = tenants_.at(shard);
    moves_.push_back({shard, tenant.host, to});
    moved_.insert(shard);
    loads_[tenant.host] -= tenant.load;
    loads_[to] += tenant.load;
    tenant.host = to;
  }

  // The heaviest first, while there is most room for them.
  void HouseTheHomeless() {
    std::vector<NodeId> homes = open_;
    for (const auto& [id, host] : hosts_) {
      if (open_.empty() && host.standing == NodeState::kDraining) homes.push_back(id);
    }
    if (homes.empty()) return;

    std::vector<ShardId> homeless;
    for (const auto& [id, tenant] : tenants_) {
      const bool leaving =
          Is(tenant.host, NodeState::kDraining) || Is(tenant.host, NodeState::kStopping);
      if (tenant.host == NodeId::kNone || (leaving && !open_.empty())) homeless.push_back(id);
    }
    std::ranges::stable_sort(homeless, {}, [this](ShardId id) { return -tenants_.at(id).load; });
    for (const ShardId id : homeless) {
      const ShardInfo& tenant = tenants_.at(id);
      // Beside its neighbours if it fits there, or else wherever is lightest.
      const auto rank = [&](NodeId node) {
        const bool fits = loads_[node] + tenant.load <= mean_ * (1 + kTolerance / 4);
        return std::tuple(!fits, fits ? -BordersWith(tenant, node) : 0, loads_[node]);
      };
      Make(id, std::ranges::min(homes, {}, rank));
    }
  }

  // Makes the one move that is most worth making, if any is.
  bool EvenOut() {
    std::optional<std::pair<ShardId, NodeId>> best;
    std::pair<bool, double> best_rank;
    for (const auto& [id, tenant] : tenants_) {
      if (!Is(tenant.host, NodeState::kOpen) || IsPinned(tenant) || moved_.contains(id)) continue;
      for (const NodeId to : open_) {
        const double worth = WorthOf(tenant, to);
        // Any other move leaves a load to be passed on again.
        const bool direct = loads_[tenant.host] > mean_ && loads_[to] < mean_;
        if (worth <= 0 || std::pair(direct, worth) <= best_rank) continue;
        best = {id, to};
        best_rank = {direct, worth};
      }
    }
    if (best) Make(best->first, best->second);
    return best.has_value();
  }

  double WorthOf(const ShardInfo& tenant, NodeId to) {
    const double gap = loads_[tenant.host] - loads_[to];
    if (gap <= kTolerance * mean_ || tenant.load > kLargestShareOfGap * gap) return 0;
    if (tenant.since_move < kRest && tenant.since_move <= hosts_.at(to).age) return 0;
    // How far it lowers the sum of the squares of the loads, weighted towards its neighbours.
    return tenant.load * (gap - tenant.load) * (1 + BordersWith(tenant, to)) /
           (1 + BordersWith(tenant, tenant.host));
  }

  const std::map<NodeId, NodeInfo> hosts_;
  std::map<ShardId, ShardInfo> tenants_;
  std::vector<NodeId> open_;
  std::map<NodeId, double> loads_;
  // What each open node would have if all were even.
  double mean_ = 0;

  std::vector<Move> moves_;
  std::set<ShardId> moved_;
};

}  // namespace

std::vector<Move> Plan(Situation situation) { return Planner(std::move(situation)).Plan(); }

}  // namespace umwelt::placement
