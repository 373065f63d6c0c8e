// Threads, and the ways in which they wait for each other.
//
// The simulator runs another thread only where one waits. So a std::mutex will do wherever nothing
// waits while it is held.
#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>
#include <utility>

#include "actors/platform/clock.h"

namespace umwelt {

class Thread {
 public:
  Thread() = default;
  // `name` is a constant of up to 15 bytes.
  Thread(const char* name, std::function<void()> run)
      : join_(ThisPlatform().StartThread(name, std::move(run))) {}
  Thread(Thread&& other) noexcept : join_(std::exchange(other.join_, nullptr)) {}
  Thread& operator=(Thread&& other) noexcept {
    Join();
    join_ = std::exchange(other.join_, nullptr);
    return *this;
  }
  ~Thread() { Join(); }

  void Join() {
    if (join_) std::exchange(join_, nullptr)();
  }

 private:
  std::function<void()> join_;
};

class CondVar {
 public:
  using Lock = std::unique_lock<std::mutex>;

  void NotifyOne() { ThisPlatform().Notify(variable_, /*all=*/false); }
  void NotifyAll() { ThisPlatform().Notify(variable_, /*all=*/true); }
  // It may return early.
  void Wait(Lock& lock, Instant deadline = kNoDeadline) {
    ThisPlatform().Wait(variable_, lock, deadline);
  }
  // Returns whether `holds` became true in time.
  template <typename Predicate>
  bool Await(Lock& lock, const Predicate& holds, Instant deadline = kNoDeadline) {
    while (!holds()) {
      if (HasPassed(deadline)) return false;
      Wait(lock, deadline);
    }
    return true;
  }

 private:
  std::condition_variable variable_;
};

// A mutex whose holder may wait, as for the database. Threads get it in the order that they asked.
class BlockingMutex {
 public:
  void lock() {
    std::unique_lock lock(mutex_);
    const uint64_t ticket = tickets_++;
    released_.Await(lock, [&] { return served_ == ticket; });
  }

  void unlock() {
    const std::scoped_lock lock(mutex_);
    ++served_;
    released_.NotifyAll();
  }

 private:
  std::mutex mutex_;
  CondVar released_;
  uint64_t tickets_ = 0;
  uint64_t served_ = 0;
};

inline void SleepFor(SteadyClock::duration span) {
  std::mutex mutex;
  std::unique_lock lock(mutex);
  CondVar().Await(lock, [] { return false; }, SteadyClock::now() + span);
}

// Polls `condition`, and returns whether it became true in time.
inline bool PollUntil(Millis timeout, Millis interval, const std::function<bool()>& condition) {
  const Instant deadline = SteadyClock::now() + timeout;
  while (!condition()) {
    if (HasPassed(deadline)) return false;
    SleepFor(interval);
  }
  return true;
}

}  // namespace umwelt
