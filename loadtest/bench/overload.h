// A full map under twice the commands that it can hold, and then under its usual load again.
#pragma once

#include <optional>

#include "loadtest/bench/bench.h"

namespace umwelt::load {

struct OverloadOptions {
  int places = 2000;
  // In commands a second. Without it, the load rises step by step until a step does not hold.
  std::optional<int> holds;
};

void BenchOverload(const BenchOptions& options, const OverloadOptions& overload, Sheet& sheet);

}  // namespace umwelt::load
