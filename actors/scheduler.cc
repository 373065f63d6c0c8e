#include "actors/scheduler.h"

#include <pthread.h>

#include <algorithm>
#include <compare>
#include <condition_variable>
#include <deque>
#include <map>
#include <mutex>
#include <optional>
#include <stdexcept>
#include <thread>
#include <unordered_map>
#include <utility>
#include <vector>

#include <caf/actor_clock.hpp>
#include <caf/actor_system_config.hpp>
#include <caf/execution_unit.hpp>
#include <caf/mailbox_element.hpp>
#include <caf/resumable.hpp>
#include <caf/scheduler/abstract_coordinator.hpp>
#include <caf/system_messages.hpp>

namespace umwelt {
namespace {

using Jobs = std::deque<caf::resumable*>;
using Moment = caf::actor_clock::time_point;

using Span = caf::actor_clock::duration_type;

// A timer is far ahead if that is this many slacks.
constexpr int kFarAhead = 100;
constexpr int kFarSlacks = 4;

// After this many actors, a worker lets what has come from outside go first, and shares the rest.
constexpr int kStint = 1024;

// What is for any worker to do: actors that were woken from outside, and delayed messages.
class TimerQueue final : public caf::actor_clock {
 public:
  struct Delayed {
    caf::strong_actor_ptr receiver;
    caf::mailbox_element_ptr message;
    // It is its receiver's one timeout.
    bool timeout = false;
  };

  // One of each sort, so that neither starves the other.
  struct Work {
    caf::resumable* job = nullptr;
    std::optional<Delayed> delayed;
  };

  explicit TimerQueue(Span slack) : slack_(std::max(slack, Span(1))) {}

  ~TimerQueue() override {
    std::ranges::for_each(jobs_, caf::scheduler::abstract_coordinator::cleanup_and_release);
  }

  // Unless it is `urgent`, it waits for a worker that is napping.
  void Add(caf::resumable* job, bool urgent) {
    std::unique_lock lock(mutex_);
    jobs_.push_back(job);
    const bool expected = !urgent && alarm_ <= nap_end_;
    lock.unlock();
    if (!expected) changed_.notify_one();
  }

  // Waits for work. There is none once it is closed.
  std::optional<Work> Take() {
    std::unique_lock lock(mutex_);
    Moment time = now();
    for (; !closed_ && jobs_.empty() && !IsDue(time); time = now()) Sleep(lock, time);
    if (closed_) return std::nullopt;
    Work work;
    if (!jobs_.empty()) {
      work.job = jobs_.front();
      jobs_.pop_front();
      nap_end_ = time + slack_;
    }
    if (IsDue(time)) {
      work.delayed = std::move(timers_.extract(timers_.begin()).mapped());
      if (work.delayed->timeout) timeouts_.erase(work.delayed->receiver.get());
    }
    // This worker may be gone for long, so another must watch the rest.
    const bool unwatched = alarm_ == Moment::max() && !(timers_.empty() && jobs_.empty());
    lock.unlock();
    if (unwatched) changed_.notify_one();
    return work;
  }

  void Close() {
    const std::scoped_lock lock(mutex_);
    closed_ = true;
    changed_.notify_all();
  }

  void schedule_message(Moment due, caf::strong_actor_ptr receiver,
                        caf::mailbox_element_ptr message) override {
    Delay(due, {std::move(receiver), std::move(message)});
  }

  // An actor has one, of whatever type.
  void set_ordinary_timeout(Moment due, caf::abstract_actor* self, caf::atom_value type,
                            uint64_t id) override {
    auto message =
        caf::make_mailbox_element(nullptr, caf::make_message_id(), {}, caf::timeout_msg{type, id});
    Delay(due, {self->ctrl(), std::move(message), true});
  }

  void cancel_ordinary_timeout(caf::abstract_actor* self, caf::atom_value /*type*/) override {
    cancel_timeouts(self);
  }

  void cancel_timeouts(caf::abstract_actor* self) override {
    const std::scoped_lock lock(mutex_);
    DropTimeout(self->ctrl());
  }

  void cancel_all() override {
    Schedule cancelled;
    const std::scoped_lock lock(mutex_);
    cancelled.swap(timers_);
    timeouts_.clear();
  }

  // Our actors use none of the rest.
  void schedule_message(Moment /*due*/, caf::group /*target*/, caf::strong_actor_ptr /*sender*/,
                        caf::message /*content*/) override {
    Refuse();
  }
  void set_multi_timeout(Moment /*due*/, caf::abstract_actor* /*self*/, caf::atom_value /*type*/,
                         uint64_t /*id*/) override {
    Refuse();
  }
  void set_request_timeout(Moment /*due*/, caf::abstract_actor* /*self*/,
                           caf::message_id /*id*/) override {
    Refuse();
  }
  void cancel_request_timeout(caf::abstract_actor* /*self*/, caf::message_id /*id*/) override {}

 private:
  struct Slot {
    Moment rings;
    Moment due;
    uint64_t order = 0;

    auto operator<=>(const Slot&) const = default;
  };
  using Schedule = std::map<Slot, Delayed>;

