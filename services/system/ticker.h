// A thread that calls a function periodically.
#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>
#include <thread>
#include <utility>

#include "actors/rules/core/ids.h"

namespace umwelt {

class Ticker {
 public:
  // Runs `tick` now, and again `interval` after each time that it returns.
  void Start(Millis interval, std::function<void()> tick) {
    thread_ = std::jthread([this, interval, tick = std::move(tick)](const std::stop_token& stop) {
      while (!stop.stop_requested()) {
        tick();
        std::unique_lock lock(mutex_);
        changed_.wait_for(lock, stop, interval, [this] { return woken_; });
        woken_ = false;
      }
    });
  }

  // Runs the next tick at once. Safe to call from any thread, at any time.
  void Wake() {
    const std::scoped_lock lock(mutex_);
    woken_ = true;
    changed_.notify_one();
  }

  // Waits for a tick that is under way.
  void Stop() { thread_ = {}; }

 private:
  std::mutex mutex_;
  std::condition_variable_any changed_;
  bool woken_ = false;
  std::jthread thread_;
};

}  // namespace umwelt
