// Threads for tasks that may block.
#pragma once

#include <condition_variable>
#include <cstddef>
#include <deque>
#include <functional>
#include <mutex>
#include <thread>
#include <vector>

namespace umwelt {

// Starts its threads at once, since later there may be no memory for them. Whoever posts tasks
// bounds them, and sees them done before the pool goes. Safe to call from any thread.
class WorkerPool {
 public:
  explicit WorkerPool(size_t threads);

  void Post(std::function<void()> task);

 private:
  void Work(const std::stop_token& stop);

  std::mutex mutex_;
  std::condition_variable_any posted_;
  std::deque<std::function<void()>> tasks_;
  std::vector<std::jthread> threads_;
};

}  // namespace umwelt
