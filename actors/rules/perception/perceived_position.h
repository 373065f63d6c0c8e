// Where something seems to be. A position is only as exact as the sense that gave it.
#pragma once

#include <cstdint>

#include "actors/rules/core/geometry.h"
#include "actors/rules/stimuli/perception_state.h"

namespace umwelt {

// Within this distance, all that is heard or smelt is placed on one grid.
inline constexpr double kFinestGridWithin = 40;

// By default, exact.
struct Precision {
  // For what is seen poorly: the most by which its position is off, in metres.
  double blur = 0;
  // For what is only heard or smelt: the side of the square in which it is placed, in metres.
  double grid = 0;

  static Precision BySight(double reception, double metres);
  static Precision ByEar(double metres);

  // Differs for any two.
  double code() const { return blur - grid; }

  // `seed` decides the error. See ErrorSeed.
  Vec Place(Vec spot, uint64_t seed) const;
  // Another's walk has a heading and a speed, and no end. To the ear it has no motion at all.
  Motion Follow(const Motion& truth, Time now, uint64_t seed) const;
  double Face(double facing) const;
};

// A creature keeps its error wherever it goes, and other things share that of their spot. So
// neither many steps nor a heap averages it out. `secret` is as in StimulusSnapshot.
uint64_t ErrorSeed(const PerceptionState& source, uint64_t secret);

}  // namespace umwelt
