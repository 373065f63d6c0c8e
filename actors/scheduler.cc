#include "actors/scheduler.h"

#include <algorithm>
#include <compare>
#include <deque>
#include <iostream>
#include <map>
#include <mutex>
#include <optional>
#include <stdexcept>
#include <string>
#include <utility>
#include <vector>

#include <absl/container/flat_hash_map.h>
#include <caf/actor_clock.hpp>
#include <caf/actor_system.hpp>
#include <caf/actor_system_config.hpp>
#include <caf/event_based_actor.hpp>
#include <caf/execution_unit.hpp>
#include <caf/mailbox_element.hpp>
#include <caf/resumable.hpp>
#include <caf/scheduled_actor.hpp>
#include <caf/scheduler/abstract_coordinator.hpp>
#include <caf/send.hpp>
#include <caf/system_messages.hpp>

#include "actors/platform/threads.h"
#include "actors/rules/core/prefetch.h"

namespace umwelt {
namespace {

using Jobs = std::deque<caf::resumable*>;
using TimePoint = caf::actor_clock::time_point;

using Duration = caf::actor_clock::duration_type;

// A timer that is kFarAhead slacks away or more is rounded up to a multiple of kFarSlacks slacks.
constexpr int kFarAhead = 100;
constexpr int kFarSlacks = 4;

// After this many actors, a worker moves the rest of its jobs to the back of the shared queue.
constexpr int kMaxActorsPerRun = 1024;
// After each so many actors, a worker that has more than this much work left shares it. Less stays
// on one core, where it costs less.
constexpr int kActorsBetweenChecks = 32;
constexpr std::chrono::milliseconds kWorkWorthSharing(20);

// The workers' shared queue: actors that were woken from outside, and delayed messages.
class TimerQueue final : public caf::actor_clock {
 public:
  struct Delayed {
    caf::strong_actor_ptr receiver;
    caf::mailbox_element_ptr message;
    // The message is the receiver's timeout, which a later one replaces.
    bool timeout = false;
  };

  // Up to one job and one timer, so that neither starves the other.
  struct Work {
    caf::resumable* job = nullptr;
    std::optional<Delayed> delayed;
    // From another worker.
    std::vector<caf::resumable*> shared;
  };

  explicit TimerQueue(Duration slack) : slack_(std::max(slack, Duration(1))) {}

  ~TimerQueue() override {
    std::ranges::for_each(jobs_, caf::scheduler::abstract_coordinator::cleanup_and_release);
    std::ranges::for_each(shared_, caf::scheduler::abstract_coordinator::cleanup_and_release);
  }

  // Passes the later half of the jobs to a sleeping worker, if there is one.
  void Share(Jobs& jobs) {
    std::unique_lock lock(mutex_);
    if (sleepers_ == 0 || !shared_.empty()) return;
    const auto half = jobs.begin() + (std::ssize(jobs) / 2);
    shared_.assign(half, jobs.end());
    jobs.erase(half, jobs.end());
    lock.unlock();
    changed_.NotifyOne();
  }

  TimePoint now() const noexcept override { return SteadyClock::now(); }

  // Unless `urgent`, the job wakes no worker if one will wake by the end of the batching window.
  void Add(caf::resumable* job, bool urgent) {
    std::unique_lock lock(mutex_);
    jobs_.push_back(job);
    const bool expected = !urgent && next_wake_ <= batch_end_;
    lock.unlock();
    if (!expected) changed_.NotifyOne();
  }

  // Waits for work. Returns nullopt once the queue is closed.
  std::optional<Work> Take() {
    std::unique_lock lock(mutex_);
    TimePoint time = now();
    ++sleepers_;
    for (; !closed_ && jobs_.empty() && shared_.empty() && !IsDue(time); time = now())
      Sleep(lock, time);
    --sleepers_;
    if (closed_) return std::nullopt;
    Work work{.shared = std::exchange(shared_, {})};
    if (!jobs_.empty()) {
      work.job = jobs_.front();
      jobs_.pop_front();
      batch_end_ = time + slack_;
    }
    if (IsDue(time)) {
      work.delayed = std::move(timers_.extract(timers_.begin()).mapped());
      if (work.delayed->timeout) timeouts_.erase(work.delayed->receiver.get());
    }
    // This worker may be busy for long, so another must wait for the remaining work.
    const bool unwatched = next_wake_ == TimePoint::max() && !(timers_.empty() && jobs_.empty());
    lock.unlock();
    if (unwatched) changed_.NotifyOne();
    return work;
  }

