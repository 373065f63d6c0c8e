#include "loadtest/bots/latency_histogram.h"

#include <algorithm>
#include <bit>
#include <cmath>

namespace umwelt::load {

void LatencyHistogram::Add(std::chrono::nanoseconds latency) {
  const uint64_t us =
      std::clamp<int64_t>(latency.count() / 1000, 0, (int64_t{1} << kRangeBits) - 1);
  const uint64_t shift = std::bit_width(us >> (kPrecisionBits + 1));
  ++buckets_[(shift << kPrecisionBits) + (us >> shift)];
  ++count_;
  longest_us_ = std::max(longest_us_, us);
}

double LatencyHistogram::Milliseconds(double share) const {
  const auto rank = static_cast<uint64_t>(std::ceil(share * static_cast<double>(count_)));
  uint64_t bucket = 0;
  for (uint64_t seen = buckets_[0]; seen < rank;) seen += buckets_[++bucket];
  const uint64_t shift = std::max<uint64_t>(bucket >> kPrecisionBits, 1) - 1;
  const uint64_t top_us = ((bucket - (shift << kPrecisionBits) + 1) << shift) - 1;
  return static_cast<double>(std::min(top_us, longest_us_)) / 1000;
}

}  // namespace umwelt::load
