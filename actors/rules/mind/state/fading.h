// Whatever fades in a mind is computed on demand, so that the passing of time costs nothing.
#pragma once

#include <cmath>
#include <cstdint>

#include "actors/rules/core/ids.h"

namespace umwelt {

// How long a brain has been thinking. It stands still while the world is stopped.
using Age = Millis;

inline double SecondsOf(Millis span) { return std::chrono::duration<double>(span).count(); }

// The share of a change that is left at `now`: 1 until `since`, and always 1 with no half-life.
inline double Remaining(Age since, Age now, int64_t half_life_ms) {
  if (now <= since || half_life_ms <= 0) return 1;
  return std::exp2(-SecondsOf(now - since) / SecondsOf(Millis(half_life_ms)));
}

}  // namespace umwelt