  void Close() {
    const std::scoped_lock lock(mutex_);
    closed_ = true;
    changed_.NotifyAll();
  }

  void schedule_message(TimePoint due, caf::strong_actor_ptr receiver,
                        caf::mailbox_element_ptr message) override {
    Delay(due, {std::move(receiver), std::move(message)});
  }

  // An actor has only one timeout, whatever its type.
  void set_ordinary_timeout(TimePoint due, caf::abstract_actor* self, caf::atom_value type,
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

  // Our actors call none of the remaining methods.
  void schedule_message(TimePoint /*due*/, caf::group /*target*/, caf::strong_actor_ptr /*sender*/,
                        caf::message /*content*/) override {
    Unsupported();
  }
  void set_multi_timeout(TimePoint /*due*/, caf::abstract_actor* /*self*/, caf::atom_value /*type*/,
                         uint64_t /*id*/) override {
    Unsupported();
  }
  void set_request_timeout(TimePoint /*due*/, caf::abstract_actor* /*self*/,
                           caf::message_id /*id*/) override {
    Unsupported();
  }
  void cancel_request_timeout(caf::abstract_actor* /*self*/, caf::message_id /*id*/) override {}

 private:
  struct Slot {
    TimePoint fires;
    TimePoint due;
    uint64_t order = 0;

    auto operator<=>(const Slot&) const = default;
  };
  using Schedule = std::map<Slot, Delayed>;

  static void Unsupported() {
    throw std::logic_error("the local scheduler has no requests or groups");
  }

  void Delay(TimePoint due, Delayed delayed) {
    const Duration grain = due - now() >= kFarAhead * slack_ ? kFarSlacks * slack_ : slack_;
    const TimePoint fires =
        due + (grain - Duration(1)) - (due.time_since_epoch() + grain - Duration(1)) % grain;
    std::unique_lock lock(mutex_);
    const caf::actor_control_block* owner = delayed.timeout ? delayed.receiver.get() : nullptr;
    if (owner != nullptr) DropTimeout(owner);
    const auto timer = timers_.emplace(Slot{fires, due, ++scheduled_}, std::move(delayed)).first;
    if (owner != nullptr) timeouts_.emplace(owner, timer);
    const bool sooner = fires < next_wake_;
    lock.unlock();
    if (sooner) changed_.NotifyOne();
  }

  // The caller has a reference to the actor, so this does not destroy it under the lock.
  void DropTimeout(const caf::actor_control_block* actor) {
    if (const auto timeout = timeouts_.extract(actor)) timers_.erase(timeout.mapped());
  }

  bool IsDue(TimePoint time) const {
    return !timers_.empty() && timers_.begin()->first.fires <= time;
  }

  // Only one sleeping worker need wake for the next timer, or at the end of the batching window.
  void Sleep(std::unique_lock<std::mutex>& lock, TimePoint time) {
    TimePoint next = timers_.empty() ? TimePoint::max() : timers_.begin()->first.fires;
    if (batch_end_ > time) next = std::min(next, batch_end_);
    if (next >= next_wake_) return changed_.Wait(lock);
    next_wake_ = next;
    changed_.Wait(lock, next);
    if (next_wake_ == next) next_wake_ = TimePoint::max();
  }

  const Duration slack_;
  std::mutex mutex_;
  CondVar changed_;
  Jobs jobs_;
  std::vector<caf::resumable*> shared_;
  int sleepers_ = 0;
  Schedule timers_;
  absl::flat_hash_map<const caf::actor_control_block*, Schedule::iterator> timeouts_;
  uint64_t scheduled_ = 0;
  // When a sleeping worker will next wake by itself.
  TimePoint next_wake_ = TimePoint::max();
  // The end of the batching window. Jobs that arrive earlier can wait until then.
  TimePoint batch_end_;
  bool closed_ = false;
};

void PrefetchActor(const caf::resumable& job) {
  // How much of our own state, which follows CAF's, is worth fetching. This affects only speed.
  constexpr size_t kStateBytes = 1024;
  const auto* start = reinterpret_cast<const char*>(&static_cast<const caf::scheduled_actor&>(job));
  const char* end = start + sizeof(caf::scheduled_actor) + kStateBytes;
  Prefetch(&job, end - reinterpret_cast<const char*>(&job));
}

class Worker final : public caf::execution_unit {
 public:
  // Null on any other thread.
  static Worker* Current() { return static_cast<Worker*>(thread_context.worker); }

