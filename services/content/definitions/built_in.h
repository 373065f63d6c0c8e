// What every world has without writing it.
#pragma once

#include <string_view>

#include "services/content/yaml/yaml_tree.h"

namespace umwelt::content {

inline constexpr std::string_view kPreludeFile = "(built in)";

// The built-in definitions under `section`, as a map.
const Node& Prelude(std::string_view section);

}  // namespace umwelt::content
