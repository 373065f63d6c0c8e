// Finds the cells that are in an eye's line of sight, without looking at those that are not.
#pragma once

#include <span>

#include <absl/functional/function_ref.h>

#include "actors/rules/ground/ground.h"

namespace umwelt {

struct Eye {
  LineEnd at;
  // As in Sense.arc, about `facing`.
  double arc = 0;
  double facing = 0;
  // In cells, from centre to centre.
  int radius = 0;
};

// Calls `offer` for the cells of which some point is in sight, with the spot whose light would show
// that point: for a wall, a spot just before its face. A cell may be offered with several spots,
// for as long as it is `wanted`. `passes` is the share of light that each terrain lets through.
void CastShadows(const Ground& ground, std::span<const double> passes, const Eye& eye,
                 absl::FunctionRef<bool(Cell)> wanted, absl::FunctionRef<void(Cell, Vec)> offer);

}  // namespace umwelt
