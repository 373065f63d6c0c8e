// How long this node may go on running its shards.
#pragma once

#include <atomic>
#include <chrono>

#include <absl/status/status.h>

namespace umwelt {

using SteadyTime = std::chrono::steady_clock::time_point;
inline constexpr SteadyTime kNoDeadline = SteadyTime::max();

inline bool HasPassed(SteadyTime deadline) {
  return deadline != kNoDeadline && std::chrono::steady_clock::now() >= deadline;
}

// A lone node never renews its lease, which then has no end. Safe to call from any thread.
class NodeLease {
 public:
  // Returns whether the lease had lapsed.
  bool Renew(SteadyTime deadline) { return HasPassed(deadline_.exchange(deadline)); }

  SteadyTime deadline() const { return deadline_; }
  bool lapsed() const { return HasPassed(deadline_); }
  absl::Status Health() const {
    return lapsed()
               ? absl::UnavailableError("the node is paused, because it cannot renew its lease")
               : absl::OkStatus();
  }

 private:
  std::atomic<SteadyTime> deadline_ = kNoDeadline;
};

}  // namespace umwelt
