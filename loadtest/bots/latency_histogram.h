// Percentiles of any number of latencies, in constant space.
#pragma once

#include <array>
#include <chrono>
#include <cstdint>

namespace umwelt::load {

class LatencyHistogram {
 public:
  void Add(std::chrono::nanoseconds latency);

  // The latency that this share of the samples did not exceed. The error is under 1%, and upwards.
  double Milliseconds(double share) const;

  bool empty() const { return count_ == 0; }

 private:
  // Each doubling of a count of microseconds is cut into 2^7 buckets, up to 2^36: 19 hours.
  static constexpr int kPrecisionBits = 7;
  static constexpr int kRangeBits = 36;

  std::array<uint64_t, (kRangeBits - kPrecisionBits + 1) << kPrecisionBits> buckets_{};
  uint64_t count_ = 0;
  uint64_t longest_us_ = 0;
};

}  // namespace umwelt::load
