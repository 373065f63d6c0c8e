// Turns Tiled's .world files into landscapes.
#pragma once

#include "services/content/importing/yaml_writer.h"
#include "services/content/tiled/atlas.h"

namespace umwelt::tiled {

// The section `landscapes`. A map that adjoins no other of its world, or cannot, is left on its
// own.
Yaml WriteLandscapes(const Atlas& atlas, Warnings& warnings);

}  // namespace umwelt::tiled
