// Runs expensive tasks on a few threads, fairly among their origins.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <mutex>
#include <string>

#include <absl/status/status.h>
#include <boost/asio/thread_pool.hpp>

#include "actors/platform/clock.h"

namespace umwelt {

// Queued tasks run round-robin by origin, so a flood from one origin delays only that origin. When
// the queue is full, the task that would run last is rejected.
class ConcurrencyLimiter {
 public:
  // Called with OK on a worker thread. A rejected task is called with the error instead, on any
  // caller's thread, and must not block.
  using Task = std::function<void(const absl::Status& admitted)>;

  using Deadline = std::chrono::system_clock::time_point;

  ConcurrencyLimiter(size_t max_running, size_t max_waiting)
      : max_running_(max_running), max_waiting_(max_waiting), workers_(max_running) {}
  // The pool alone would drop the tasks that it has yet to begin.
  ~ConcurrencyLimiter() { workers_.join(); }

  // Does not block. If the queue is full, or the task is still queued after `deadline`, the task
  // gets RESOURCE_EXHAUSTED with an estimate of when to retry.
  void Post(const std::string& origin, Task task, Deadline deadline = Deadline::max());

  // Rejects all queued and future tasks with UNAVAILABLE.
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
  void StartNext();
  absl::Status Busy() const;

  const size_t max_running_;
  const size_t max_waiting_;
  std::mutex mutex_;
  Queue queue_;
  uint64_t round_ = 0;
  size_t running_ = 0;
  // A moving average of the tasks' durations.
  SteadyClock::duration work_time_ = std::chrono::milliseconds(100);
  bool closed_ = false;
  // Last, so that its threads end first.
  boost::asio::thread_pool workers_;
};

}  // namespace umwelt
