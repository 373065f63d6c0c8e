// A mob's brain, from its flags.
#pragma once

#include <string_view>

#include "services/content/circle/source/records.h"
#include "services/content/circle/yaml_writer.h"

namespace umwelt::circle {

void MapMind(const Mob& mob, Yaml& kind);

// The opportunities that those brains take, as the end of world.yaml.
std::string_view SharedMinds();

}  // namespace umwelt::circle
