// How many things a stack stands for.
#pragma once

#include <cstdint>

namespace umwelt {

// In one entity. So many of the largest kind still leave room in the totals of bulk.
inline constexpr uint64_t kMaxStackCount = 1'000'000'000;

// From this many on, whoever does not carry a stack can only estimate its count.
inline constexpr uint64_t kEstimatedFrom = 20;

// What such an observer makes of a count: itself, or else its first digit, rounded.
constexpr uint64_t RoughCount(uint64_t count) {
  if (count < kEstimatedFrom) return count;
  uint64_t step = 1;
  while (count / step >= 10) step *= 10;
  return (count + (step / 2)) / step * step;
}

// No count below this has that estimate.
constexpr uint64_t LeastBehind(uint64_t estimate) { return estimate - (estimate / 4); }

}  // namespace umwelt
