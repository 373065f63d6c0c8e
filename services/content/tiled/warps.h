// Works out where warps lead, and makes sure that they can be used.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "services/content/tiled/atlas.h"

namespace umwelt::tiled {

struct WarpExit {
  std::string direction;
  const Site* to = nullptr;
  SourceLocation source;
  Figure figure;
  // At least one can be walked.
  std::vector<CellRun> cells;
  // In `to`. Absent if the warp does not say.
  std::optional<Cell> arrival;
};

// Leaves out the warps that lead nowhere. May open cells of the site, for a warp in a wall.
std::vector<WarpExit> TraceWarps(const TiledImport& request, const Atlas& atlas, Site& site,
                                 Warnings& warnings);

// Moves an arrival to a cell that can be walked. Call it once all sites' warps have been traced.
void SettleArrival(WarpExit& exit, Warnings& warnings);

}  // namespace umwelt::tiled
