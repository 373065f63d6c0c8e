#include "loadtest/simulator/machines/scheduler.h"

#include <algorithm>
#include <memory>

#include <boost/context/fiber.hpp>
#include <boost/context/protected_fixedsize_stack.hpp>

namespace umwelt::sim {
namespace {

constexpr size_t kStackBytes = 1 << 20;
// Noon on the first day of 2030.
constexpr Time kFirstWallTime = TimeOf(1'893'499'200'000);
// The steady clocks start from here, as Instant() stands for long ago.
constexpr Instant kFirstInstant = Instant() + std::chrono::hours(24);

}  // namespace

struct Fiber {
  Process& process;
  ThreadContext context{&process};
  // Empty while it runs, and once it has ended.
  boost::context::fiber stack;
  boost::context::fiber scheduler;
  // What it waits for, if anything, and how often it has run.
  const void* key = nullptr;
  uint64_t waits = 0;
  bool ended = false;
};

Process::Process(Scheduler& scheduler, std::string name, int host)
    : scheduler_(scheduler), name_(std::move(name)), host_(host), clock_(kFirstInstant) {}

void Process::Thaw() {
  if (--freezes_ > 0) return;
  for (Fiber* fiber : std::exchange(held_, {})) scheduler_.WakeAt(scheduler_.now(), *fiber);
}

void Process::AfterSteps(uint64_t steps, std::function<void()> then) {
  after_steps_.emplace(steps_ + steps, std::move(then));
}

void Process::SetClockRate(double rate) {
  clock_ = Now();
  clock_set_at_ = scheduler_.now();
  clock_rate_ = rate;
}

Instant Process::Now() const {
  return clock_ + std::chrono::floor<Span>((scheduler_.now() - clock_set_at_) * clock_rate_);
}

Time Process::WallTime() const {
  return kFirstWallTime + std::chrono::floor<Millis>(Now() - kFirstInstant) + wall_offset_;
}

uint64_t Process::Entropy() { return scheduler_.random().Next(); }

std::function<void()> Process::StartThread(const char* /*name*/, std::function<void()> run) {
  Fiber& fiber = scheduler_.Start(*this, std::move(run));
  return [this, &fiber] { scheduler_.Await(&fiber, [&] { return fiber.ended; }); };
}

void Process::Wait(std::condition_variable& variable, std::unique_lock<std::mutex>& lock,
                   Instant deadline) {
  Span until = kNever;
  if (deadline != kNoDeadline) {
    const Span left = std::max(deadline, Now()) - Now();
    until = scheduler_.now() + std::chrono::ceil<Span>(left / clock_rate_);
  }
  lock.unlock();
  scheduler_.Wait(&variable, until);
  lock.lock();
}

void Process::Notify(std::condition_variable& variable, bool all) {
  scheduler_.Notify(&variable, all);
}

Scheduler::Scheduler(uint64_t seed) : random_(seed) { NewProcess("outside", -1); }

Span Scheduler::RandomSpan(Span least, Span most) {
  return least + Span(random_.Below((most - least).count() + 1));
}

Process& Scheduler::current() const { return static_cast<Process&>(ThisPlatform()); }

Process& Scheduler::NewProcess(std::string name, int host) {
  return processes_.emplace_back(*this, std::move(name), host);
}

void Scheduler::Run(std::function<void()> main) {
  const ThreadContext real = std::exchange(thread_context, {&outside()});
  for (const Fiber& first = Start(outside(), std::move(main)); !first.ended;) {
    std::ranges::pop_heap(events_, std::greater());
    const Event event = std::move(events_.back());
    events_.pop_back();
    now_ = event.due;
    if (event.fiber == nullptr) {
      event.call();
    } else if (event.wait == event.fiber->waits) {
      Resume(*event.fiber);
    }
  }
  thread_context = real;
}

void Scheduler::After(Span delay, std::function<void()> event) {
  Push({.due = now_ + delay, .call = std::move(event)});
}

void Scheduler::Sleep(Span span) {
  Await(nullptr, [] { return false; }, now_ + span);
}

void Scheduler::Notify(const void* key, bool all) {
  const auto found = waiters_.find(key);
  if (found == waiters_.end()) return;
  std::vector<Fiber*>& waiting = found->second;
  for (bool more = true; more && !waiting.empty(); more = all) {
    std::swap(waiting[random_.Below(waiting.size())], waiting.back());
    waiting.back()->key = nullptr;
    WakeAt(now_, *waiting.back());
    waiting.pop_back();
  }
}

Fiber& Scheduler::Start(Process& process, std::function<void()> run) {
  Fiber& fiber = *new Fiber{process};
  fiber.stack = {std::allocator_arg, boost::context::protected_fixedsize_stack(kStackBytes),
                 [this, &fiber, run = std::move(run)](boost::context::fiber&& caller) mutable {
                   fiber.scheduler = std::move(caller);
                   std::exchange(run, nullptr)();
                   fiber.ended = true;
                   Notify(&fiber);
                   return std::move(fiber.scheduler);
                 }};
  WakeAt(now_, fiber);
  return fiber;
}

void Scheduler::Wait(const void* key, Span until) {
  Fiber& fiber = *running_;
  fiber.key = key;
  if (key != nullptr) waiters_[key].push_back(&fiber);
  if (until != kNever) WakeAt(until, fiber);
  fiber.scheduler = std::move(fiber.scheduler).resume();
}

void Scheduler::WakeAt(Span due, Fiber& fiber) {
  Push({.due = due + RandomSpan(Span(1), fiber.process.lateness_),
        .fiber = &fiber,
        .wait = fiber.waits});
}

void Scheduler::Resume(Fiber& fiber) {
  Process& process = fiber.process;
  ++fiber.waits;
  if (const void* key = std::exchange(fiber.key, nullptr)) std::erase(waiters_[key], &fiber);
  if (!process.alive()) return;
  if (process.frozen()) return process.held_.push_back(&fiber);
  running_ = &fiber;
  std::swap(thread_context, fiber.context);
  fiber.stack = std::move(fiber.stack).resume();
  std::swap(thread_context, fiber.context);
  running_ = nullptr;
  ++process.steps_;
  auto& due = process.after_steps_;
  while (!due.empty() && due.begin()->first <= process.steps_) due.extract(due.begin()).mapped()();
}

void Scheduler::Push(Event event) {
  event.order = ++events_made_;
  events_.push_back(std::move(event));
  std::ranges::push_heap(events_, std::greater());
}

}  // namespace umwelt::sim
