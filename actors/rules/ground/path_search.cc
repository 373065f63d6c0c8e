#include "actors/rules/ground/path_search.h"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <functional>
#include <limits>
#include <numbers>
#include <optional>
#include <queue>
#include <utility>

#include <absl/container/flat_hash_map.h>

namespace umwelt {
namespace {

// The cost of entering an area to be avoided, in metres. Any way round is shorter.
constexpr double kAvoidedCost = 1e7;
// The most cells that one leg replaces. It keeps the cost of smoothing linear.
constexpr size_t kMaxLegCells = 32;
// Costs that differ by less than this factor count as equal.
constexpr double kAboutEqual = 1.001;

double CostOfEntering(const std::vector<const Outline*>& avoid, Vec from, Vec to) {
  const auto grazed = [&](const Outline* area) { return area->IsGrazedBy(from, to); };
  return kAvoidedCost * static_cast<double>(std::ranges::count_if(avoid, grazed));
}

// A* over stances, with eight neighbours to each.
class StanceSearch {
 public:
  // Any stance within `near_enough` metres of the goal ends the search, as does the goal's own.
  StanceSearch(const Footing& footing, const PathRequest& request, double near_enough)
      : footing_(footing),
        request_(request),
        goal_(footing.StanceAt(request.goal)),
        near_enough_(near_enough) {}

  // The path has the centre of every stance on the way.
  Path Run() {
    const int start = NodeAt(footing_.StanceAt(request_.from));
    Offer(start, -1, 0);
    Path path;
    int best = start;
    while (!open_.empty() && path.effort < request_.effort) {
      const int next = open_.top().second;
      open_.pop();
      if (std::exchange(nodes_[next].expanded, true)) continue;
      if (nodes_[next].stance == goal_ || MetresLeft(next) <= near_enough_) {
        best = next;
        path.end = Path::End::kGoal;
        break;
      }
      if (nodes_[next].cost < kAvoidedCost && MetresLeft(next) < MetresLeft(best)) best = next;
      ++path.effort;
      Expand(next);
    }
    if (path.end != Path::End::kGoal && !open_.empty() && best != start)
      path.end = Path::End::kPartWay;
    for (int node = best; node >= 0; node = nodes_[node].parent) path.turns.push_back(SpotOf(node));
    std::ranges::reverse(path.turns);
    return path;
  }

 private:
  struct Node {
    Cell stance;
    // Zero if the body does not fit.
    double speed;
    double cost = std::numeric_limits<double>::infinity();
    int parent = -1;
    bool expanded = false;
  };
  // An estimate of a whole path's cost, and the node that it leads through.
  using Candidate = std::pair<double, int>;

  Vec SpotOf(int node) const {
    return footing_.CentreOf(nodes_[node].stance) + Vec{0, 0, request_.from.z};
  }
  double MetresLeft(int node) const { return Distance(SpotOf(node), request_.goal); }

  int NodeAt(Cell stance) {
    const auto [entry, added] =
        index_.try_emplace({stance.column, stance.row}, static_cast<int>(nodes_.size()));
    if (added) {
      nodes_.push_back(
          {stance, footing_.Fits(stance) ? footing_.SpeedAt(footing_.CentreOf(stance)) : 0});
    }
    return entry->second;
  }

  void Offer(int node, int parent, double cost) {
    Node& offered = nodes_[node];
    if (offered.expanded || cost >= offered.cost) return;
    offered.cost = cost;
    offered.parent = parent;
    const int across = std::abs(offered.stance.column - goal_.column);
    const int down = std::abs(offered.stance.row - goal_.row);
    const double cells =
        std::max(across, down) + ((std::numbers::sqrt2 - 1) * std::min(across, down));
    // A slight overestimate prefers, of equally good nodes, the one nearest to the goal.
    open_.emplace(cost + (cells * footing_.ground().cell_size() * kAboutEqual), node);
  }

  void Expand(int node) {
    const Node from = nodes_[node];
    const Vec spot = SpotOf(node);
    const double cell = footing_.ground().cell_size();
    const bool wary = std::ranges::any_of(
        request_.avoid, [&](const Outline* area) { return area->IsNear(spot, spot, 2 * cell); });
    const auto step = [&](int across, int down) {
      const int next = NodeAt({from.stance.column + across, from.stance.row + down});
      if (nodes_[next].speed <= 0) return false;
      const double metres = across != 0 && down != 0 ? cell * std::numbers::sqrt2 : cell;
      Offer(next, node,
            from.cost + (metres * ((1 / from.speed) + (1 / nodes_[next].speed)) / 2) +
                (wary ? CostOfEntering(request_.avoid, spot, SpotOf(next)) : 0));
      return true;
    };
    const bool north = step(0, -1);
    const bool south = step(0, 1);
    for (const int across : {-1, 1}) {
      if (!step(across, 0)) continue;
      if (north) step(across, -1);
      if (south) step(across, 1);
    }
  }

  const Footing& footing_;
  const PathRequest& request_;
  const Cell goal_;
  const double near_enough_;
  std::vector<Node> nodes_;
  absl::flat_hash_map<std::pair<int, int>, int> index_;
  std::priority_queue<Candidate, std::vector<Candidate>, std::greater<>> open_;
};

// Replaces runs of steps with straight legs, wherever those are clear and no slower.
std::vector<Vec> Smooth(const Footing& footing, const PathRequest& request,
                        const std::vector<Vec>& steps) {
  std::vector<Vec> turns;
  Vec from = request.from;
  for (size_t first = 0; first < steps.size();) {
    double cost = footing.Cost(from, steps[first]);
    size_t last = first;
    for (; last + 1 < steps.size() && last - first < kMaxLegCells; ++last) {
      const Vec next = steps[last + 1];
      cost += footing.Cost(steps[last], next);
      if (!footing.IsClear(from, next) ||
          footing.Cost(from, next) + CostOfEntering(request.avoid, from, next) > cost * kAboutEqual)
        break;
    }
    from = turns.emplace_back(steps[last]);
    first = last + 1;
  }
  return turns;
}

}  // namespace

Path FindPath(const Footing& footing, const PathRequest& request) {
  const bool standable = footing.CanStandAt(request.goal);
  const Vec goal = standable ? footing.Settle(request.goal) : request.goal;
  // Any side of an obstacle will do, so no search floods the map in the hope of getting into it.
  const std::optional<Vec> beside = standable ? std::nullopt : footing.Nearest(goal);
  const double near_enough =
      beside ? Distance(*beside, goal) + (footing.ground().cell_size() / 4) : 0;
  const Path::End best_end = standable ? Path::End::kGoal : Path::End::kNearest;

  const Vec stop = footing.Slide(request.from, goal);
  if (Distance(stop, goal) <= near_enough &&
      CostOfEntering(request.avoid, request.from, stop) == 0 &&
      (!request.minds_terrain ||
       footing.Cost(request.from, stop) <= Distance(request.from, stop) * kAboutEqual)) {
    return {{stop}, best_end};
  }
  Path path = StanceSearch(footing, request, near_enough).Run();
  if (path.end == Path::End::kGoal) {
    path.end = best_end;
    if (standable) path.turns.push_back(goal);
  }
  path.turns = Smooth(footing, request, path.turns);
  return path;
}

}  // namespace umwelt
