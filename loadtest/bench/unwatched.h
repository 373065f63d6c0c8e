// What a living world costs with nobody in it.
#pragma once

#include <vector>

#include "loadtest/bench/bench.h"

namespace umwelt::load {

// One world for each count of creatures.
void BenchUnwatched(const BenchOptions& options, const std::vector<int>& populations, Sheet& sheet);

}  // namespace umwelt::load
