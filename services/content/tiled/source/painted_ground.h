// Works out each cell's terrain from a map's layers, tiles and objects.
#pragma once

#include <cstddef>
#include <cstdint>
#include <set>
#include <string>
#include <vector>

#include "services/content/tiled/source/tiled_map.h"
#include "services/content/tiled/source/vocabulary.h"

namespace umwelt::tiled {

struct NamedTerrain {
  std::string name;
  // What first named it.
  SourceLocation source;
  // Something that has it is also marked as collision.
  bool solid = false;
};

struct PaintedGround {
  int columns = 0;
  int rows = 0;
  // The first is floor.
  std::vector<NamedTerrain> terrains;
  // Indexes into `terrains`, row by row from the north-west.
  std::vector<uint8_t> cells;

  // The layers and objects that say something of terrain, themselves or by their tiles.
  std::set<const Label*> used;
  // The tilesets that could not be opened, and whose tiles the map has.
  std::vector<const Tileset*> missing;

  CellBox box() const { return {{}, {columns - 1, rows - 1}}; }
  size_t IndexOf(Cell cell) const {
    return (static_cast<size_t>(cell.row) * static_cast<size_t>(columns)) +
           static_cast<size_t>(cell.column);
  }
};

// Collision that names no terrain is `blocked`. Throws MapError.
PaintedGround PaintGround(const TiledMap& map, const Vocabulary& vocabulary,
                          const std::string& blocked);

}  // namespace umwelt::tiled
