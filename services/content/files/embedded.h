// The YAML, Lua and JSON files under services/content, which the build puts into the binary.
#pragma once

#include <map>
#include <string_view>

namespace umwelt::content {

// Each file's text, by its path within services/content.
const std::map<std::string_view, std::string_view>& EmbeddedFiles();

}  // namespace umwelt::content
