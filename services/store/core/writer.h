// A node's one way into its store.
#pragma once

#include <functional>
#include <future>
#include <memory>
#include <type_traits>

#include "actors/journal.h"
#include "actors/meter.h"
#include "services/store/core/store.h"

namespace umwelt {

// Commits writes in order and in groups, and runs other work on the store between them. Safe to
// call from any thread.
class Writer final : public Journal {
 public:
  enum class Mode {
    kThreaded,
    // Everything is done before the call returns, for simulations. What a callback submits follows
    // once it has returned, and a commit that fails is tried again by the next call.
    kInline,
  };

  // Beyond this many rows waiting to be committed, the writer is backlogged.
  static constexpr size_t kBacklogRows = 20'000;

  // Called on the writer's thread, and must not block on it.
  struct Watcher {
    // A write under this lease can never be made. Comes once for each lease.
    std::function<void(FencingToken, const absl::Status&)> lease_lost;
    // Commits have begun to fail with this error, or, if it is OK, they work again.
    std::function<void(const absl::Status&)> health_changed;
  };

  Writer(std::unique_ptr<Store> store, Mode mode, Meter& meter);
  // Abandons whatever is still queued. Drain first.
  ~Writer() override;

  // Replaces the watcher. The old one is not called once this has returned.
  void Watch(Watcher watcher);

  void Submit(Write write, Committed committed) override;
  bool Backlogged() const override;

  // Runs `work` after every write submitted so far. While commits are failing it runs at once
  // instead, so that reads still answer, and writes of its own fail and say why.
  void Post(std::function<void(Store&)> work);

  // Posts `work`, and waits for what it returns.
  template <typename Work>
  std::invoke_result_t<Work, Store&> Call(Work work) {
    std::packaged_task<std::invoke_result_t<Work, Store&>(Store&)> task(std::move(work));
    auto answer = task.get_future();
    auto shared = std::make_shared<decltype(task)>(std::move(task));
    Post([shared](Store& store) { (*shared)(store); });
    return answer.get();
  }

  // Waits until every write submitted so far is committed, or dropped with its lease. If `patience`
  // runs out, says why.
  absl::Status Drain(Millis timeout);

  // The error that commits are failing with, or OK.
  absl::Status Health() const;

  // Makes Store::Verify's check now, and has Health tell of a fault as if a commit had met it.
  absl::Status Verify();
  std::shared_ptr<History> history() const;

  // See Store::Backup. It runs on the caller's thread.
  absl::Status Backup(const std::filesystem::path& file);

 private:
  class Impl;
  std::unique_ptr<Impl> impl_;
};

}  // namespace umwelt
