// All randomness in the simulation. The standard distributions differ between libraries, so one
// seed would not give one outcome with them.
#pragma once

#include <cstddef>
#include <cstdint>

namespace umwelt {

// A bijection that scatters its input: the finalizer of SplitMix64.
constexpr uint64_t Mix(uint64_t x) {
  x = (x ^ (x >> 30)) * 0xbf58476d1ce4e5b9;
  x = (x ^ (x >> 27)) * 0x94d049bb133111eb;
  return x ^ (x >> 31);
}

constexpr uint64_t Mix(uint64_t a, uint64_t b) { return Mix(Mix(a + 0x9e3779b97f4a7c15) ^ b); }

class Random {
 public:
  explicit Random(uint64_t seed) : state_(seed) {}

  uint64_t Next() { return Mix(state_ += 0x9e3779b97f4a7c15); }

  // From 0 up to, but not including, 1.
  double Fraction() { return static_cast<double>(Next() >> 11) * 0x1p-53; }
  double Between(double low, double high) { return low + ((high - low) * Fraction()); }
  bool Chance(double probability) { return Fraction() < probability; }
  size_t Below(size_t count) { return Next() % count; }

 private:
  uint64_t state_;
};

}  // namespace umwelt
