// The calls that one poller owns, and how they are drained.
#pragma once

#include <atomic>
#include <condition_variable>
#include <memory>
#include <mutex>
#include <unordered_map>

#include "services/gateway/play/async_call.h"

namespace umwelt {

// For the poller's thread, except where it says otherwise.
class CallSet {
 public:
  void Add(std::unique_ptr<AsyncCall> call);
  void Remove(const AsyncCall& call);
  void RemoveFinished();
  bool empty() const { return calls_.empty(); }

  // Applies each call's time limits, and stops it if the set is draining.
  void Sweep();
  void CancelAll();

  // From any thread. Sweeps then close each stream as soon as its commands are answered, or else at
  // `deadline`.
  void BeginDrain(Instant deadline) { drain_deadline_ = deadline; }
  bool draining() const { return drain_deadline_.load() != kNoDeadline; }
  // From any other thread. Returns when no call is left, or at `deadline`.
  void AwaitEmpty(Instant deadline);

 private:
  std::atomic<Instant> drain_deadline_ = kNoDeadline;
  // Only the poller's thread changes the calls, so it reads them without the lock.
  std::mutex mutex_;
  std::condition_variable fewer_calls_;
  std::unordered_map<const AsyncCall*, std::unique_ptr<AsyncCall>> calls_;
};

}  // namespace umwelt
