// A map's cells, spots and areas, as world files have them.
#pragma once

#include <span>

#include "services/content/importing/yaml_writer.h"
#include "services/content/tiled/site.h"

namespace umwelt::tiled {

// `cell_side` is in metres.
Yaml WriteGround(const PaintedGround& ground, double cell_side);

Yaml WriteCell(Cell cell);

// A polygon keeps its corners, if there is room to stand in it. Any other figure becomes the box
// around `cells`, one of which must be walkable.
Yaml WriteArea(const Figure& figure, std::span<const CellRun> cells, double cell_side, Site& site);

}  // namespace umwelt::tiled
