#include "services/store/core/writer.h"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <condition_variable>
#include <deque>
#include <mutex>
#include <set>
#include <thread>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "services/logging/log.h"

namespace umwelt {
namespace {

constexpr Millis kLazyTimeout{1000};
constexpr Millis kFirstRetry{10};
constexpr Millis kLongestRetry{1000};
// Bounds how long a transaction keeps the next one waiting. A larger write is never split.
constexpr size_t kMaxGroupRows = 2000;

// A write with no rows counts as one, so that they too are bounded.
size_t RowsOf(const Write& write) {
  return std::max<size_t>(1, write.puts.size() + write.deletes.size());
}

}  // namespace

// Writes are numbered from 1 as they are submitted. One thread at a time, the worker, takes steps:
// the writer's own, or in kInline mode the caller's. It holds the lock only between steps.
class Writer::Impl {
 public:
  Impl(std::unique_ptr<Store> store, Mode mode, Meter& meter)
      : store_(std::move(store)), mode_(mode), meter_(meter) {
    if (mode == Mode::kThreaded) thread_ = std::thread([this] { Work(); });
  }

  void Stop() {
    Lock lock(mutex_);
    stopping_ = true;
    lock.unlock();
    work_arrived_.notify_one();
    if (thread_.joinable()) thread_.join();
    meter_.Adjust(Gauge::kQueuedWrites, -static_cast<int64_t>(submitted_ - finished_));
  }

  void Watch(Watcher watcher) {
    const std::lock_guard guard(watcher_mutex_);
    watcher_ = std::move(watcher);
  }

  void Submit(Write write, Committed committed) {
    meter_.Adjust(Gauge::kQueuedWrites, 1);
    Lock lock(mutex_);
    ++submitted_;
    queued_rows_ += RowsOf(write);
    if (!write.lazy || queued_rows_ >= kMaxGroupRows) awaited_ = submitted_;
    const bool news = awaited_ == submitted_ || queue_.empty();
    queue_.push_back({std::move(write), std::move(committed), Clock::now() + kLazyTimeout});
    if (news || mode_ == Mode::kInline) Nudge(lock);
  }

  bool Backlogged() const { return failing_ || queued_rows_ > kBacklogRows; }

  void Post(std::function<void(Store&)> work) {
    Lock lock(mutex_);
    awaited_ = submitted_;
    posts_.push_back({.after = submitted_, .work = std::move(work)});
    Nudge(lock);
  }

  absl::Status Drain(Millis timeout) {
    const Clock::time_point deadline = Clock::now() + timeout;
    Lock lock(mutex_);
    const uint64_t last = awaited_ = submitted_;
    for (Nudge(lock); finished_ < last; Nudge(lock)) {
      if (Clock::now() >= deadline) {
        return absl::UnavailableError(fmt::format(
            "{} writes are not committed after {} ms: {}", last - finished_, timeout.count(),
            failing_ ? std::string(health_.message()) : "the store is slow"));
      }
      const bool own_retry = mode_ == Mode::kInline && failing_;
      progressed_.wait_until(lock, own_retry ? std::min(deadline, retry_at_) : deadline);
    }
    return absl::OkStatus();
  }

  absl::Status Health() const {
    const Lock lock(mutex_);
    return health_;
  }

  // By the worker. A commit of no writes is then tried until the fault is gone.
  absl::Status Verify() {
    absl::Status status = store_->Verify();
    if (!failing_) NoteHealth(status);
    return status;
  }

  std::shared_ptr<History> history() const { return store_->history(); }
  absl::Status Backup(const std::filesystem::path& file) { return store_->Backup(file); }

 private:
  using Clock = std::chrono::steady_clock;
  using Lock = std::unique_lock<std::mutex>;

  struct Queued {
    Write write;
    Committed committed;
    Clock::time_point due;
  };

  struct Posted {
    // The number of the last write before it.
    uint64_t after;
    std::function<void(Store&)> work;
  };

  // The writes of one transaction. They stay here until it has been committed.
  struct Group {
    std::vector<Write> writes;
    std::vector<Committed> callbacks;
    size_t rows = 0;
  };

