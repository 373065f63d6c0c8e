// Places, their exits, and the doors between them.
#pragma once

#include <map>
#include <string>

#include "services/content/definitions/definitions.h"
#include "services/content/floor_plan.h"
#include "services/content/population.h"
#include "services/content/terrains.h"
#include "umwelt/v1/world.pb.h"

namespace umwelt::content {

// Adds the Places and doors to `world`. `regions` has the key of each Place's region.
FloorPlans ReadPlaces(const Definitions& definitions, const TerrainTable& terrains,
                      const std::map<std::string, std::string>& regions, Populator& populator,
                      v1::World& world);

}  // namespace umwelt::content