  Worker(caf::actor_system& system, TimerQueue& timers, size_t max_throughput)
      : execution_unit(&system), timers_(timers), max_throughput_(max_throughput) {}

  void exec_later(caf::resumable* job) override { own_.push_back(job); }

  void Run() {
    thread_context.worker = this;
    while (std::optional<TimerQueue::Work> work = timers_.Take()) {
      if (work->job != nullptr) own_.push_back(work->job);
      if (work->delayed) work->delayed->receiver->enqueue(std::move(work->delayed->message), this);
      own_.insert(own_.end(), work->shared.begin(), work->shared.end());
      RunOwn();
      for (; !own_.empty(); own_.pop_front()) timers_.Add(own_.front(), true);
    }
    thread_context.worker = nullptr;
  }

 private:
  void RunOwn() {
    std::optional<TimePoint> checked;
    for (int done = 1; done <= kMaxActorsPerRun && !own_.empty(); ++done) {
      ResumeNext();
      if (done % kActorsBetweenChecks != 0) continue;
      const TimePoint time = timers_.now();
      if (checked &&
          (time - *checked) * std::ssize(own_) / kActorsBetweenChecks > kWorkWorthSharing)
        timers_.Share(own_);
      checked = time;
    }
  }

  void ResumeNext() {
    caf::resumable* const job = own_.front();
    own_.pop_front();
    PrefetchActor(*job);
    if (!own_.empty()) PrefetchActor(*own_.front());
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

// Prints CAF's own complaints. CAF's printer would start a thread that is not the Platform's.
caf::behavior Printer(caf::event_based_actor* self) {
  self->set_default_handler(caf::drop);
  return {[](caf::add_atom, caf::actor_id, const std::string& text) { std::cerr << text; }};
}

class LocalScheduler final : public caf::scheduler::abstract_coordinator {
 public:
  LocalScheduler(caf::actor_system& system, Duration slack)
      : abstract_coordinator(system), timers_(slack) {}

  void start() override {
    for (size_t i = 0; i < num_workers(); ++i) {
      threads_.emplace_back("actors",
                            [this] { Worker(system(), timers_, max_throughput()).Run(); });
    }
    utility_actors_[printer_id] = system().spawn<caf::hidden + caf::lazy_init>(Printer);
  }

  void stop() override {
    caf::anon_send_exit(printer(), caf::exit_reason::user_shutdown);
    timers_.Close();
    threads_.clear();
    timers_.cancel_all();
  }

  // A message that goes through the MessageRouter has no sender, but stays on its thread too.
  void enqueue(caf::resumable* job) override {
    if (Worker* worker = Worker::Current(); worker != nullptr && &worker->system() == &system()) {
      worker->exec_later(job);
    } else {
      timers_.Add(job, false);
    }
  }

  caf::actor_clock& clock() noexcept override { return timers_; }

 private:
  TimerQueue timers_;
  std::vector<Thread> threads_;
};

}  // namespace

void UseLocalScheduler(caf::actor_system_config& config, std::chrono::microseconds slack) {
  config.module_factories.emplace_back(
      [slack](caf::actor_system& system) { return new LocalScheduler(system, slack); });
}

}  // namespace umwelt
