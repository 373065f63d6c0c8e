#include "services/gateway/accounts/login_throttle.h"

#include <algorithm>
#include <utility>

namespace umwelt {
namespace {

// Unambiguous, since neither part has a blank.
std::string AccountAndOrigin(const std::string& account, const std::string& origin) {
  return account + ' ' + origin;
}

}  // namespace

SteadyClock::duration LoginThrottle::Wait(const std::string& account, const std::string& origin,
                                          Instant now) const {
  const std::string pair = AccountAndOrigin(account, origin);
  const SteadyClock::duration own = by_pair_.Wait(pair, now);
  return HasSucceeded(pair) ? own : std::max(own, by_account_.Wait(account, now));
}

void LoginThrottle::Failed(const std::string& account, const std::string& origin, Instant now) {
  const std::string pair = AccountAndOrigin(account, origin);
  by_pair_.Charge(pair, now);
  if (!HasSucceeded(pair)) by_account_.Charge(account, now);
}

void LoginThrottle::Succeeded(const std::string& account, const std::string& origin) {
  const std::lock_guard lock(mutex_);
  if (recent_.size() >= max_keys_ / 2) older_ = std::exchange(recent_, {});
  recent_.insert(AccountAndOrigin(account, origin));
}

bool LoginThrottle::HasSucceeded(const std::string& pair) const {
  const std::lock_guard lock(mutex_);
  return recent_.contains(pair) || older_.contains(pair);
}

}  // namespace umwelt
