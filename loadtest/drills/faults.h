// What is done to a cluster, and what must hold besides the checks that every trial has.
#pragma once

#include "loadtest/drills/drill.h"
#include "loadtest/drills/rig.h"

namespace umwelt::drill {

inline constexpr std::chrono::duration<double> kMoveGoal(0.5);
inline constexpr std::chrono::duration<double> kFailoverGoal(8);

// The first node is spared, so that the keepers' streams, which it has, measure only their shards.
inline constexpr int kVictim = 1;

// Each begins with one node.
void Scaling(Drill& drill);
void Killing(Drill& drill, Rig& rig);
void KillingInEveryCrossing(Drill& drill, Rig& rig);
void KillingInOneCrossing(Drill& drill, Rig& rig);
void Freezing(Drill& drill, Rig& rig);
void CuttingOffFromPeers(Drill& drill, Rig& rig);
void CuttingOffFromDatabase(Drill& drill, Rig& rig);
void RestartingDatabase(Drill& drill, Rig& rig);
void DatabaseAway(Drill& drill, Rig& rig);
void DatabaseGoingBack(Drill& drill, Rig& rig);
void SilentFirstHost(Drill& drill, Rig& rig);
void Reloading(Drill& drill, Rig& rig);
void FailingInEveryReload(Drill& drill, Rig& rig);
void KillingInOneReload(Drill& drill, Rig& rig);

// Gives each of three nodes a region and two traders' streams. The last node gets this region.
void Arrange(Drill& drill, Rig& rig, size_t last_region = 2);

inline auto EnteredBy(int entrance) {
  return [=](const Member& member, const std::string&) { return member.entrance == entrance; };
}

}  // namespace umwelt::drill
