// What is done to a cluster, and what must hold besides the checks that every trial has.
#pragma once

#include "loadtest/drills/drill.h"
#include "loadtest/drills/rig.h"

namespace umwelt::drill {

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

}  // namespace umwelt::drill
