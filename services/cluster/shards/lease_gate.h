// Blocks a shard's actors while the node's lease has lapsed.
#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <mutex>

#include "actors/platform/threads.h"
#include "services/cluster/shards/node_lease.h"

namespace umwelt {

// The store fences off a stale owner's writes, but not what it answers from memory. So an actor
// passes the gate before each message, and after the deadline waits there until the node learns
// whether it still owns the shard. Safe to call from any thread.
class LeaseGate {
 public:
  explicit LeaseGate(Instant deadline) : deadline_(deadline) {}

  // Returns false once the gate is closed.
  bool Pass(bool counted) {
    if (counted) messages_.fetch_add(1, std::memory_order_relaxed);
    if (HasPassed(deadline_)) {
      std::unique_lock lock(mutex_);
      changed_.Await(lock, [this] { return !BlocksAt(SteadyClock::now()); });
    }
    return !closed_;
  }

  void SetDeadline(Instant deadline) {
    const std::scoped_lock lock(mutex_);
    deadline_ = deadline;
    changed_.NotifyAll();
  }

  void Close() {
    const std::scoped_lock lock(mutex_);
    closed_ = true;
    changed_.NotifyAll();
  }

  bool BlocksAt(Instant now) const { return !closed_ && now >= deadline_.load(); }
  bool closed() const { return closed_; }
  // The counted passes, by which shards are balanced.
  uint64_t messages() const { return messages_; }

 private:
  std::atomic<Instant> deadline_;
  std::atomic<bool> closed_ = false;
  std::atomic<uint64_t> messages_ = 0;
  std::mutex mutex_;
  CondVar changed_;
};

}  // namespace umwelt
