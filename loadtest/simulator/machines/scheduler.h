// Runs the threads of many processes on one real thread, in simulated time.
#pragma once

#include <chrono>
#include <cstdint>
#include <deque>
#include <functional>
#include <map>
#include <string>
#include <unordered_map>
#include <utility>
#include <vector>

#include <absl/cleanup/cleanup.h>

#include "actors/platform/platform.h"
#include "actors/rules/core/random.h"

namespace umwelt::sim {

// A length of true time, or a moment as the time since the simulation began.
using Span = std::chrono::nanoseconds;
inline constexpr Span kNever = Span::max();

class Scheduler;
// A thread. It has a stack of its own, and runs until it waits.
struct Fiber;

// A process, with clocks of its own. Its threads take no time, but each is a little late to wake.
class Process final : public Platform {
 public:
  Process(Scheduler& scheduler, std::string name, int host);

  const std::string& name() const { return name_; }
  int host() const { return host_; }
  bool alive() const { return alive_; }
  bool frozen() const { return freezes_ > 0; }

  // As with kill -9, its threads never run again, and no destructor does.
  void Kill() { alive_ = false; }
  // It runs again once each Freeze has had its Thaw.
  void Freeze() { ++freezes_; }
  void Thaw();
  // Calls `then` between two of its steps, once it has taken this many more.
  void AfterSteps(uint64_t steps, std::function<void()> then);
  // The latest that a thread wakes, as on a busy machine.
  void SetLateness(Span lateness) { lateness_ = lateness; }
  // Both clocks run at this rate from now on. Zero, as in a suspended machine, needs a Freeze.
  void SetClockRate(double rate);
  void MoveWallClock(Millis jump) { wall_offset_ += jump; }

  // Calls `read`, which must not wait, with this process's clocks.
  template <typename Read>
  auto AsItself(const Read& read) {
    const absl::Cleanup restore = [outer = std::exchange(thread_context, {this})] {
      thread_context = outer;
    };
    return read();
  }

  // Platform
  Instant Now() const override;
  Time WallTime() const override;
  uint64_t Entropy() override;
  std::function<void()> StartThread(const char* name, std::function<void()> run) override;
  void Wait(std::condition_variable& variable, std::unique_lock<std::mutex>& lock,
            Instant deadline) override;
  void Notify(std::condition_variable& variable, bool all) override;

  static constexpr Span kUsualLateness = std::chrono::microseconds(200);

 private:
  friend class Scheduler;

  Scheduler& scheduler_;
  const std::string name_;
  const int host_;
  bool alive_ = true;
  int freezes_ = 0;
  // The threads that would have run while it was frozen.
  std::vector<Fiber*> held_;
  uint64_t steps_ = 0;
  std::multimap<uint64_t, std::function<void()>> after_steps_;
  Span lateness_ = kUsualLateness;
  // The steady clock read `clock_` at the moment `clock_set_at_`.
  Instant clock_;
  Span clock_set_at_{};
  double clock_rate_ = 1;
  Millis wall_offset_{};
};

// The order of events depends only on the seed. It never frees a thread that has not ended, so a
// simulation needs an operating system's process to itself.
class Scheduler {
 public:
  explicit Scheduler(uint64_t seed);

  Span now() const { return now_; }
  Random& random() { return random_; }
  Span RandomSpan(Span least, Span most);
  // The process whose thread is running, or that which stands outside the cluster.
  Process& current() const;
  Process& outside() { return processes_.front(); }
  Process& NewProcess(std::string name, int host);

  // Runs `main` on a thread outside, and all else until that ends.
  void Run(std::function<void()> main);
  // `event` must not wait.
  void After(Span delay, std::function<void()> event);

  // Only on a thread. Waits until `holds`, which must be tested again only when `key` is notified.
  // Returns false if the moment `until` comes first.
  template <typename Predicate>
  bool Await(const void* key, const Predicate& holds, Span until = kNever) {
    while (!holds()) {
      if (now_ >= until) return false;
      Wait(key, until);
    }
    return true;
  }
  void Sleep(Span span);
  void Notify(const void* key, bool all = true);

 private:
  friend class Process;

  struct Event {
    Span due{};
    uint64_t order = 0;
    // A thread to run, if it is still in the same wait. Otherwise `call`.
    Fiber* fiber = nullptr;
    uint64_t wait = 0;
    std::function<void()> call;

    bool operator>(const Event& other) const {
      return std::pair(due, order) > std::pair(other.due, other.order);
    }
  };

  Fiber& Start(Process& process, std::function<void()> run);
  void Wait(const void* key, Span until);
  void WakeAt(Span due, Fiber& fiber);
  void Resume(Fiber& fiber);
  void Push(Event event);

  Random random_;
  Span now_{};
  uint64_t events_made_ = 0;
  // A heap, with the next event first.
  std::vector<Event> events_;
  std::deque<Process> processes_;
  Fiber* running_ = nullptr;
  // Never iterated, so addresses have no effect on the outcome.
  std::unordered_map<const void*, std::vector<Fiber*>> waiters_;
};

}  // namespace umwelt::sim
