// The way round obstacles, within a bounded effort.
#pragma once

#include <vector>

#include "actors/rules/ground/footing.h"
#include "actors/rules/ground/outline.h"

namespace umwelt {

struct PathRequest {
  // `from` must be settled, and `goal` on the ground.
  Vec from, goal;
  // The most cells to expand. Time and memory are in proportion to it, whatever the map's size.
  int effort = 0;
  // If false, a clear straight line will do, however slow its terrain is.
  bool minds_terrain = true;
  // The path enters one of these only if no other way is found.
  std::vector<const Outline*> avoid;
};

struct Path {
  enum class End {
    kGoal,
    // The goal cannot be reached, and the path ends as near to it as it can.
    kNearest,
    // The effort ran out. Another search from the path's end may get farther.
    kPartWay,
  };

  // The end of each straight leg, in order.
  std::vector<Vec> turns;
  End end = End::kNearest;
  // How many cells were expanded.
  int effort = 0;
};

// A straight line if that is clear and no slower than floor, and otherwise the quickest path by A*.
Path FindPath(const Footing& footing, const PathRequest& request);

}  // namespace umwelt
