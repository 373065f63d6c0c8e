// The monotonic clock and the wall clock.
#pragma once

#include <chrono>

#include "actors/rules/core/ids.h"

namespace umwelt {

// For waits and rates, which must not jump when the date is set.
using SteadyClock = std::chrono::steady_clock;
using Instant = SteadyClock::time_point;

// For what clients and the store see.
inline Time WallTime() { return std::chrono::floor<Millis>(std::chrono::system_clock::now()); }

}  // namespace umwelt
