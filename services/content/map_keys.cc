#include "services/content/map_keys.h"

#include <cstdint>
#include <string>
#include <system_error>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "actors/rules/language/text.h"
#include "services/content/tiled/source/map_reader.h"
#include "services/content/tiled/source/painted_ground.h"

namespace umwelt::content {
namespace {

// Its key in the world, in which case may differ. Empty after reporting a problem.
std::string FindMapTerrain(const tiled::NamedTerrain& terrain, const Definitions& all,
                           Problems& problems) {
  for (const std::string& key : {terrain.name, Lowercase(terrain.name)}) {
    if (all.terrains.all().contains(key)) return key;
  }
  if (!problems.MayHaveSkipped(terrain.name)) {
    problems.Add(
        terrain.source, fmt::format("unknown terrain {}", Quote(terrain.name)),
        "Define it under `terrains`. " + SuggestChoices(terrain.name, KeysOf(all.terrains.all())));
  }
  return "";
}

}  // namespace

std::set<std::filesystem::path> CanonicalMapFiles(const FolderListing& listing) {
  std::set<std::filesystem::path> files;
  for (const std::filesystem::path& path : listing.maps) {
    std::error_code error;
    std::filesystem::path file = std::filesystem::canonical(path, error);
    if (!error) files.insert(std::move(file));
  }
  return files;
}

std::filesystem::path FindMapFile(const YamlValue& map, const Definitions& all) {
  const std::string name = map.Name();
  if (name.empty()) return {};
  std::filesystem::path file = tiled::NamedFile(map.source().file, name);
  std::error_code error;
  if (all.map_files.contains(std::filesystem::canonical(file, error))) return file;
  map.Report(fmt::format("the world's folder has no map {}", Quote(name)),
             "Put the .tmx, .tmj or .json file in the folder, and give its path from this file.");
  return {};
}

MapKeys GetMapKeys(FieldReader& fields) {
  return {fields.Get("map", "In place of `rows`: a Tiled map, by its path from this file."),
          fields.Get("collision", "More names that mark collision in the map."),
          fields.Get("blocked", "The terrain of the map's collision. By default wall.")};
}

std::optional<TerrainGrid> ReadMapCells(const MapKeys& keys, const Definitions& all) {
  tiled::Vocabulary vocabulary;
  if (keys.collision) {
    for (const std::string& name : keys.collision->Words()) vocabulary.collision.Add(name);
  }
  const std::string blocked = keys.blocked ? all.terrains.Resolve(*keys.blocked) : "wall";
  if (!keys.map) return std::nullopt;
  const std::filesystem::path file = FindMapFile(*keys.map, all);
  if (file.empty() || blocked.empty()) return std::nullopt;

  Problems& problems = keys.map->problems();
  try {
    tiled::MapReader reader(&all.map_files);
    tiled::PaintedGround painted = tiled::PaintGround(reader.Read(file), vocabulary, blocked);
    TerrainGrid grid{painted.columns, painted.rows};
    std::vector<uint8_t> indexes;
    bool known = true;
    for (const tiled::NamedTerrain& terrain : painted.terrains) {
      const std::string key = FindMapTerrain(terrain, all, problems);
      known &= !key.empty();
      indexes.push_back(grid.IndexOf(key));
    }
    if (!known) return std::nullopt;
    grid.cells = std::move(painted.cells);
    for (uint8_t& cell : grid.cells) cell = indexes[cell];
    return grid;
  } catch (const tiled::MapError& error) {
    error.AddTo(problems);
    return std::nullopt;
  }
}

}  // namespace umwelt::content
