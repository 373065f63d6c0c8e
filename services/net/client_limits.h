// Bounds on what clients may do or hold. docs/limits.md lists their values.
#pragma once

#include <cstddef>

namespace umwelt {

// The accounts, addresses or characters that one throttle remembers.
inline constexpr size_t kMaxThrottleKeys = 100'000;

// Up to `burst` at once, and then `per_second`.
struct Rate {
  double per_second = 1;
  int burst = 1;
};

// How many calls or connections clients may hold. One more evicts the oldest: see EvictionList.
struct ClientLimits {
  size_t per_connection = 1;
  size_t per_address = 1;
  size_t total = 1;
};

}  // namespace umwelt
