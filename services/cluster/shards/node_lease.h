// How long this node may go on running its shards.
#pragma once

#include <atomic>
#include <chrono>

#include <absl/status/status.h>

#include "actors/platform/clock.h"

namespace umwelt {

// A lone node never renews its lease, which then has no end. Safe to call from any thread.
class NodeLease {
 public:
  // Returns whether the lease had lapsed.
  bool Renew(Instant deadline) { return HasPassed(deadline_.exchange(deadline)); }

  Instant deadline() const { return deadline_; }
  bool lapsed() const { return HasPassed(deadline_); }
  absl::Status Health() const {
    return lapsed()
               ? absl::UnavailableError("the node is paused, because it cannot renew its lease")
               : absl::OkStatus();
  }

 private:
  std::atomic<Instant> deadline_ = kNoDeadline;
};

}  // namespace umwelt
