#include "services/gateway/turnstile.h"

#include <algorithm>
#include <iterator>
#include <utility>

#include <absl/cleanup/cleanup.h>

#include "services/gateway/throttle.h"

namespace umwelt {
namespace {

// Whoever is turned away is told to wait at least this long, and at most that.
constexpr SteadyClock::duration kShortestBusyDelay = std::chrono::seconds(1);
constexpr SteadyClock::duration kLongestBusyDelay = std::chrono::seconds(10);
// How many of the latest times the average mostly reflects.
constexpr int kWorkTimeSmoothing = 8;

absl::Status TurnstileClosed() { return absl::UnavailableError("the node is stopping"); }

}  // namespace

absl::Status Turnstile::Pass(const std::string& origin, const std::function<absl::Status()>& work) {
  if (absl::Status entered = Enter(origin); !entered.ok()) return entered;
  const absl::Cleanup leave = [this, began = SteadyClock::now()] {
    Leave(SteadyClock::now() - began);
  };
  return work();
}

void Turnstile::Close() {
  const std::lock_guard lock(mutex_);
  closed_ = true;
  while (!queue_.empty()) Decide(queue_.begin(), TurnstileClosed());
}

size_t Turnstile::waiting() const {
  const std::lock_guard lock(mutex_);
  return queue_.size();
}

absl::Status Turnstile::Enter(const std::string& origin) {
  std::unique_lock lock(mutex_);
  if (closed_) return TurnstileClosed();
  const auto latest = std::find_if(queue_.rbegin(), queue_.rend(), [&](const auto& entry) {
    return entry.second->origin == origin;
  });
  Waiter waiter{.origin = origin};
  queue_.emplace((latest == queue_.rend() ? round_ : latest->first) + 1, &waiter);
  AdmitNext();
  if (queue_.size() > max_waiting_) {
    const auto turns = static_cast<int>(max_waiting_ / std::max<size_t>(max_running_, 1));
    Decide(std::prev(queue_.end()),
           TryAgainIn(std::clamp(turns * work_time_, kShortestBusyDelay, kLongestBusyDelay),
                      "the node is busy"));
  }
  waiter.decided.wait(lock, [&] { return waiter.verdict.has_value(); });
  return *waiter.verdict;
}

void Turnstile::Leave(SteadyClock::duration work_time) {
  const std::lock_guard lock(mutex_);
  work_time_ += (work_time - work_time_) / kWorkTimeSmoothing;
  --running_;
  AdmitNext();
}

void Turnstile::AdmitNext() {
  if (queue_.empty() || running_ >= max_running_) return;
  ++running_;
  round_ = queue_.begin()->first;
  Decide(queue_.begin(), absl::OkStatus());
}

void Turnstile::Decide(Queue::iterator entry, absl::Status verdict) {
  entry->second->verdict = std::move(verdict);
  entry->second->decided.notify_one();
  queue_.erase(entry);
}

}  // namespace umwelt