  void Work() {
    Lock lock(mutex_);
    while (!stopping_) {
      if (Step(lock, /*hurry=*/false)) continue;
      if (failing_ || !queue_.empty()) {
        work_arrived_.wait_until(lock,
                                 failing_ ? retry_at_ : Clock::time_point(queue_.front().due));
      } else {
        work_arrived_.wait(lock);
      }
    }
  }

  // Has the worker look at the queues.
  void Nudge(Lock& lock) {
    if (mode_ == Mode::kThreaded) {
      work_arrived_.notify_one();
      return;
    }
    // A callback's own writes wait until it has returned, or they would overtake its successors'.
    if (inline_worker_ == std::this_thread::get_id()) return;
    progressed_.wait(lock, [&] { return inline_worker_ == std::thread::id(); });
    inline_worker_ = std::this_thread::get_id();
    for (bool first = true; Step(lock, /*hurry=*/first || !failing_);) first = false;
    inline_worker_ = {};
    progressed_.notify_all();
  }

  // Does the next thing that is due, if any. In a hurry, no commit waits for its time.
  bool Step(Lock& lock, bool hurry) {
    // While commits fail, retries and posts take turns, so that neither starves the other.
    const bool post_due = !posts_.empty() && (failing_ || posts_.front().after <= finished_);
    if (failing_ && (hurry || (retry_at_ <= Clock::now() && (!post_due || posted_since_retry_)))) {
      posted_since_retry_ = false;
      CommitGroup(lock);
    } else if (post_due) {
      posted_since_retry_ = true;
      RunPost(lock);
    } else if (!failing_ && !queue_.empty() &&
               (hurry || awaited_ > finished_ || queue_.front().due <= Clock::now())) {
      FillGroup();
      CommitGroup(lock);
    } else {
      return false;
    }
    return true;
  }

  void RunPost(Lock& lock) {
    std::function<void(Store&)> work = std::move(posts_.front().work);
    posts_.pop_front();
    lock.unlock();
    std::exchange(work, nullptr)(*store_);
    lock.lock();
  }

  void FillGroup() {
    const uint64_t last = posts_.empty() ? submitted_ : posts_.front().after;
    while (finished_ + group_.writes.size() < last && group_.rows < kMaxGroupRows) {
      group_.rows += RowsOf(queue_.front().write);
      group_.writes.push_back(std::move(queue_.front().write));
      group_.callbacks.push_back(std::move(queue_.front().committed));
      queue_.pop_front();
    }
  }

  void CommitGroup(Lock& lock) {
    lock.unlock();
    const size_t writes = group_.writes.size();
    absl::StatusOr<std::vector<WriteResult>> results = CommitUnlessLost();
    NoteHealth(results.status());
    if (results.ok()) {
      queued_rows_ -= group_.rows;
      meter_.Adjust(Gauge::kQueuedWrites, -static_cast<int64_t>(writes));
      Answer(std::exchange(group_, {}), *std::move(results));
    }
    lock.lock();
    if (!failing_) finished_ += writes;
    progressed_.notify_all();
  }

  absl::StatusOr<std::vector<WriteResult>> CommitUnlessLost() {
    // A lease may be lost to a write that could not be made, while its epoch is still current. What
    // follows under it is emptied, which keeps the group's numbering.
    for (Write& write : group_.writes) {
      if (Lost(write.fence)) write = {.fence = write.fence};
    }
    const Clock::time_point start = Clock::now();
    absl::StatusOr<std::vector<WriteResult>> results = store_->Commit(group_.writes);
    if (!results.ok()) return results;

    size_t written = 0;
    for (size_t i = 0; i < results->size(); ++i) {
      const Write& write = group_.writes[i];
      const WriteResult& result = (*results)[i];
      if (result.status.ok())
        written += write.puts.size() + write.deletes.size() + result.claimed.size();
    }
    if (written > 0) {
      meter_.Observe(Timing::kCommit, Clock::now() - start);
      meter_.Count(Counter::kRowsWritten, written);
    }
    return results;
  }

