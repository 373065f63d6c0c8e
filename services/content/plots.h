// Lays Places out as the plots of a landscape.
#pragma once

#include <map>
#include <string>

#include "actors/rules/ground/cell.h"
#include "services/content/terrains.h"
#include "services/content/yaml/yaml_value.h"
#include "umwelt/v1/world.pb.h"

namespace umwelt::content {

// By Place, its north-west cell.
using Corners = std::map<std::string, Cell>;

// The world must have it.
v1::Place& PlaceNamed(v1::World& world, const std::string& key);

// These two give the landscape its ground, and report problems at `definition`. The Places have
// ground, with cells of one size.

// Their positions then count from the middle of the landscape.
void JoinPlaces(const YamlValue& definition, const Corners& corners, v1::Landscape& landscape,
                v1::World& world);
// Each piece is a region. The one in the middle keeps the Place's key and region.
void CutPlace(const YamlValue& definition, const std::string& key, Cell pieces,
              const TerrainTable& terrains, v1::Landscape& landscape, v1::World& world);

}  // namespace umwelt::content
