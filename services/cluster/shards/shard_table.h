// Which of the world's shards are assigned to this node, and which of those are running.
#pragma once

#include <atomic>
#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include <absl/status/statusor.h>

#include "actors/actor_runtime.h"
#include "actors/platform/clock.h"
#include "services/cluster/peers/peer_directory.h"
#include "services/cluster/shards/lease_gate.h"

namespace umwelt {

// A shard's actors under one epoch: from being loaded until being unloaded or discarded.
struct ShardInstance {
  FencingToken fence;
  std::shared_ptr<LeaseGate> gate;
  // Weak, so that a copy does not keep a discarded shard's actors alive.
  std::weak_ptr<Shard> shard;
};

// It tells the peers whenever a shard starts or stops. Safe to call from any thread; never blocks.
class ShardTable {
 public:
  // How soon a failed shard is loaded again.
  static constexpr Millis kRetryInterval = std::chrono::seconds(1);
  // Each retry uses up an epoch. So after this many failures in a row the delay doubles each time,
  // until the shard has once run for the longest delay.
  static constexpr int kPromptRetries = 3;
  static constexpr Millis kMaxRetryDelay = std::chrono::minutes(1);

  ShardTable(const ActorRuntime& clock, PeerDirectory& peers, Meter& meter)
      : clock_(clock), peers_(peers), meter_(meter) {}
  ~ShardTable() { Close(All()); }

  // Closes all shards, and lists those of `world` instead, with none assigned.
  void Reset(std::shared_ptr<const World> world);
  // These shards are this node's until `deadline` at least. Any other is discarded.
  void Assign(const std::set<ShardId>& shards, Instant deadline);
  void Add(const ShardInstance& instance);
  void NoteLoadError(ShardId id, const absl::Status& error);
  // Takes these shards out of service, but keeps their actors until Close.
  std::vector<ShardInstance> Unassign(const std::set<ShardId>& shards);
  // Unassigns these shards, and ends their actors without writing anything more.
  void Close(const std::set<ShardId>& shards);
  // Ends a failed instance, unless a later one has replaced it, and schedules a retry.
  void Discard(FencingToken fence, const std::string& cause);

  // Of the current revision. Do not keep it for long.
  std::shared_ptr<const World> world() const;
  std::set<ShardId> All() const;
  std::string RegionOf(ShardId id) const;
  Instant assigned_until() const { return assigned_until_; }
  // Whether the shard is assigned, is not running, and has waited out any retry delay.
  bool NeedsLoading(ShardId id) const;
  // Includes those that are being unloaded.
  std::map<ShardId, ShardInstance> Instances() const;
  std::vector<std::shared_ptr<Shard>> Running() const;
  // Null or zero if the shard is not running here.
  std::shared_ptr<Shard> Find(ShardId id) const;
  uint32_t EpochOf(ShardId id) const;
  // As Find, with the shard's id, which is kNone if there is no such Place.
  std::pair<ShardId, std::shared_ptr<Shard>> FindByPlace(EntityId place) const;
  // As Find, for an admin call. See ShardIsAbsent.
  absl::StatusOr<std::shared_ptr<Shard>> Require(ShardId id) const;
  // Why an assigned shard has failed, or OK.
  absl::Status Health() const;

 private:
  struct Entry {
    bool running() const { return assigned && shard != nullptr; }
    std::string WhyAbsent() const;

    std::string region;
    bool assigned = false;
    std::shared_ptr<Shard> shard;
    ShardInstance instance;
    // Empty unless it has failed.
    std::string problem;
    Time loaded_at;
    Time retry_at;
    int failures_in_a_row = 0;
  };

  // Both need the lock. Drop's caller destroys the shard after releasing that.
  const Entry& EntryOf(ShardId id) const;
  std::shared_ptr<Shard> Drop(Entry& entry);

  const ActorRuntime& clock_;
  PeerDirectory& peers_;
  Meter& meter_;
  std::atomic<Instant> assigned_until_{};

  mutable std::mutex mutex_;
  std::shared_ptr<const World> world_;
  std::map<ShardId, Entry> entries_;
};

}  // namespace umwelt
