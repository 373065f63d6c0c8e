// Which revision of the world this node runs, and whether it is in the middle of a reload.
#pragma once

#include <atomic>
#include <cstdint>
#include <functional>
#include <mutex>

#include "actors/platform/threads.h"
#include "services/cluster/shards/shard_router.h"

namespace umwelt {

// Nothing was done, and a retry will soon succeed.
absl::Status WorldIsReloading();

// Safe to call from any thread.
class CurrentRevision {
 public:
  CurrentRevision(Revision first, ShardTable& shards, ShardRouter& router, PeerDirectory& peers,
                  Writer& writer, Meter& meter);
  ~CurrentRevision() { meter_.Adjust(Gauge::kWorldRevision, -int64_t{number_}); }

  uint32_t number() const { return number_; }
  // From a suspension or a switch until the shards have been loaded again.
  bool reloading() const { return reloading_; }

  // If `fetch` gives another revision, closes all shards unsaved and ends any suspension. It runs
  // on the writer's thread, so work there always finds the store and the world in agreement.
  absl::Status SwitchTo(const std::function<absl::StatusOr<Revision>(Store&)>& fetch);
  // Ends a suspension. It blocks.
  void Resume();

  // Shards are loaded and unloaded under this lock, which keeps SwitchTo and Resume waiting.
  std::unique_lock<BlockingMutex> Lock() { return std::unique_lock(mutex_); }
  // These need that lock. No shard is loaded during a suspension.
  void Suspend(Instant until);
  bool suspended() const { return !HasPassed(suspended_until_); }
  void FinishReload() { reloading_ = false; }

 private:
  void Install(Revision revision);

  ShardTable& shards_;
  ShardRouter& router_;
  PeerDirectory& peers_;
  Writer& writer_;
  Meter& meter_;
  std::atomic<uint32_t> number_ = 0;
  std::atomic<bool> reloading_ = false;
  BlockingMutex mutex_;
  Instant suspended_until_;
};

}  // namespace umwelt
