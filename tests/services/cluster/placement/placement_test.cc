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
Situation Road(const std::vector<double>& loads, uint64_t nodes, NodeId host = NodeId::kNone) {
  Situation situation;
  for (uint64_t node = 1; node <= nodes; ++node) situation.hosts[NodeId{node}] = {};
  for (uint32_t shard = 1; shard <= loads.size(); ++shard) {
    ShardInfo& tenant =
        situation.tenants[ShardId{shard}] = {.host = host, .load = loads[shard - 1]};
    if (shard > 1) tenant.borders[ShardId{shard - 1}] = 2;
    if (shard < loads.size()) tenant.borders[ShardId{shard + 1}] = 2;
  }
  return situation;
}

// Makes one move of each plan, as nodes do, until there is none. Returns how many it made.
int Settle(Situation& situation, Millis since_move = Millis::max()) {
  for (int moves = 0; moves < 10'000; ++moves) {
    const std::vector<Move> plan = Plan(situation);
    if (plan.empty()) return moves;
    ShardInfo& tenant = situation.tenants.at(plan.front().shard);
    EXPECT_EQ(tenant.host, plan.front().from);
    tenant.host = plan.front().to;
    tenant.since_move = since_move;
  }
  ADD_FAILURE() << "it never settles";
  return 0;
}

std::vector<double> LoadsIn(const Situation& situation) {
  std::vector<double> loads(situation.hosts.size());
  for (const auto& [id, tenant] : situation.tenants) loads.at(Raw(tenant.host) - 1) += tenant.load;
  return loads;
}

int CutsIn(const Situation& situation) {
  int cuts = 0;
  for (const auto& [id, tenant] : situation.tenants) {
    const auto next = situation.tenants.upper_bound(id);
    if (next != situation.tenants.end() && next->second.host != tenant.host) ++cuts;
  }
  return cuts;
}

TEST(Placement, HousesEveryShardEvenlyAndBesideItsNeighbours) {
  Situation situation = Road(std::vector<double>(12, 1), 3);
  EXPECT_EQ(Settle(situation), 12);
  EXPECT_THAT(LoadsIn(situation), ElementsAre(4, 4, 4));
  EXPECT_EQ(CutsIn(situation), 2);
}

TEST(Placement, EvensOutLoadAndNotTheNumberOfShards) {
  Situation situation = Road({60, 10, 10, 10, 10, 10, 10}, 2, kA);
  Settle(situation);
  EXPECT_THAT(LoadsIn(situation), testing::Each(60));
}

TEST(Placement, GivesANewNodeItsShareInOneStretchAndMovesNothingElse) {
  Situation situation = Road(std::vector<double>(12, 1), 2, kA);
  EXPECT_EQ(Settle(situation), 6);
  EXPECT_EQ(CutsIn(situation), 1);
  situation.hosts[kC] = {};
  EXPECT_EQ(Settle(situation), 4);
  EXPECT_THAT(LoadsIn(situation), ElementsAre(4, 4, 4));
  EXPECT_LE(CutsIn(situation), 3);
}

TEST(Placement, LeavesAloneWhatAMoveWouldOnlyMirror) {
  EXPECT_THAT(Plan(Road({100}, 3, kA)), IsEmpty());
  Situation odd = Road({1, 1, 1}, 2, kA);
  EXPECT_EQ(Settle(odd), 1);
}

TEST(Placement, RestsAShardThatHasMovedUnlessANodeHasJoinedSince) {
  Situation situation = Road({1, 1}, 2, kA);
  for (auto& [id, tenant] : situation.tenants) tenant.since_move = seconds(10);
  EXPECT_THAT(Plan(situation), IsEmpty());
  situation.hosts[kB].age = seconds(9);
  EXPECT_THAT(Plan(situation), SizeIs(1));
}

TEST(Placement, KeepsAShardWhereAnOperatorPutItUnlessThatNodeDrains) {
  Situation situation = Road({1, 1}, 2, kA);
  for (auto& [id, tenant] : situation.tenants) tenant.pinned_to = kB;
  EXPECT_EQ(Settle(situation), 2);
  EXPECT_THAT(LoadsIn(situation), ElementsAre(0, 2));
  situation.hosts[kB].standing = NodeState::kDraining;
  Settle(situation);
  EXPECT_THAT(LoadsIn(situation), ElementsAre(2, 0));
}

TEST(Placement, NeitherTakesFromASilentNodeNorGivesToOne) {
  Situation situation = Road({1, 1, 1, 1}, 2, kA);
  situation.tenants[ShardId{1}].pinned_to = kB;
  situation.hosts[kA].standing = NodeState::kSilent;
  EXPECT_THAT(Plan(situation), IsEmpty());
  situation.hosts = {{kA, {}}, {kB, {NodeState::kSilent}}};
  EXPECT_THAT(Plan(situation), IsEmpty());
}

TEST(Placement, UsesADrainedNodeRatherThanLeaveAShardDown) {
  Situation situation = Road({1}, 2);
  situation.hosts = {{kA, {NodeState::kStopping}}, {kB, {NodeState::kDraining}}};
  EXPECT_THAT(Plan(situation), ElementsAre(Move{ShardId{1}, NodeId::kNone, kB}));
  EXPECT_EQ(Settle(situation), 1);
  situation.tenants[ShardId{1}].host = NodeId::kNone;
  situation.hosts.erase(kB);
  EXPECT_THAT(Plan(situation), IsEmpty());
}

TEST(Placement, AlwaysSettlesAndDoesNotFlapWhenMeasurementsWaver) {
  for (unsigned seed = 0; seed < 20; ++seed) {
    SCOPED_TRACE(seed);
    std::mt19937 random(seed);
    std::vector<double> loads(10 + random() % 30);
    for (double& load : loads) load = static_cast<double>(1 + random() % 100);
    Situation situation = Road(loads, 2 + random() % 4, kA);
    EXPECT_LT(Settle(situation), std::ssize(loads) * 3 / 2);
    const auto [least, most] = std::ranges::minmax(LoadsIn(situation));
    EXPECT_LE(most - least, std::max(kTolerance * most, 150.0));

    // With no help from resting, a hundred readings that are each off by up to 5%.
    int moves = 0;
    std::uniform_real_distribution<double> error(0.95, 1.05);
    for (int reading = 0; reading < 100; ++reading) {
      for (auto& [id, tenant] : situation.tenants) tenant.load = loads[Raw(id) - 1] * error(random);
      moves += Settle(situation);
    }
    EXPECT_LE(moves, 5);
  }
}

}  // namespace
}  // namespace umwelt::placement
