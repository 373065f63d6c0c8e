// Which things block the cells that they stand on.
#pragma once

#include <optional>

#include "actors/rules/ground/ground.h"
#include "actors/rules/ground/outline.h"
#include "actors/rules/place/state/containment.h"

namespace umwelt {

// A fixed, solid thing of this many m3 blocks cells, unless its kind says otherwise.
inline constexpr double kBlockingVolume = 8;

// Some cells, and what they count as.
struct Blocker {
  CellBox box;
  TerrainId terrain = 0;
  // For the door of an exit: only those cells of the box whose centres it covers, and `anchor`.
  std::optional<Outline> area;
  Cell anchor;

  bool Covers(const Ground& ground, Cell cell) const {
    return box.Contains(cell) && (!area || cell == anchor || area->Covers(ground.CentreOf(cell)));
  }
};

// What the entity blocks where it now is.
std::optional<Blocker> BlockerOf(const World& world, const Ground& ground, const Entity& entity);
// What it would block if it stood at that spot, and were shut.
std::optional<Blocker> BlockerAt(const World& world, const Ground& ground, const Entity& entity,
                                 Vec spot);

}  // namespace umwelt
