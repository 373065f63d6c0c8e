// The section `landscapes`. docs/landscapes.md has the meanings of its keys.
#pragma once

#include "services/content/definitions/definitions.h"
#include "services/content/terrains.h"
#include "umwelt/v1/world.pb.h"

namespace umwelt::content {

// Comes last, since it rewrites Places and what refers to them. If the world has other problems, it
// only checks the keys.
void ReadLandscapes(const Definitions& definitions, const TerrainTable& terrains, v1::World& world);

}  // namespace umwelt::content