  static void Refuse() { throw std::logic_error("the local scheduler has no requests or groups"); }

  void Delay(Moment due, Delayed delayed) {
    const Span grain = due - now() >= kFarAhead * slack_ ? kFarSlacks * slack_ : slack_;
    const Moment rings =
        due + (grain - Span(1)) - (due.time_since_epoch() + grain - Span(1)) % grain;
    std::unique_lock lock(mutex_);
    const Slot slot{rings, due, ++scheduled_};
    if (delayed.timeout) {
      DropTimeout(delayed.receiver.get());
      timeouts_.emplace(delayed.receiver.get(), slot);
    }
    timers_.emplace(slot, std::move(delayed));
    const bool sooner = rings < alarm_;
    lock.unlock();
    if (sooner) changed_.notify_one();
  }

  // The caller has a reference to the actor, so this does not destroy it under the lock.
  void DropTimeout(const caf::actor_control_block* actor) {
    if (const auto timeout = timeouts_.extract(actor)) timers_.erase(timeout.mapped());
  }

  bool IsDue(Moment time) const { return !timers_.empty() && timers_.begin()->first.rings <= time; }

  // Only one sleeper need wake for the next timer, or at the end of a nap.
  void Sleep(std::unique_lock<std::mutex>& lock, Moment time) {
    Moment next = timers_.empty() ? Moment::max() : timers_.begin()->first.rings;
    if (nap_end_ > time) next = std::min(next, nap_end_);
    if (next >= alarm_) return changed_.wait(lock);
    alarm_ = next;
    changed_.wait_until(lock, next);
    if (alarm_ == next) alarm_ = Moment::max();
  }

  const Span slack_;
  std::mutex mutex_;
  std::condition_variable changed_;
  Jobs jobs_;
  Schedule timers_;
  std::unordered_map<const caf::actor_control_block*, Slot> timeouts_;
  uint64_t scheduled_ = 0;
  // When a sleeper will wake by itself.
  Moment alarm_ = Moment::max();
  // Jobs that come before this can wait for it.
  Moment nap_end_;
  bool closed_ = false;
};

// An actor was last run a beat ago, and is in no cache. Its lines come far quicker all at once.
void Prefetch(const caf::resumable* job) {
  constexpr size_t kActorBytes = 1792;
  constexpr size_t kLineBytes = 64;
  for (size_t at = 0; at < kActorBytes; at += kLineBytes)
    __builtin_prefetch(reinterpret_cast<const char*>(job) + at, 1);
}

class Worker final : public caf::execution_unit {
 public:
  // Null on any other thread.
  static inline thread_local Worker* current = nullptr;

  Worker(caf::actor_system& system, TimerQueue& timers, size_t max_throughput)
      : execution_unit(&system), timers_(timers), max_throughput_(max_throughput) {}

  void exec_later(caf::resumable* job) override { own_.push_back(job); }

  void Run() {
    current = this;
    while (std::optional<TimerQueue::Work> work = timers_.Take()) {
      if (work->job != nullptr) own_.push_back(work->job);
      if (work->delayed) work->delayed->receiver->enqueue(std::move(work->delayed->message), this);
      for (int left = kStint; left > 0 && !own_.empty(); --left) ResumeNext();
      for (; !own_.empty(); own_.pop_front()) timers_.Add(own_.front(), true);
    }
    current = nullptr;
  }

 private:
  void ResumeNext() {
    caf::resumable* const job = own_.front();
    own_.pop_front();
    Prefetch(job);
    if (!own_.empty()) Prefetch(own_.front());
    if (job->resume(this, max_throughput_) == caf::resumable::resume_later) {
      timers_.Add(job, true);
    } else {
      intrusive_ptr_release(job);
    }
  }

  TimerQueue& timers_;
  const size_t max_throughput_;
  Jobs own_;
};

class LocalScheduler final : public caf::scheduler::abstract_coordinator {
 public:
  LocalScheduler(caf::actor_system& system, Span slack)
      : abstract_coordinator(system), timers_(slack) {}

  void start() override {
    for (size_t i = 0; i < num_workers(); ++i) {
      threads_.emplace_back([this] { Worker(system(), timers_, max_throughput()).Run(); });
      pthread_setname_np(threads_.back().native_handle(), "actors");
    }
    abstract_coordinator::start();
  }

  void stop() override {
    stop_actors();
    timers_.Close();
    threads_.clear();
    timers_.cancel_all();
  }

  // A message that goes by way of the node's Link has no sender, but stays on its thread too.
  void enqueue(caf::resumable* job) override {
    if (Worker::current != nullptr && &Worker::current->system() == &system()) {
      Worker::current->exec_later(job);
    } else {
      timers_.Add(job, false);
    }
  }

  caf::actor_clock& clock() noexcept override { return timers_; }

 private:
  TimerQueue timers_;
  std::vector<std::jthread> threads_;
};

}  // namespace

void UseLocalScheduler(caf::actor_system_config& config, std::chrono::microseconds slack) {
  config.module_factories.emplace_back(
      [slack](caf::actor_system& system) { return new LocalScheduler(system, slack); });
}

}  // namespace umwelt
