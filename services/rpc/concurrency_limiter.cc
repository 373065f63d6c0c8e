#include "services/rpc/concurrency_limiter.h"

#include <algorithm>
#include <iterator>
#include <utility>
#include <vector>

#include <boost/asio/post.hpp>

#include "services/net/throttle.h"

namespace umwelt {
namespace {

// Bounds on the retry delay that a rejected caller is given.
constexpr SteadyClock::duration kShortestBusyDelay = std::chrono::seconds(1);
constexpr SteadyClock::duration kLongestBusyDelay = std::chrono::seconds(10);
// How many of the latest times the average mostly reflects.
constexpr int kWorkTimeSmoothing = 8;

absl::Status LimiterClosed() { return absl::UnavailableError("the node is stopping"); }

}  // namespace

void ConcurrencyLimiter::Post(const std::string& origin, Task task, Deadline deadline) {
  std::unique_lock lock(mutex_);
  if (closed_) {
    lock.unlock();
    task(LimiterClosed());
    return;
  }
  const auto latest = std::find_if(queue_.rbegin(), queue_.rend(), [&](const auto& entry) {
    return entry.second.origin == origin;
  });
  queue_.emplace((latest == queue_.rend() ? round_ : latest->first) + 1,
                 Waiter{origin, std::move(task), deadline});
  StartNext();
  if (queue_.size() <= max_waiting_) return;

  const auto last = queue_.extract(std::prev(queue_.end()));
  const absl::Status busy = Busy();
  lock.unlock();
  last.mapped().task(busy);
}

void ConcurrencyLimiter::Close() {
  std::unique_lock lock(mutex_);
  closed_ = true;
  const Queue waiting = std::exchange(queue_, {});
  lock.unlock();
  for (const auto& [round, waiter] : waiting) waiter.task(LimiterClosed());
}

void ConcurrencyLimiter::Run(const Task& task) {
  const Instant began = SteadyClock::now();
  task(absl::OkStatus());
  std::unique_lock lock(mutex_);
  work_time_ += (SteadyClock::now() - began - work_time_) / kWorkTimeSmoothing;
  --running_;
  StartNext();

  std::vector<Task> late;
  const Deadline now = std::chrono::system_clock::now();
  std::erase_if(queue_, [&](const auto& entry) {
    if (entry.second.deadline > now) return false;
    late.push_back(entry.second.task);
    return true;
  });
  const absl::Status busy = Busy();
  lock.unlock();
  for (const Task& each : late) each(busy);
}

absl::Status ConcurrencyLimiter::Busy() const {
  const auto turns = static_cast<int>(max_waiting_ / std::max<size_t>(max_running_, 1));
  return TryAgainIn(std::clamp(turns * work_time_, kShortestBusyDelay, kLongestBusyDelay),
                    "the node is busy");
}

void ConcurrencyLimiter::StartNext() {
  if (queue_.empty() || running_ >= max_running_) return;
  ++running_;
  auto next = queue_.extract(queue_.begin());
  round_ = next.key();
  boost::asio::post(workers_, [this, task = std::move(next.mapped().task)] { Run(task); });
}

}  // namespace umwelt
