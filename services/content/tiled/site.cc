#include "services/content/tiled/site.h"

#include <algorithm>
#include <utility>

#include <fmt/format.h>

#include "services/content/importing/slug.h"

namespace umwelt::tiled {
namespace {

std::string NameOrNone(const std::string& name) {
  return name.empty() ? "unnamed" : content::Quote(name);
}

void ReportIdleLayer(const MapLayer& layer, Warnings& warnings) {
  if (layer.sort == MapLayer::Sort::kImage) {
    warnings.Count(layer.label.source, "image layers are left out", NameOrNone(layer.label.name));
  } else if (layer.sort == MapLayer::Sort::kTiles) {
    warnings.Count(layer.label.source, "tile layers with no collision or terrain are left out",
                   NameOrNone(layer.label.name));
  }
}

void ReportIdleObject(const DrawnObject& object, const MapLayer& layer, Warnings& warnings) {
  if (object.label.type.empty()) {
    warnings.Count(object.label.source, "objects with no type are left out, by layer",
                   NameOrNone(layer.label.name));
  } else {
    warnings.Count(object.label.source, "objects of unknown types are left out",
                   content::Quote(object.label.type));
  }
}

}  // namespace

Site::Site(TiledMap map, const TiledImport& request, Warnings& warnings)
    : source(map.label.source),
      tile_size(map.tile_size),
      origin(map.cells.first),
      ground(PaintGround(map, request.vocabulary, request.blocked)) {
  const CustomProperty* name = request.vocabulary.title.In(map.label);
  if (name != nullptr) title = name->value;
  ReportUnread(map.label, {name}, "maps", warnings);
  for (NamedTerrain& terrain : ground.terrains) terrain.name = Slug(terrain.name, "terrain");
  for (const Tileset* tileset : ground.missing) {
    warnings.Count(source, "tilesets are missing, so any collision on their tiles is left out",
                   content::Quote(tileset->file));
  }
  if (ground.used.empty()) {
    warnings.Count(source, "maps have no collision, so they are all floor (see --collision)",
                   content::Quote(std::filesystem::path(source.file).filename().native()));
  }
  for (MapLayer& layer : map.layers) {
    if (!ground.used.contains(&layer.label)) ReportIdleLayer(layer, warnings);
    for (DrawnObject& object : layer.objects) {
      object.figure = map.InCells(std::move(object.figure));
      const Cell middle = CellUnder(object.figure.Centre());
      landmarks.emplace(FoldName(object.label.name), middle);
      landmarks.emplace(object.id, middle);
      switch (request.vocabulary.RoleOf(object.label, layer.label)) {
        case ObjectRole::kWarp:
          warps.push_back(std::move(object));
          break;
        case ObjectRole::kSpawn:
          spawns.push_back(std::move(object));
          break;
        case ObjectRole::kStart:
          starts.push_back(std::move(object));
          break;
        case ObjectRole::kNone:
          if (!ground.used.contains(&object.label)) ReportIdleObject(object, layer, warnings);
      }
    }
  }
  landmarks.erase("");
  // These point into the map.
  ground.used.clear();
}

std::vector<CellRun> Site::CellsOf(const DrawnObject& object) {
  return Cover(object.figure, ground.box(), budget, object.label.source);
}

void FindWalkableCells(const std::map<std::string, bool>& walkable_terrains, Site& site) {
  const PaintedGround& ground = site.ground;
  std::vector<bool> walkable;
  walkable.reserve(ground.terrains.size());
  for (const NamedTerrain& terrain : ground.terrains) {
    walkable.push_back(walkable_terrains.at(terrain.name));
  }
  site.walkable = CellSet(ground.rows);
  for (Cell cell; cell.row < ground.rows; ++cell.row) {
    for (cell.column = 0; cell.column < ground.columns; ++cell.column) {
      if (walkable[ground.cells[ground.IndexOf(cell)]]) site.walkable.Add(cell);
    }
  }
}

void ReportUnread(const Label& label, std::initializer_list<const CustomProperty*> read,
                  const std::string& of_what, Warnings& warnings) {
  for (const auto& [key, property] : label.properties) {
    if (std::ranges::count(read, &property) > 0) continue;
    warnings.Count(label.source, fmt::format("properties of {} are left out", of_what),
                   content::Quote(property.name));
  }
}

}  // namespace umwelt::tiled
