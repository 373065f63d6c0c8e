// The monotonic clock and the wall clock.
#pragma once

#include "actors/platform/platform.h"

namespace umwelt {

// For waits and rates, which must not jump when the date is set.
struct SteadyClock {
  using duration = Instant::duration;
  static Instant now() { return ThisPlatform().Now(); }
};

inline bool HasPassed(Instant deadline) {
  return deadline != kNoDeadline && SteadyClock::now() >= deadline;
}

// For what clients and the store see.
inline Time WallTime() { return ThisPlatform().WallTime(); }

}  // namespace umwelt
