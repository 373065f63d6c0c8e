#include "services/store/core/writer.h"

#include <algorithm>
#include <string>

#include <fmt/format.h>

#include "services/logging/log.h"

namespace umwelt {
namespace {

constexpr Millis kMaxLazyDelay{1000};
constexpr Millis kFirstBackoff{10};
// It adds to the pause after a failover of the database.
constexpr Millis kMaxBackoff{500};
// Bounds how long a transaction keeps the next one waiting. A larger write is never split.
constexpr size_t kMaxGroupRows = 2000;

// An empty write counts as one row, so that empty writes are bounded too.
size_t RowsOf(const Write& write) {
  return std::max<size_t>(
      1, write.puts.size() + write.deletes.size() + write.letters.size() + write.handled.size());
}

}  // namespace

Writer::Writer(std::unique_ptr<Store> store, Mode mode, Meter& meter)
    : store_(std::move(store)), mode_(mode), meter_(meter) {
  if (mode == Mode::kThreaded) thread_ = Thread("writer", [this] { RunThread(); });
}

Writer::~Writer() {
  Lock lock(mutex_);
  stopping_ = true;
  lock.unlock();
  work_arrived_.NotifyOne();
  thread_.Join();
  meter_.Adjust(Gauge::kQueuedWrites, -static_cast<int64_t>(last_submitted_ - last_finished_));
}

void Writer::Watch(Watcher watcher) {
  const std::lock_guard guard(watcher_mutex_);
  watcher_ = std::move(watcher);
}

void Writer::Submit(Write write, Committed committed) {
  meter_.Adjust(Gauge::kQueuedWrites, 1);
  Lock lock(mutex_);
  ++last_submitted_;
  queued_rows_ += RowsOf(write);
  const bool urgent = !write.lazy || queued_rows_ >= kMaxGroupRows;
  if (urgent) last_awaited_ = last_submitted_;
  queue_.push_back({std::move(write), std::move(committed), SteadyClock::now() + kMaxLazyDelay});
  // The worker already has a timer for a lazy write's predecessor.
  if (urgent || queue_.size() == 1 || mode_ == Mode::kInline) WakeWorker(lock);
}

void Writer::Post(std::function<void(Store&)> work) {
  Lock lock(mutex_);
  last_awaited_ = last_submitted_;
  jobs_.push_back({.after_write = last_submitted_, .work = std::move(work)});
  WakeWorker(lock);
}

absl::Status Writer::Drain(Millis timeout) {
  const Instant deadline = SteadyClock::now() + timeout;
  Lock lock(mutex_);
  const uint64_t last = last_awaited_ = last_submitted_;
  for (WakeWorker(lock); last_finished_ < last; WakeWorker(lock)) {
    if (SteadyClock::now() >= deadline) {
      return absl::UnavailableError(fmt::format(
          "{} writes are not committed after {} ms: {}", last - last_finished_, timeout.count(),
          failing_ ? std::string(health_.message()) : "the store is slow"));
    }
    const bool caller_retries = mode_ == Mode::kInline && failing_;
    progressed_.Wait(lock, caller_retries ? std::min(deadline, retry_at_) : deadline);
  }
  return absl::OkStatus();
}

absl::Status Writer::Health() const {
  const Lock lock(mutex_);
  return health_;
}

// After an error, the worker retries an empty group until the fault is gone.
absl::Status Writer::Verify() {
  return Call([this](Store& store) {
    absl::Status status = store.Verify();
    if (!failing_) UpdateHealth(status);
    return status;
  });
}

void Writer::RunThread() {
  Lock lock(mutex_);
  while (!stopping_) {
    if (Step(lock, /*ignore_timers=*/false)) continue;
    if (failing_ || !queue_.empty()) {
      const Instant wake_at = failing_ ? retry_at_ : queue_.front().deadline;
      work_arrived_.Wait(lock, wake_at);
    } else {
      work_arrived_.Wait(lock);
    }
  }
}

void Writer::WakeWorker(Lock& lock) {
  if (mode_ == Mode::kThreaded) return work_arrived_.NotifyOne();
  // What a callback submits must not overtake the callbacks that are still to run.
  if (inline_worker_ == std::this_thread::get_id()) return;
  progressed_.Await(lock, [&] { return inline_worker_ == std::thread::id(); });
  inline_worker_ = std::this_thread::get_id();
  // Only the first retry skips its backoff, or this would spin for as long as commits fail.
  for (bool first = true; Step(lock, /*ignore_timers=*/first || !failing_);) first = false;
  inline_worker_ = {};
  progressed_.NotifyAll();
}

bool Writer::Step(Lock& lock, bool ignore_timers) {
  if (failing_) {
    // Retries and jobs take turns, so that neither starves the other.
    const bool may_retry = jobs_.empty() || job_ran_since_retry_;
    if (ignore_timers || (may_retry && retry_at_ <= SteadyClock::now())) {
      job_ran_since_retry_ = false;
      CommitGroup(lock);
      return true;
    }
  }
  if (!jobs_.empty() && (failing_ || jobs_.front().after_write <= last_finished_)) {
    RunJob(lock);
    return true;
  }
  if (failing_ || queue_.empty()) return false;
  const bool awaited = last_awaited_ > last_finished_;
  if (!ignore_timers && !awaited && SteadyClock::now() < queue_.front().deadline) return false;
  FillGroup();
  CommitGroup(lock);
  return true;
}

void Writer::RunJob(Lock& lock) {
  job_ran_since_retry_ = true;
  std::function<void(Store&)> work = std::move(jobs_.front().work);
  jobs_.pop_front();
  lock.unlock();
  // Its captures are also destroyed without the lock.
  std::exchange(work, nullptr)(*store_);
  lock.lock();
}

void Writer::FillGroup() {
  const uint64_t last = jobs_.empty() ? last_submitted_ : jobs_.front().after_write;
  while (last_finished_ + group_.writes.size() < last && group_.rows < kMaxGroupRows) {
    group_.rows += RowsOf(queue_.front().write);
    group_.writes.push_back(std::move(queue_.front().write));
    group_.callbacks.push_back(std::move(queue_.front().committed));
    queue_.pop_front();
  }
}

// A group is retried whatever its error: skipping it would lose writes that others depend on.
void Writer::CommitGroup(Lock& lock) {
  lock.unlock();
  const size_t writes = group_.writes.size();
  absl::StatusOr<std::vector<WriteResult>> results = SendGroupToStore();
  UpdateHealth(results.status());
  if (results.ok()) {
    queued_rows_ -= group_.rows;
    meter_.Adjust(Gauge::kQueuedWrites, -static_cast<int64_t>(writes));
    RunCallbacks(std::exchange(group_, {}), *std::move(results));
  }
  lock.lock();
  if (!failing_) last_finished_ += writes;
  progressed_.NotifyAll();
}

absl::StatusOr<std::vector<WriteResult>> Writer::SendGroupToStore() {
  // An invalid write fences off its token while the store still accepts that epoch. Later writes
  // with the token are emptied rather than removed, to keep the group's numbering.
  for (Write& write : group_.writes) {
    if (IsFencedOff(write.fence)) write = {.fence = write.fence};
  }
  const Instant start = SteadyClock::now();
  absl::StatusOr<std::vector<WriteResult>> results = store_->Commit(group_.writes);
  if (!results.ok()) return results;

  size_t rows = 0;
  for (size_t i = 0; i < results->size(); ++i) {
    const Write& write = group_.writes[i];
    const auto& [status, claimed] = (*results)[i];
    if (status.ok()) rows += write.puts.size() + write.deletes.size() + claimed.size();
  }
  if (rows > 0) {
    meter_.Observe(Timing::kCommit, SteadyClock::now() - start);
    meter_.Count(Counter::kRowsWritten, rows);
  }
  return results;
}

void Writer::RunCallbacks(Group group, std::vector<WriteResult> results) {
  for (size_t i = 0; i < results.size(); ++i) {
    const FencingToken fence = group.writes[i].fence;
    if (IsFencedOff(fence)) continue;
    if (!results[i].status.ok()) {
      FenceOff(fence, results[i].status);
    } else if (group.callbacks[i]) {
      group.callbacks[i](std::move(results[i].claimed));
    }
  }
}

bool Writer::IsFencedOff(FencingToken fence) const {
  return fenced_off_.contains({fence.shard, fence.epoch});
}

void Writer::FenceOff(FencingToken fence, const absl::Status& why) {
  fenced_off_.emplace(fence.shard, fence.epoch);
  log::Error(
      "lease lost",
      {{"shard", Raw(fence.shard)}, {"epoch", fence.epoch}, {"cause", std::string(why.message())}});
  const std::lock_guard guard(watcher_mutex_);
  if (const auto callback = watcher_.fenced_off) callback(fence, why);
}

void Writer::UpdateHealth(const absl::Status& status) {
  if (status.ok() && !failing_) return;
  if (!status.ok()) meter_.Count(Counter::kCommitRetries, 1);
  const bool failed_again = failing_ && !status.ok();
  {
    const Lock lock(mutex_);
    backoff_ = failed_again ? std::min(2 * backoff_, kMaxBackoff) : kFirstBackoff;
    retry_at_ = SteadyClock::now() + backoff_;
    health_ = status;
    failing_ = !status.ok();
  }
  if (failed_again) return;
  if (status.ok()) {
    log::Info("commits work again");
  } else {
    log::Error("commits are failing", {{"cause", std::string(status.message())}});
  }
  const std::lock_guard guard(watcher_mutex_);
  if (const auto callback = watcher_.health_changed) callback(status);
}

}  // namespace umwelt
