// A node's one way into its store.
#pragma once

#include <atomic>
#include <chrono>
#include <cstdint>
#include <deque>
#include <filesystem>
#include <functional>
#include <future>
#include <memory>
#include <mutex>
#include <set>
#include <thread>
#include <type_traits>
#include <utility>
#include <vector>

#include "actors/journal.h"
#include "actors/meter.h"
#include "actors/platform/future.h"
#include "services/store/core/store.h"

namespace umwelt {

// Commits writes in order, in groups that share a transaction, and runs other jobs on the store
// between them. Safe to call from any thread.
class Writer final : public Journal {
 public:
  enum class Mode {
    kThreaded,
    // For simulations: everything is done before the call returns. What a callback submits is done
    // after that callback, and a failed commit is retried by the next call.
    kInline,
  };

  // Beyond this many rows waiting to be committed, the writer is backlogged.
  static constexpr size_t kBacklogRows = 20'000;

  // These callbacks run on the writer's thread, and must not wait for the writer.
  struct Watcher {
    // A write with this token can never be made. Called once for each token.
    std::function<void(FencingToken, const absl::Status&)> fenced_off;
    // Commits have begun to fail with this error or, if it is OK, work again.
    std::function<void(const absl::Status&)> health_changed;
  };

  Writer(std::unique_ptr<Store> store, Mode mode, Meter& meter);
  // Abandons whatever is still queued. Drain first.
  ~Writer() override;

  // Replaces the watcher. The old one is not called after this returns.
  void Watch(Watcher watcher);

  void Submit(Write write, Committed committed) override;
  bool Backlogged() const override { return failing_ || queued_rows_ > kBacklogRows; }

  // Runs `work` after every write submitted so far. While commits are failing `work` runs at once
  // instead, so that reads still answer, and its own writes fail and say why.
  void Post(std::function<void(Store&)> work);

  // Posts `work`, and waits for what it returns.
  template <typename Work, typename Result = std::invoke_result_t<Work, Store&>>
  Result Call(Work work) {
    auto task = std::make_shared<std::packaged_task<Result(Store&)>>(std::move(work));
    std::future<Result> result = task->get_future();
    Future<>::Of([&](const auto& done) {
      Post([task, done](Store& store) {
        (*task)(store);
        done();
      });
    }).Wait();
    return result.get();
  }

  // Waits until every write submitted so far is committed or fenced off. A timeout gives its cause.
  absl::Status Drain(Millis timeout);

  // The error that commits are failing with, or OK.
  absl::Status Health() const;

  // Calls Store::Verify, and treats an error as a failed commit.
  absl::Status Verify();

  // These two run on the caller's thread.
  std::shared_ptr<CommitHistory> history() const { return store_->history(); }
  absl::Status Backup(const std::filesystem::path& file) { return store_->Backup(file); }

 private:
  using Lock = std::unique_lock<std::mutex>;

  struct QueuedWrite {
    Write write;
    Committed committed;
    // When to commit it even if nobody waits.
    Instant deadline;
  };

  struct Job {
    uint64_t after_write;
    std::function<void(Store&)> work;
  };

  // The writes of one transaction, kept until it is committed.
  struct Group {
    std::vector<Write> writes;
    std::vector<Committed> callbacks;
    size_t rows = 0;
  };

  void RunThread();
  void WakeWorker(Lock& lock);
  // Does the next thing that is due, and returns whether there was any.
  bool Step(Lock& lock, bool ignore_timers);
  void RunJob(Lock& lock);
  void FillGroup();
  void CommitGroup(Lock& lock);
  absl::StatusOr<std::vector<WriteResult>> SendGroupToStore();
  void RunCallbacks(Group group, std::vector<WriteResult> results);
  bool IsFencedOff(FencingToken fence) const;
  void FenceOff(FencingToken fence, const absl::Status& why);
  void UpdateHealth(const absl::Status& status);

  const std::unique_ptr<Store> store_;
  const Mode mode_;
  Meter& meter_;

  mutable std::mutex mutex_;
  CondVar work_arrived_;
  CondVar progressed_;
  std::deque<QueuedWrite> queue_;
  std::deque<Job> jobs_;
  // Writes are numbered from 1 as they are submitted.
  uint64_t last_submitted_ = 0;
  uint64_t last_awaited_ = 0;
  uint64_t last_finished_ = 0;
  absl::Status health_;
  Millis backoff_{};
  Instant retry_at_;
  std::thread::id inline_worker_;
  bool stopping_ = false;

  // Also read without the lock.
  std::atomic<size_t> queued_rows_ = 0;
  std::atomic<bool> failing_ = false;

  // Only for the worker: the writer's thread, or in kInline mode one caller at a time.
  Group group_;
  std::set<std::pair<ShardId, uint32_t>> fenced_off_;
  bool job_ran_since_retry_ = false;

  // Held during a call to the watcher. Recursive, since that call may replace the watcher.
  std::recursive_mutex watcher_mutex_;
  Watcher watcher_;

  Thread thread_;
};

}  // namespace umwelt
