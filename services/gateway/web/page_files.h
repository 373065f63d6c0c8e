// The files of the page for players, which the build bundles and puts into the binary.
#pragma once

#include <map>
#include <string_view>

namespace umwelt {

// Each file's bytes, by its name.
std::map<std::string_view, std::string_view> PlayPageFiles();

}  // namespace umwelt
