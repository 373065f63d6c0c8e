// Rate limits, and errors that say when to retry.
#pragma once

#include <cstddef>
#include <mutex>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>

#include <absl/status/status.h>

#include "actors/platform/clock.h"
#include "services/net/client_limits.h"

namespace umwelt {

// RESOURCE_EXHAUSTED, with the delay both in its message and for RetryDelayOf.
absl::Status TryAgainIn(SteadyClock::duration delay, std::string_view cause);
std::optional<Millis> RetryDelayOf(const absl::Status& status);

class TokenBucket {
 public:
  // The time until a token is available. Zero if one is now.
  SteadyClock::duration Wait(Rate rate, Instant now) const;
  // Takes a token, going into debt if there is none.
  void Charge(Rate rate, Instant now);

  Instant full_at() const { return full_at_; }

 private:
  Instant full_at_;
};

// A bucket for each key. Safe to call from any thread.
class Throttle {
 public:
  // At `max_keys` it forgets the fullest buckets, so a flood of new keys frees no key that is being
  // throttled.
  explicit Throttle(Rate rate, size_t max_keys = kMaxThrottleKeys)
      : rate_(rate), max_keys_(max_keys) {}

  SteadyClock::duration Wait(const std::string& key, Instant now) const;
  void Charge(const std::string& key, Instant now);

  size_t size() const;

 private:
  void ForgetFullestHalf();

  const Rate rate_;
  const size_t max_keys_;
  mutable std::mutex mutex_;
  std::unordered_map<std::string, TokenBucket> buckets_;
};

}  // namespace umwelt
