// Tiled's .world files, which say where maps lie beside each other.
#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include "actors/rules/core/geometry.h"
#include "actors/rules/ground/cell.h"
#include "services/content/tiled/source/limits.h"

namespace umwelt::tiled {

struct ArrangedMap {
  std::filesystem::path file;
  // In pixels, to the east and to the south.
  Vec offset;

  // Where the map's north-west cell lies, given Tiled's numbers for that cell. Nothing if that is
  // between two cells.
  std::optional<Cell> CornerFor(Vec tile_size, Cell first) const;
};

// Those that it lists, and then those beside it that its patterns match. Throws MapError.
std::vector<ArrangedMap> ReadArrangement(const std::filesystem::path& file);

}  // namespace umwelt::tiled
