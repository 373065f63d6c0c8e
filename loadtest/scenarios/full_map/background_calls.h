// Blocking calls that must not hold up the bots' schedule.
#pragma once

#include <deque>
#include <functional>
#include <future>
#include <list>

namespace umwelt::load {

class Chores {
 public:
  using Sequel = std::function<void()>;

  // `work` runs on a thread of its own, and what it returns is called from `Tend`.
  void Add(std::function<Sequel()> work) { waiting_.push_back(std::move(work)); }

  void Tend() {
    running_.remove_if([](std::future<Sequel>& chore) {
      if (chore.wait_for(std::chrono::seconds(0)) != std::future_status::ready) return false;
      chore.get()();
      return true;
    });
    for (; !waiting_.empty() && running_.size() < kAtOnce; waiting_.pop_front()) {
      running_.push_back(std::async(std::launch::async, std::move(waiting_.front())));
    }
  }

  bool empty() const { return waiting_.empty() && running_.empty(); }

 private:
  static constexpr size_t kAtOnce = 8;

  // A bot has at most one here.
  std::deque<std::function<Sequel()>> waiting_;
  std::list<std::future<Sequel>> running_;
};

}  // namespace umwelt::load
