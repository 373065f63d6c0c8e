// Reads as much of a YAML file as can be read.
#pragma once

#include <string_view>

#include "services/content/problems.h"
#include "services/content/text_file.h"
#include "services/content/yaml_tree.h"

namespace umwelt::content {

// A definition with a syntax error is reported and left out, and the others are still returned.
Node ParseYaml(Lines lines, std::string_view file, Problems& problems);

}  // namespace umwelt::content
