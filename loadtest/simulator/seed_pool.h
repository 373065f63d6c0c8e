// Runs seeds side by side, each in a child process. So one that crashes or hangs is only a failure.
#pragma once

#include <cstdint>
#include <functional>

#include "loadtest/simulator/seed.h"

namespace umwelt::sim {

// Calls `run` in a child for `count` seeds from `first`, and `done` in this process as each ends.
void RunSeeds(uint64_t first, uint64_t count, unsigned at_once,
              const std::function<SeedOutcome(uint64_t seed)>& run,
              const std::function<void(SeedOutcome)>& done);

}  // namespace umwelt::sim
