// What lets the actors of one load of a shard run.
#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <mutex>

namespace umwelt {

// The end of a lease, by this machine's clock.
using Expiry = std::chrono::steady_clock::time_point;
inline constexpr Expiry kNoExpiry = Expiry::max();

inline bool HasPassed(Expiry expiry) {
  return expiry != kNoExpiry && std::chrono::steady_clock::now() >= expiry;
}

// The store fences off a stale owner's writes, but not what it answers from memory. So each actor
// asks before each message, and past the lease it stops where it is, until the node learns whether
// the shard is still its own. Safe to call from any thread.
class Permit {
 public:
  explicit Permit(Expiry expiry) : expiry_(expiry) {}

  // Blocks while it has expired. Returns false once it is revoked.
  bool Await(bool counted) {
    if (counted) uses_.fetch_add(1, std::memory_order_relaxed);
    if (HasPassed(expiry_)) {
      std::unique_lock lock(mutex_);
      changed_.wait(lock, [this] { return revoked_ || !HasPassed(expiry_); });
    }
    return !revoked_;
  }

  void Extend(Expiry expiry) {
    const std::scoped_lock lock(mutex_);
    expiry_ = expiry;
    changed_.notify_all();
  }

  void Revoke() {
    const std::scoped_lock lock(mutex_);
    revoked_ = true;
    changed_.notify_all();
  }

  bool revoked() const { return revoked_; }
  // The measure of a shard's load.
  uint64_t uses() const { return uses_; }

 private:
  std::atomic<Expiry> expiry_;
  std::atomic<bool> revoked_ = false;
  std::atomic<uint64_t> uses_ = 0;
  std::mutex mutex_;
  std::condition_variable changed_;
};

}  // namespace umwelt
