#include "services/cluster/placement/placement.h"

#include <algorithm>
#include <random>

#include <gmock/gmock.h>

namespace umwelt::placement {
namespace {

using std::chrono::seconds;
using testing::ElementsAre;
using testing::IsEmpty;
using testing::SizeIs;

constexpr NodeId kA{1};
constexpr NodeId kB{2};
constexpr NodeId kC{3};

// Shards from 1 along a road, each with this load, and open nodes from 1.
ClusterState Road(const std::vector<double>& loads, uint64_t nodes, NodeId owner = NodeId::kNone) {
  ClusterState cluster_state;
  for (uint64_t node = 1; node <= nodes; ++node) cluster_state.nodes[NodeId{node}] = {};
  for (uint32_t shard = 1; shard <= loads.size(); ++shard) {
    ShardInfo& info =
        cluster_state.shards[ShardId{shard}] = {.owner = owner, .load = loads[shard - 1]};
    if (shard > 1) info.borders[ShardId{shard - 1}] = 2;
    if (shard < loads.size()) info.borders[ShardId{shard + 1}] = 2;
  }
  return cluster_state;
}

// Makes one move of each plan, as nodes do, until there is none. Returns how many it made.
int Settle(ClusterState& cluster_state, Millis since_move = Millis::max()) {
  for (int moves = 0; moves < 10'000; ++moves) {
    const std::vector<Move> plan = Plan(cluster_state);
    if (plan.empty()) return moves;
    ShardInfo& info = cluster_state.shards.at(plan.front().shard);
    EXPECT_EQ(info.owner, plan.front().from);
    info.owner = plan.front().to;
    info.since_move = since_move;
  }
  ADD_FAILURE() << "it never settles";
  return 0;
}

std::vector<double> LoadsIn(const ClusterState& cluster_state) {
  std::vector<double> loads(cluster_state.nodes.size());
  for (const auto& [id, info] : cluster_state.shards) loads.at(Raw(info.owner) - 1) += info.load;
  return loads;
}

int CutsIn(const ClusterState& cluster_state) {
  int cuts = 0;
  for (const auto& [id, info] : cluster_state.shards) {
    const auto next = cluster_state.shards.upper_bound(id);
    if (next != cluster_state.shards.end() && next->second.owner != info.owner) ++cuts;
  }
  return cuts;
}

TEST(Placement, PlacesEveryShardEvenlyAndBesideItsNeighbours) {
  ClusterState cluster_state = Road(std::vector<double>(12, 1), 3);
  EXPECT_EQ(Settle(cluster_state), 12);
  EXPECT_THAT(LoadsIn(cluster_state), ElementsAre(4, 4, 4));
  EXPECT_EQ(CutsIn(cluster_state), 2);
}

TEST(Placement, EvensOutLoadAndNotTheNumberOfShards) {
  ClusterState cluster_state = Road({60, 10, 10, 10, 10, 10, 10}, 2, kA);
  Settle(cluster_state);
  EXPECT_THAT(LoadsIn(cluster_state), testing::Each(60));
}

TEST(Placement, GivesANewNodeItsShareInOneStretchAndMovesNothingElse) {
  ClusterState cluster_state = Road(std::vector<double>(12, 1), 2, kA);
  EXPECT_EQ(Settle(cluster_state), 6);
  EXPECT_EQ(CutsIn(cluster_state), 1);
  cluster_state.nodes[kC] = {};
  EXPECT_EQ(Settle(cluster_state), 4);
  EXPECT_THAT(LoadsIn(cluster_state), ElementsAre(4, 4, 4));
  EXPECT_LE(CutsIn(cluster_state), 3);
}

TEST(Placement, LeavesAloneWhatAMoveWouldOnlyMirror) {
  EXPECT_THAT(Plan(Road({100}, 3, kA)), IsEmpty());
  ClusterState odd = Road({1, 1, 1}, 2, kA);
  EXPECT_EQ(Settle(odd), 1);
}

TEST(Placement, LeavesAShardThatHasJustMovedUnlessANodeHasJoinedSince) {
  ClusterState cluster_state = Road({1, 1}, 2, kA);
  for (auto& [id, info] : cluster_state.shards) info.since_move = seconds(10);
  EXPECT_THAT(Plan(cluster_state), IsEmpty());
  cluster_state.nodes[kB].age = seconds(9);
  EXPECT_THAT(Plan(cluster_state), SizeIs(1));
}

TEST(Placement, KeepsAShardWhereAnOperatorPutItUnlessThatNodeDrains) {
  ClusterState cluster_state = Road({1, 1}, 2, kA);
  for (auto& [id, info] : cluster_state.shards) info.pinned_to = kB;
  EXPECT_EQ(Settle(cluster_state), 2);
  EXPECT_THAT(LoadsIn(cluster_state), ElementsAre(0, 2));
  cluster_state.nodes[kB].state = NodeState::kDraining;
  Settle(cluster_state);
  EXPECT_THAT(LoadsIn(cluster_state), ElementsAre(2, 0));
}

TEST(Placement, NeitherTakesFromASilentNodeNorGivesToOne) {
  ClusterState cluster_state = Road({1, 1, 1, 1}, 2, kA);
  cluster_state.shards[ShardId{1}].pinned_to = kB;
  cluster_state.nodes[kA].state = NodeState::kSilent;
  EXPECT_THAT(Plan(cluster_state), IsEmpty());
  cluster_state.nodes = {{kA, {}}, {kB, {NodeState::kSilent}}};
  EXPECT_THAT(Plan(cluster_state), IsEmpty());
}

TEST(Placement, UsesADrainedNodeRatherThanLeaveAShardDown) {
  ClusterState cluster_state = Road({1}, 2);
  cluster_state.nodes = {{kA, {NodeState::kStopping}}, {kB, {NodeState::kDraining}}};
  EXPECT_THAT(Plan(cluster_state), ElementsAre(Move{ShardId{1}, NodeId::kNone, kB}));
  EXPECT_EQ(Settle(cluster_state), 1);
  cluster_state.shards[ShardId{1}].owner = NodeId::kNone;
  cluster_state.nodes.erase(kB);
  EXPECT_THAT(Plan(cluster_state), IsEmpty());
}

TEST(Placement, AlwaysSettlesAndDoesNotFlapWhenMeasurementsWaver) {
  for (unsigned seed = 0; seed < 20; ++seed) {
    SCOPED_TRACE(seed);
    std::mt19937 random(seed);
    std::vector<double> loads(10 + random() % 30);
    for (double& load : loads) load = static_cast<double>(1 + random() % 100);
    ClusterState cluster_state = Road(loads, 2 + random() % 4, kA);
    EXPECT_LT(Settle(cluster_state), std::ssize(loads) * 3 / 2);
    const auto [least, most] = std::ranges::minmax(LoadsIn(cluster_state));
    EXPECT_LE(most - least, std::max(kTolerance * most, 150.0));

    // With no cooldown, a hundred measurements that are each off by up to 5%.
    int moves = 0;
    std::uniform_real_distribution<double> error(0.95, 1.05);
    for (int reading = 0; reading < 100; ++reading) {
      for (auto& [id, info] : cluster_state.shards) info.load = loads[Raw(id) - 1] * error(random);
      moves += Settle(cluster_state);
    }
    EXPECT_LE(moves, 5);
  }
}

}  // namespace
}  // namespace umwelt::placement
