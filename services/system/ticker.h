// A thread that calls a function periodically.
#pragma once

#include <functional>
#include <mutex>
#include <utility>

#include "actors/platform/threads.h"

namespace umwelt {

class Ticker {
 public:
  Ticker() = default;
  Ticker(const Ticker&) = delete;
  Ticker& operator=(const Ticker&) = delete;
  ~Ticker() { Stop(); }

  // Runs `tick` now, and again `interval` after each time that it returns. Call it once.
  void Start(const char* name, Millis interval, std::function<void()> tick) {
    thread_ = Thread(name, [this, interval, tick = std::move(tick)] {
      for (std::unique_lock lock(mutex_); !stopped_; woken_ = false) {
        lock.unlock();
        tick();
        lock.lock();
        changed_.Await(lock, [this] { return woken_ || stopped_; }, SteadyClock::now() + interval);
      }
    });
  }

  // Runs the next tick at once. Safe to call from any thread, at any time.
  void Wake() { Set(woken_); }

  // Waits for a tick that is under way.
  void Stop() {
    Set(stopped_);
    thread_.Join();
  }

 private:
  void Set(bool& flag) {
    const std::scoped_lock lock(mutex_);
    flag = true;
    changed_.NotifyOne();
  }

  std::mutex mutex_;
  CondVar changed_;
  bool woken_ = false;
  bool stopped_ = false;
  Thread thread_;
};

}  // namespace umwelt
