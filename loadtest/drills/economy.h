// Mail, auctions, a guild's bank, stacks and instances, under one fault after another.
#pragma once

#include "loadtest/drills/drill_report.h"

namespace umwelt::load {

// It has a cluster and a world of its own. Returns whether every check held.
bool DrillEconomy(unsigned seed, DrillReport& report);

}  // namespace umwelt::load
