#include "services/gateway/play/call_set.h"

#include <utility>

namespace umwelt {

void CallSet::Add(std::unique_ptr<AsyncCall> call) {
  const AsyncCall* const key = call.get();
  const std::lock_guard lock(mutex_);
  calls_.emplace(key, std::move(call));
}

void CallSet::Remove(const AsyncCall& call) {
  const std::lock_guard lock(mutex_);
  calls_.erase(&call);
  fewer_calls_.notify_all();
}

void CallSet::RemoveFinished() {
  const std::lock_guard lock(mutex_);
  std::erase_if(calls_, [](const auto& each) { return each.second->IsFinished(); });
  fewer_calls_.notify_all();
}

void CallSet::Sweep() {
  const Instant now = SteadyClock::now();
  for (const auto& [key, call] : calls_) {
    if (draining()) call->Stop(/*wait_for_results=*/now < drain_deadline_.load());
    call->Sweep(now);
  }
}

void CallSet::CancelAll() {
  for (const auto& [key, call] : calls_) call->Cancel();
}

void CallSet::AwaitEmpty(Instant deadline) {
  std::unique_lock lock(mutex_);
  fewer_calls_.wait_until(lock, deadline, [this] { return calls_.empty(); });
}

}  // namespace umwelt
