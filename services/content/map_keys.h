// The keys of `ground` that take its cells from a Tiled map.
#pragma once

#include <filesystem>
#include <optional>
#include <set>

#include "services/content/ground_keys.h"
#include "services/content/yaml/folder.h"

namespace umwelt::content {

// Only these can be read as maps, tilesets or templates, so a world is never more than its folder,
// and whoever watches the folder sees every change.
std::set<std::filesystem::path> CanonicalMapFiles(const FolderListing& listing);

// The values of the keys `map`, `collision` and `blocked`.
struct MapKeys {
  std::optional<YamlValue> map;
  std::optional<YamlValue> collision;
  std::optional<YamlValue> blocked;
};

MapKeys GetMapKeys(FieldReader& fields);

// The file that the value names, which must be one of the folder's. Empty after reporting a
// problem.
std::filesystem::path FindMapFile(const YamlValue& map, const Definitions& all);

// Nothing without `map`, or after reporting a problem.
std::optional<TerrainGrid> ReadMapCells(const MapKeys& keys, const Definitions& all);

}  // namespace umwelt::content
