// Reads as much of a YAML file as can be read.
#pragma once

#include <string_view>

#include "services/content/files/problems.h"
#include "services/content/files/text_file.h"
#include "services/content/yaml/yaml_tree.h"

namespace umwelt::content {

// A definition with a syntax error is reported and left out, and the others are still returned.
YamlNode ParseYaml(Lines lines, std::string_view file, Problems& problems);

}  // namespace umwelt::content
