// What a map's maker has written on a map, a layer, a tile or an object.
#pragma once

#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "services/content/tiled/source/limits.h"

namespace umwelt::tiled {

struct CustomProperty {
  std::string name;
  std::string value;
};

struct Label {
  SourceLocation source;
  std::string name;
  // Tiled has called it both type and class.
  std::string type;
  // By FoldName of their names.
  std::map<std::string, CustomProperty, std::less<>> properties;
};

// One spelling for "dest_map", "destMap" and "Dest Map".
std::string FoldName(std::string_view name);

// Nothing unless it is finite.
std::optional<double> ParseNumber(std::string_view text);
// Nothing unless it is within kMaxCoordinate of zero.
std::optional<double> ParseCoordinate(std::string_view text);

// The file that another file names, perhaps with backslashes.
std::filesystem::path NamedFile(const std::filesystem::path& from, std::string_view name);

}  // namespace umwelt::tiled
