#include "services/gateway/poller.h"

#include <pthread.h>

#include <utility>

#include "services/gateway/queue_time.h"

namespace umwelt {

Poller::Poller(PlayContext& context, std::unique_ptr<grpc::ServerCompletionQueue> queue)
    : context_(context), queue_(std::move(queue)) {}

Poller::~Poller() { Stop(); }

void Poller::Start() {
  next_ = std::make_unique<PlayCall>(context_, *queue_);
  thread_ = std::thread([this] { Run(); });
  pthread_setname_np(thread_.native_handle(), "poller");
}

void Poller::Drain(Instant answer_by) {
  const std::lock_guard lock(mutex_);
  answer_by_ = answer_by;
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
    fewer_calls_.wait(lock, [this] { return !next_ && calls_.empty(); });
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
    while (SteadyClock::now() < sweep_at) {
      void* tag = nullptr;
      bool ok = false;
      const auto status = queue_->AsyncNext(&tag, &ok, deadline);
      if (status == grpc::CompletionQueue::SHUTDOWN) return;
      if (status == grpc::CompletionQueue::TIMEOUT) break;
      if (tag == nullptr) {
        draining_ = true;
        break;
      }
      Dispatch(*static_cast<PlayCall::Tag*>(tag), ok);
    }
    Sweep();
  }
}

void Poller::Dispatch(const PlayCall::Tag& tag, bool ok) {
  PlayCall* const call = tag.call;
  const bool arrival = call == next_.get();
  if (arrival) Accept(ok);
  if (arrival && !ok) return;
  (call->*tag.handle)(ok);
  if (arrival && draining_) call->Stop(/*patient=*/false);
  if (!call->Over()) return;
  const std::lock_guard lock(mutex_);
  calls_.erase(call);
  fewer_calls_.notify_all();
}

void Poller::Accept(bool ok) {
  const std::lock_guard lock(mutex_);
  if (!ok) {
    next_.reset();
    fewer_calls_.notify_all();
    return;
  }
  const PlayCall* const call = next_.get();
  calls_[call] = std::exchange(next_, std::make_unique<PlayCall>(context_, *queue_));
}

void Poller::Sweep() {
  const Instant now = SteadyClock::now();
  for (const auto& [key, call] : calls_) {
    if (draining_) call->Stop(/*patient=*/now < answer_by_);
    call->Sweep(now);
  }
}

}  // namespace umwelt