  void Answer(Group group, std::vector<WriteResult> results) {
    for (size_t i = 0; i < results.size(); ++i) {
      const FencingToken fence = group.writes[i].fence;
      if (Lost(fence)) continue;
      if (!results[i].status.ok()) {
        Lose(fence, results[i].status);
      } else if (group.callbacks[i]) {
        group.callbacks[i](std::move(results[i].claimed));
      }
    }
  }

  bool Lost(FencingToken fence) const { return lost_.contains({fence.shard, fence.epoch}); }

  void Lose(FencingToken fence, const absl::Status& why) {
    lost_.emplace(fence.shard, fence.epoch);
    log::Error("lease lost", {{"shard", Raw(fence.shard)},
                              {"epoch", fence.epoch},
                              {"cause", std::string(why.message())}});
    const std::lock_guard guard(watcher_mutex_);
    if (const auto tell = watcher_.lease_lost) tell(fence, why);
  }

  // Any error of a whole group is retried: skipping it would lose writes that others depend on.
  void NoteHealth(const absl::Status& status) {
    if (status.ok() && !failing_) return;
    if (!status.ok()) meter_.Count(Counter::kCommitRetries, 1);
    const bool changed = status.ok() || !failing_;
    {
      const Lock lock(mutex_);
      backoff_ = changed ? kFirstRetry : std::min(2 * backoff_, kLongestRetry);
      retry_at_ = Clock::now() + backoff_;
      health_ = status;
      failing_ = !status.ok();
    }
    if (!changed) return;
    if (status.ok()) {
      log::Info("commits work again");
    } else {
      log::Error("commits are failing", {{"cause", std::string(status.message())}});
    }
    const std::lock_guard guard(watcher_mutex_);
    if (const auto tell = watcher_.health_changed) tell(status);
  }

  const std::unique_ptr<Store> store_;
  const Mode mode_;
  Meter& meter_;

  mutable std::mutex mutex_;
  std::condition_variable work_arrived_;
  std::condition_variable progressed_;
  std::deque<Queued> queue_;
  std::deque<Posted> posts_;
  uint64_t submitted_ = 0;
  // Somebody waits for the writes up to this one.
  uint64_t awaited_ = 0;
  uint64_t finished_ = 0;
  absl::Status health_;
  Millis backoff_ = kFirstRetry;
  Clock::time_point retry_at_;
  std::thread::id inline_worker_;
  bool stopping_ = false;

  // Backlogged reads these without the lock.
  std::atomic<size_t> queued_rows_ = 0;
  std::atomic<bool> failing_ = false;

  // The worker's own.
  Group group_;
  std::set<std::pair<ShardId, uint32_t>> lost_;
  bool posted_since_retry_ = false;

  // Held while the watcher is called, which may replace itself.
  std::recursive_mutex watcher_mutex_;
  Watcher watcher_;

  std::thread thread_;
};

Writer::Writer(std::unique_ptr<Store> store, Mode mode, Meter& meter)
    : impl_(std::make_unique<Impl>(std::move(store), mode, meter)) {}

// A callback that is running may still submit, so the worker stops while `impl_` is whole.
Writer::~Writer() { impl_->Stop(); }

void Writer::Watch(Watcher watcher) { impl_->Watch(std::move(watcher)); }

void Writer::Submit(Write write, Committed committed) {
  impl_->Submit(std::move(write), std::move(committed));
}

bool Writer::Backlogged() const { return impl_->Backlogged(); }
void Writer::Post(std::function<void(Store&)> work) { impl_->Post(std::move(work)); }
absl::Status Writer::Drain(Millis timeout) { return impl_->Drain(timeout); }
absl::Status Writer::Health() const { return impl_->Health(); }
absl::Status Writer::Verify() {
  return Call([this](Store&) { return impl_->Verify(); });
}
std::shared_ptr<History> Writer::history() const { return impl_->history(); }
absl::Status Writer::Backup(const std::filesystem::path& file) { return impl_->Backup(file); }

}  // namespace umwelt
