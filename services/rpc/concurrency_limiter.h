// Does costly tasks on a few threads, fairly among those whom they are for.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <mutex>
#include <string>

#include <absl/status/status.h>

#include "services/system/clock.h"
#include "services/system/worker_pool.h"

namespace umwelt {

// Those who wait are served in rounds, one of each origin in a round, so a flood from one origin
// delays only that origin. When too many wait, the one who would be served last is turned away.
class ConcurrencyLimiter {
 public:
  // Is given OK in its turn, on one of the threads. If it is turned away it is told why, on the
  // thread of some caller, which it must not block.
  using Task = std::function<void(const absl::Status& turn)>;

  using Deadline = std::chrono::system_clock::time_point;

  ConcurrencyLimiter(size_t max_running, size_t max_waiting)
      : max_running_(max_running), max_waiting_(max_waiting), workers_(max_running) {}

  // Does not block. For want of room, or if it still waits after `deadline`, a task is given
  // RESOURCE_EXHAUSTED with the time that the queue is likely to take.
  void Post(const std::string& origin, Task task, Deadline deadline = Deadline::max());

  // Turns away, with UNAVAILABLE, those who wait and those yet to come.
  void Close();

 private:
  struct Waiter {
    std::string origin;
    Task task;
    Deadline deadline;
  };
  // By round, and then in the order of arrival.
  using Queue = std::multimap<uint64_t, Waiter>;

  void Run(const Task& task);
  // These need the lock.
  void AdmitNext();
  absl::Status Busy() const;

  const size_t max_running_;
  const size_t max_waiting_;
  std::mutex mutex_;
  Queue queue_;
  uint64_t round_ = 0;
  size_t running_ = 0;
  // A moving average.
  SteadyClock::duration work_time_ = std::chrono::milliseconds(100);
  bool closed_ = false;
  // Last, so that its threads end first.
  WorkerPool workers_;
};

}  // namespace umwelt
