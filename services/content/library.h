// The Lua library that is built into the binary.
#pragma once

#include <map>
#include <string>
#include <string_view>

#include "services/content/yaml/yaml_value.h"
#include "umwelt/v1/world.pb.h"

namespace umwelt::content {

// Each module's source, by its name.
const std::map<std::string, std::string_view>& LibraryModules();

// Adds the modules that a world's `library` lists to its scripts, with the one that they all use.
void AddLibrary(const YamlValue& value, v1::World& world);

}  // namespace umwelt::content
