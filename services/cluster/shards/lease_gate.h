// Blocks a shard's actors while the node's lease has lapsed.
#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <mutex>

#include "services/cluster/shards/node_lease.h"

namespace umwelt {

// The store fences off a stale owner's writes, but not what it answers from memory. So an actor
// passes the gate before each message, and after the deadline waits there until the node learns
// whether it still owns the shard. Safe to call from any thread.
class LeaseGate {
 public:
  explicit LeaseGate(SteadyTime deadline) : deadline_(deadline) {}

  // Returns false once the gate is closed.
  bool Pass(bool counted) {
    if (counted) messages_.fetch_add(1, std::memory_order_relaxed);
    if (HasPassed(deadline_)) {
      std::unique_lock lock(mutex_);
      changed_.wait(lock, [this] { return !BlocksAt(std::chrono::steady_clock::now()); });
    }
    return !closed_;
  }

  void Extend(SteadyTime deadline) {
    const std::scoped_lock lock(mutex_);
    deadline_ = deadline;
    changed_.notify_all();
  }

  void Close() {
    const std::scoped_lock lock(mutex_);
    closed_ = true;
    changed_.notify_all();
  }

  bool BlocksAt(SteadyTime now) const { return !closed_ && now >= deadline_.load(); }
  bool closed() const { return closed_; }
  // The counted passes, by which shards are balanced.
  uint64_t messages() const { return messages_; }

 private:
  std::atomic<SteadyTime> deadline_;
  std::atomic<bool> closed_ = false;
  std::atomic<uint64_t> messages_ = 0;
  std::mutex mutex_;
  std::condition_variable changed_;
};

}  // namespace umwelt
