// How busy a thread is.
#pragma once

#include <chrono>
#include <cstdint>

#include "actors/platform/clock.h"

namespace umwelt {

// Use an instance on one thread only.
class ThreadLoad {
 public:
  // The fraction of the time since the last call in which the thread ran, or waited for a core.
  // Zero if the kernel does not report it.
  double TakeBusyFraction();
  // Whether the thread has blocked since the last call.
  bool TakeSlept();

 private:
  int64_t voluntary_switches_ = 0;
  Instant sampled_at_;
  std::chrono::nanoseconds busy_{0};
};

}  // namespace umwelt
