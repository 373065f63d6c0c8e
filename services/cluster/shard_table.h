// The shards that this node runs.
#pragma once

#include <condition_variable>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <thread>
#include <vector>

#include <absl/status/status.h>

#include "actors/stage.h"
#include "services/store/writer.h"

namespace umwelt {

// Loads shards, routes messages between their Places, and loads again any that fails. Safe to call
// from any thread.
class ShardTable final : public Link {
 public:
  // How soon a failed shard is tried again.
  static constexpr Millis kReloadInterval = std::chrono::seconds(1);
  // Each load uses up an epoch. So a shard that keeps failing waits twice as long each time, after
  // this many, until it has once run for the longest wait.
  static constexpr int kPromptReloads = 3;
  static constexpr Millis kLongestReloadWait = std::chrono::minutes(1);
  // How often the store is searched for arrivals whose notice was lost.
  static constexpr Millis kArrivalSweepInterval = std::chrono::seconds(5);

  ShardTable(const World& world, Stage& stage, Writer& writer, Meter& meter);
  ~ShardTable() override;

  // Loads every shard that is due to be, and claims whatever has arrived. It blocks.
  absl::Status Tend();
  // Has a thread go on tending.
  void KeepTending();
  // Ends that, and gives up the running shards to the caller.
  std::vector<std::shared_ptr<Shard>> Close();

  // Gives up on this load of a shard, unless there has been a later one.
  void Discard(Lease lease, const std::string& cause);

  void Send(std::shared_ptr<const v1::PlaceMessage> message) override;

  std::vector<std::shared_ptr<Shard>> Running() const;
  // Null if it is not running.
  std::shared_ptr<Shard> Find(ShardId id) const;
  // Calls `use` now if the shard is running, or else once it is, unless `user` is gone by then.
  void WhenRunning(ShardId id, std::weak_ptr<void> user, std::function<void(Shard&)> use);

  // Zero if it is not running.
  uint32_t EpochOf(ShardId id) const;
  // Why some shard is not running, or OK.
  absl::Status Health() const;

 private:
  struct Waiter {
    std::weak_ptr<void> user;
    std::function<void(Shard&)> use;
  };

  struct Entry {
    std::string region;
    std::shared_ptr<Shard> shard;
    uint32_t epoch = 0;
    std::string problem = "it has yet to be loaded";
    std::vector<Waiter> waiting;
    Time loaded_at;
    Time reload_at;
    int failures_in_a_row = 0;
  };

  void SendToEntity(std::shared_ptr<const v1::PlaceMessage> message);
  bool IsDue(ShardId id) const;
  absl::Status Load(ShardId id);
  void ClaimArrivals(ShardId id);

  const ShardHost host_;
  Stage& stage_;
  Writer& writer_;

  mutable std::mutex mutex_;
  std::map<ShardId, Entry> entries_;
  Time next_sweep_;
  std::condition_variable_any closing_;
  std::jthread tender_;
};

}  // namespace umwelt
