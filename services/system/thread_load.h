#pragma once

#include <chrono>
#include <cstdint>

#include "services/system/clock.h"

namespace umwelt {

// How busy one thread is. It must be used on that thread alone.
class ThreadLoad {
 public:
  // The share of the time since this was last asked in which the thread ran, or waited for a core.
  // Zero where the kernel does not tell.
  double Take();
  // Whether it has blocked since this was last asked.
  bool TakeSlept();

 private:
  int64_t sleeps_ = 0;
  Instant asked_at_;
  std::chrono::nanoseconds busy_{0};
};

}  // namespace umwelt
