// A thread that reads and writes the web port's sockets, and the calls that it runs.
#pragma once

#include <atomic>
#include <chrono>
#include <condition_variable>
#include <mutex>
#include <thread>
#include <utility>

#include <boost/asio/io_context.hpp>
#include <boost/asio/post.hpp>
#include <boost/asio/steady_timer.hpp>

#include "services/gateway/config/options.h"
#include "services/gateway/play/call_set.h"
#include "services/gateway/play/poller_load.h"

namespace umwelt {

class WebPoller {
 public:
  explicit WebPoller(const GatewayOptions& options) : options_(options) {}
  // At the next sweep, cancels the calls. Waits for their handlers to return, and closes every
  // socket.
  ~WebPoller();

  void Start();

  // From any thread. Tasks run in order. Only the first to find the thread waiting costs a system
  // call, so one wake-up serves a whole room.
  template <typename Task>
  void Post(Task task) {
    // Under the lock, since once the task has run the poller may be destroyed.
    const std::scoped_lock lock(mutex_);
    boost::asio::post(io_, std::move(task));
    has_posts_ = true;
    posted_.notify_one();
  }

  // See Poller.
  void Drain(Instant drain_deadline);
  void AwaitDrained(Instant deadline) { calls_.AwaitEmpty(deadline); }

  // For the poller's thread. A finished call is destroyed at the next sweep.
  boost::asio::io_context& io() { return io_; }
  CallSet& calls() { return calls_; }

 private:
  void Run();
  // Returns early if a task is posted.
  void Sleep(std::chrono::microseconds span);
  void Sweep();

  const GatewayOptions& options_;
  // Before all that has a socket or a timer.
  boost::asio::io_context io_{/*concurrency_hint=*/1};
  boost::asio::steady_timer sweep_timer_{io_};
  PollerLoad load_{options_};
  CallSet calls_;
  std::atomic<bool> stopping_ = false;

  std::mutex mutex_;
  std::condition_variable posted_;
  bool has_posts_ = false;
  std::thread thread_;
};

}  // namespace umwelt
