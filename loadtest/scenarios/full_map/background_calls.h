// Blocking calls that must not hold up the bots' schedule.
#pragma once

#include <chrono>
#include <deque>
#include <functional>
#include <future>
#include <list>
#include <utility>

namespace umwelt::load {

class BackgroundCalls {
 public:
  using Callback = std::function<void()>;

  // `work` runs on a thread of its own, and the callback that it returns runs in `Poll`.
  void Add(std::function<Callback()> work) { waiting_.push_back(std::move(work)); }

  void Poll() {
    running_.remove_if([](std::future<Callback>& call) {
      if (call.wait_for(std::chrono::seconds(0)) != std::future_status::ready) return false;
      call.get()();
      return true;
    });
    for (; !waiting_.empty() && running_.size() < kAtOnce; waiting_.pop_front()) {
      running_.push_back(std::async(std::launch::async, std::move(waiting_.front())));
    }
  }

  bool empty() const { return waiting_.empty() && running_.empty(); }

 private:
  static constexpr size_t kAtOnce = 8;

  // At most one for each bot.
  std::deque<std::function<Callback()>> waiting_;
  std::list<std::future<Callback>> running_;
};

}  // namespace umwelt::load
