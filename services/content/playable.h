// The `playable` key: what players can be, where they start, and what follows their death.
#pragma once

#include "services/content/floor_plan.h"
#include "services/content/population.h"

namespace umwelt::content {

// `world` must have its Places already.
void ReadPlayables(const YamlValue& list, const Definitions& all, const FloorPlans& floors,
                   Kinds& kinds, Populator& populator, v1::World& world);

}  // namespace umwelt::content
