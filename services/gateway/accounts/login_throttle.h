// Bounds the guessing of passwords, without letting a guesser lock an account's owner out.
#pragma once

#include <mutex>
#include <string>
#include <unordered_set>

#include "actors/platform/clock.h"
#include "services/gateway/config/options.h"
#include "services/net/throttle.h"

namespace umwelt {

// One origin is throttled for an account long before all others are. Guesses from elsewhere never
// throttle an origin that the account has logged in from. Safe to call from any thread.
class LoginThrottle {
 public:
  LoginThrottle(Rate from_one_origin, Rate from_anywhere, size_t max_keys = kMaxThrottleKeys)
      : by_pair_(from_one_origin, max_keys),
        by_account_(from_anywhere, max_keys),
        max_keys_(max_keys) {}

  // How long until `origin` may try the account's password. Zero if it may now.
  SteadyClock::duration Wait(const std::string& account, const std::string& origin,
                             Instant now) const;
  void Failed(const std::string& account, const std::string& origin, Instant now);
  void Succeeded(const std::string& account, const std::string& origin);

 private:
  bool HasSucceeded(const std::string& pair) const;

  Throttle by_pair_;
  Throttle by_account_;
  const size_t max_keys_;
  mutable std::mutex mutex_;
  // The (account, origin) pairs that have logged in. When `recent_` holds half of `max_keys_`, it
  // replaces `older_`.
  std::unordered_set<std::string> recent_;
  std::unordered_set<std::string> older_;
};

}  // namespace umwelt
