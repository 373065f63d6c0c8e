// Lets a few threads at a time do something costly, fairly among those whom they work for.
#pragma once

#include <chrono>
#include <condition_variable>
#include <cstdint>
#include <functional>
#include <map>
#include <mutex>
#include <optional>
#include <string>

#include <absl/status/status.h>

#include "services/gateway/clock.h"

namespace umwelt {

// Those who wait are served in rounds, one of each origin in a round, so a flood from one origin
// delays only that origin. When too many wait, the one who would be served last is turned away.
class Turnstile {
 public:
  Turnstile(size_t max_running, size_t max_waiting)
      : max_running_(max_running), max_waiting_(max_waiting) {}

  // Waits its turn, then gives what `work` gives. If it is turned away, it is RESOURCE_EXHAUSTED
  // with the time that the queue is likely to take.
  absl::Status Pass(const std::string& origin, const std::function<absl::Status()>& work);

  // Turns away, with UNAVAILABLE, those who wait and those yet to come.
  void Close();

  size_t waiting() const;

 private:
  struct Waiter {
    const std::string& origin;
    std::condition_variable decided;
    // OK once it may run.
    std::optional<absl::Status> verdict;
  };
  // By round, and then in the order of arrival.
  using Queue = std::multimap<uint64_t, Waiter*>;

  absl::Status Enter(const std::string& origin);
  void Leave(SteadyClock::duration work_time);
  // These need the lock.
  void AdmitNext();
  void Decide(Queue::iterator entry, absl::Status verdict);

  const size_t max_running_;
  const size_t max_waiting_;
  mutable std::mutex mutex_;
  Queue queue_;
  uint64_t round_ = 0;
  size_t running_ = 0;
  // A moving average.
  SteadyClock::duration work_time_ = std::chrono::milliseconds(100);
  bool closed_ = false;
};

}  // namespace umwelt
