#include "services/gateway/play/poller.h"

#include <pthread.h>

#include <algorithm>
#include <utility>

#include "services/gateway/play/unary_call.h"
#include "services/rpc/queue_time.h"

namespace umwelt {
namespace {

// A poller is saturated once it has been this busy for so many sweeps.
constexpr double kSaturation = 0.9;
constexpr int kSaturatedSweeps = 2;

// An event that comes sooner than this was already queued.
constexpr std::chrono::microseconds kMinBlockingWait(100);

}  // namespace

Poller::Poller(PlayContext& context, std::unique_ptr<grpc::ServerCompletionQueue> queue)
    : context_(context), queue_(std::move(queue)) {}

Poller::~Poller() { Stop(); }

void Poller::Start(const Service& health) {
  for (const auto* methods : {&context_.service.methods(), &health.methods()}) {
    for (const Service::Method& method : *methods) {
      methods_.push_back({[this, &method]() -> std::unique_ptr<AsyncCall> {
        if (!method.handle) return std::make_unique<PlayCall>(context_, *queue_, inbox_);
        return std::make_unique<UnaryCall>(context_, method, *queue_, inbox_);
      }});
    }
  }
  thread_ = std::thread([this] { Run(); });
  pthread_setname_np(thread_.native_handle(), "poller");
}

void Poller::Drain(Instant drain_deadline) {
  const std::lock_guard lock(mutex_);
  drain_deadline_ = drain_deadline;
  drain_alarm_.Set(queue_.get(), QueueNow(), nullptr);
}

void Poller::AwaitDrained(Instant deadline) {
  std::unique_lock lock(mutex_);
  fewer_calls_.wait_until(lock, deadline, [this] { return calls_.empty(); });
}

void Poller::Stop() {
  {
    // Nothing may be added to a queue that has been shut down, so the calls must be over first.
    std::unique_lock lock(mutex_);
    fewer_calls_.wait(lock, [this] { return methods_.empty() && calls_.empty(); });
  }
  queue_->Shutdown();
  if (thread_.joinable()) thread_.join();
}

void Poller::Run() {
  const Millis interval = context_.options.sweep_interval;
  while (true) {
    const Instant sweep_at = SteadyClock::now() + interval;
    const gpr_timespec deadline = QueueTimeIn(interval);
    // A busy queue never times out, so the clock is read as well.
    for (Instant now; now < sweep_at;) {
      // While tags keep being posted, the queue is still checked, but without waiting.
      const bool busy = DispatchPosted() && DispatchPosted();
      void* tag = nullptr;
      bool ok = false;
      const Instant asked_at = SteadyClock::now();
      const auto status = queue_->AsyncNext(&tag, &ok, busy ? QueueNow() : deadline);
      now = SteadyClock::now();
      if (status == grpc::CompletionQueue::SHUTDOWN) return;
      if (status == grpc::CompletionQueue::TIMEOUT || inbox_.NoteEvent(tag)) continue;
      if (tag == nullptr) {
        draining_ = true;
        break;
      }
      Dispatch(*static_cast<AsyncCall::Tag*>(tag), ok);
      if (now - asked_at >= kMinBlockingWait) SleepToBatchReads(now);
    }
    Sweep();
  }
}

// Returns whether any tag had been posted.
bool Poller::DispatchPosted() {
  const std::vector<void*> tags = inbox_.Take();
  for (void* tag : tags) Dispatch(*static_cast<AsyncCall::Tag*>(tag), true);
  return !tags.empty();
}

void Poller::Dispatch(const AsyncCall::Tag& tag, bool ok) {
  AsyncCall* const call = tag.call;
  const auto method =
      std::ranges::find(methods_, call, [](const Method& m) { return m.next.get(); });
  const bool arrival = method != methods_.end();
  if (arrival) Accept(method, ok);
  if (arrival && !ok) return;
  (call->*tag.handle)(ok);
  if (arrival && draining_) call->Stop(/*wait_for_results=*/false);
  if (!call->IsFinished()) return;
  const std::lock_guard lock(mutex_);
  calls_.erase(call);
  fewer_calls_.notify_all();
}

void Poller::Accept(std::vector<Method>::iterator method, bool ok) {
  const std::lock_guard lock(mutex_);
  if (!ok) {
    methods_.erase(method);
    fewer_calls_.notify_all();
    return;
  }
  const AsyncCall* const call = method->next.get();
  calls_[call] = std::exchange(method->next, method->make());
}

// A wake-up costs several times as much as reading a request, so sleep while several arrive.
void Poller::SleepToBatchReads(Instant woken_at) {
  const auto slack = context_.options.read_batch_delay;
  if (slack.count() == 0 || busy_sweeps_ > 0 || !load_.TakeSlept()) return;
  if (woken_at - last_woken_at_ < slack) {
    inbox_.Sleep(slack);
    load_.TakeSlept();
  }
  last_woken_at_ = SteadyClock::now();
}

void Poller::UpdateSaturation() {
  const bool was_saturated = busy_sweeps_ == kSaturatedSweeps;
  busy_sweeps_ =
      load_.TakeBusyFraction() >= kSaturation ? std::min(busy_sweeps_ + 1, kSaturatedSweeps) : 0;
  if (was_saturated != (busy_sweeps_ == kSaturatedSweeps))
    *context_.options.saturated_pollers += was_saturated ? -1 : 1;
}

void Poller::Sweep() {
  UpdateSaturation();
  const Instant now = SteadyClock::now();
  std::unique_lock lock(mutex_);
  const bool wait_for_results = now < drain_deadline_;
  lock.unlock();
  for (const auto& [key, call] : calls_) {
    if (draining_) call->Stop(wait_for_results);
    call->Sweep(now);
  }
}

}  // namespace umwelt
