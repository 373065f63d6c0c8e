// The drills: what each does to a cluster, and what it checks besides Drill::Run's checks.
#pragma once

#include "loadtest/drills/drill.h"
#include "loadtest/drills/local_cluster.h"

namespace umwelt::load {

inline constexpr Goals kMoveGoals{.pause = Seconds(0.5), .binding = false};
inline constexpr Goals kKillGoals{.pause = Seconds(2), .resume = Seconds(2)};
// Also for a node that is cut off from the database.
inline constexpr Goals kFreezeGoals{.pause = Seconds(4), .resume = Seconds(6)};

// The first node has the keepers' streams. It is spared, so that they measure only their shards.
inline constexpr int kVictim = 1;

// Each begins with one node.
void Scaling(Drill& drill);
// Kicks a player, and replaces a stream by a second login. Each must learn why, and not come back.
void Kicking(Drill& drill);
void Killing(Drill& drill, LocalCluster& cluster);
void KillingInEveryCrossing(Drill& drill, LocalCluster& cluster);
void KillingInOneCrossing(Drill& drill, LocalCluster& cluster);
void Freezing(Drill& drill, LocalCluster& cluster);
void Stalling(Drill& drill, LocalCluster& cluster);
void Overloading(Drill& drill, LocalCluster& cluster);
void CuttingOffFromPeers(Drill& drill, LocalCluster& cluster);
void CuttingOffFromDatabase(Drill& drill, LocalCluster& cluster);
void RestartingDatabase(Drill& drill, LocalCluster& cluster);
void DatabaseAway(Drill& drill, LocalCluster& cluster);
void DatabaseGoingBack(Drill& drill, LocalCluster& cluster);
void KillingPrimary(Drill& drill, LocalCluster& cluster);
void LosingPrimarysHost(Drill& drill, LocalCluster& cluster);
void StandbyAway(Drill& drill, LocalCluster& cluster);
void SilentFirstHost(Drill& drill, LocalCluster& cluster);
void Reloading(Drill& drill, LocalCluster& cluster);
void FailingInEveryReload(Drill& drill, LocalCluster& cluster);
void KillingInOneReload(Drill& drill, LocalCluster& cluster);

// Gives each of three nodes a region and two traders' streams. The last node gets this region.
void SpreadOverThreeNodes(Drill& drill, LocalCluster& cluster, size_t last_region = 2);

void RequireNoEviction(LocalCluster& cluster);
void AwaitNotReady(const LocalNode& node);
void AwaitPauseNotice(const Drill& drill, int number);

inline auto ConnectedTo(int server) {
  return [=](const TraderBot& bot, const std::string&) { return bot.server == server; };
}

}  // namespace umwelt::load
