// The definitions that every world has. They are the YAML files in services/content/built_in.
#pragma once

#include <string_view>

#include "services/content/files/problems.h"
#include "services/content/yaml/yaml_value.h"

namespace umwelt::content {

// The file name that problems give for any of those files.
inline constexpr std::string_view kBuiltInFile = "(built in)";

// The value of a top-level key, such as `media`. Empty if no built-in file has the key.
YamlValue BuiltInSection(std::string_view key, Problems& problems);

}  // namespace umwelt::content
