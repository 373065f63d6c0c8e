// One map, on its way to becoming a Place.
#pragma once

#include <filesystem>
#include <initializer_list>
#include <map>
#include <string>
#include <vector>

#include "services/content/importing/warnings.h"
#include "services/content/tiled/cell_set.h"
#include "services/content/tiled/options.h"
#include "services/content/tiled/source/painted_ground.h"

namespace umwelt::tiled {

// Its objects are measured in cells, from its north-west corner.
struct Site {
  // Reports whatever a Place has no use for.
  Site(TiledMap map, const TiledImport& request, Warnings& warnings);

  // The cells of the map that a figure covers.
  std::vector<CellRun> CellsOf(const DrawnObject& object);

  SourceLocation source;
  // Within the folder of maps.
  std::filesystem::path file;
  std::string key;
  // Empty if the map has none.
  std::string title;
  Vec tile_size;
  // Tiled's numbers for the north-west cell.
  Cell origin;
  // Its terrains have their keys for names.
  PaintedGround ground;
  CellSet walkable;

  std::vector<DrawnObject> warps;
  std::vector<DrawnObject> spawns;
  std::vector<DrawnObject> starts;
  // The middle of each object, by its id and by its folded name.
  std::map<std::string, Cell> landmarks;
  StepBudget budget;
};

// Fills in `walkable`, once it is known which terrains are.
void FindWalkableCells(const std::map<std::string, bool>& walkable_terrains, Site& site);

// Counts the properties that are not among `read`.
void ReportUnread(const Label& label, std::initializer_list<const CustomProperty*> read,
                  const std::string& of_what, Warnings& warnings);

}  // namespace umwelt::tiled
