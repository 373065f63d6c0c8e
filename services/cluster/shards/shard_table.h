// The shards that this node runs, and the way to the rest.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <set>
#include <utility>
#include <vector>

#include <absl/status/statusor.h>

#include "actors/actor_runtime.h"
#include "services/cluster/peers/peer_directory.h"
#include "services/cluster/shards/dialog_feed.h"
#include "services/cluster/shards/lease_gate.h"
#include "services/store/core/writer.h"

namespace umwelt {

// Nothing was done, and asking again soon will do.
absl::Status WorldIsReloading();

// Loads the shards that the node holds, loads again any that fails, and routes messages to Places.
// Safe to call from any thread. Hold, Tend, Unload, Rest and Adopt take turns.
class ShardTable final : public MessageRouter {
 public:
  // How soon a failed shard is tried again.
  static constexpr Millis kReloadInterval = std::chrono::seconds(1);
  // Each load uses up an epoch. So a shard that keeps failing waits twice as long each time, after
  // this many, until it has once run for the longest wait.
  static constexpr int kPromptReloads = 3;
  static constexpr Millis kLongestReloadWait = std::chrono::minutes(1);
  // How often the store is searched for arrivals whose notice was lost.
  static constexpr Millis kArrivalSweepInterval = std::chrono::seconds(5);

  struct Load {
    FencingToken fence;
    std::shared_ptr<Permit> permit;
  };

  ShardTable(Revision revision, ActorRuntime& runtime, Writer& writer, PeerDirectory& peers,
             Meter& meter);
  ~ShardTable() override;

  // Of the revision that this node runs now. Keep neither for long.
  std::shared_ptr<const World> world() const;
  uint32_t revision() const;

  // These, and no others, are this node's to run until `expiry` at least.
  void Hold(const std::set<ShardId>& shards, Expiry expiry);
  // Loads every held shard that is due to be, and claims whatever has arrived. It blocks.
  absl::Status Tend();
  // Pauses these shards, writes all their state, and holds them no more. It blocks. If it returns
  // false some soft state is unsaved, as after a crash.
  bool Unload(const std::set<ShardId>& shards, Millis timeout);
  // Unloads every shard, and loads none for `term` or until Adopt. The rest is as for Unload.
  bool Rest(Millis timeout, Millis term);
  void EndRest();
  // From Rest until the shards have been loaded again.
  bool reloading() const;
  // Runs the revision that `fetch` gives from now on. If it is another, shards that are still
  // running end unsaved, and none is held. The change is made on the writer's thread, so work there
  // always finds the store and world() agreed. It blocks.
  absl::Status Adopt(const std::function<absl::StatusOr<Revision>(Store&)>& fetch);
  // Gives up on this load of a shard, unless there has been a later one.
  void Discard(FencingToken fence, const std::string& cause);
  // Ends every shard without writing anything more.
  void Close();

  // Those that are running, or being unloaded.
  std::vector<Load> Loads() const;
  // The node's own lease. Until this is first called, it has no end.
  void Renew(Expiry expiry);
  Expiry expiry() const;
  bool lapsed() const { return HasPassed(expiry()); }

  // To a Place on any node.
  void Send(std::shared_ptr<const v1::PlaceMessage> message) override;
  // To a Place on this node, or to all of them. Returns false if it is not here.
  bool Deliver(const std::shared_ptr<const v1::PlaceMessage>& message);
  // From another node, which runs that revision.
  void Receive(const std::shared_ptr<const v1::PlaceMessage>& message, uint32_t revision);
  // As Shard::Attach, on any node.
  void Attach(ShardId id, EntityId place, EntityId character, AttachParams params);

  // A linked node runs this load.
  void RunsElsewhere(FencingToken fence);
  // Calls `then` now if the shard runs here or on a linked node, or else once it does, unless
  // `user` is gone by then.
  void WhenReachable(ShardId id, std::weak_ptr<void> user, std::function<void()> then);
  std::vector<ShardId> Unreachable() const;
  // Why some shard cannot be reached, or OK.
  absl::Status ReachOfAll(const World& world) const;

  std::vector<std::shared_ptr<Shard>> Running() const;
  // Null if it is not running here.
  std::shared_ptr<Shard> Find(ShardId id) const;
  // The shard of a Place, and its load here. kNone and null for what there is not.
  std::pair<ShardId, std::shared_ptr<Shard>> FindByPlace(EntityId place) const;
  // For an errand: the shard, running `world`, or why it cannot answer on this node.
  absl::StatusOr<std::shared_ptr<Shard>> Require(ShardId id, const World& world) const;
  // Zero if it is not running here.
  uint32_t EpochOf(ShardId id) const;
  // Why a shard that this node holds is not running, or OK.
  absl::Status Health() const;

  DialogFeed& dialog() { return dialog_; }

 private:
  struct Waiter {
    std::weak_ptr<void> user;
    std::function<void()> then;
  };

  struct Entry {
    // A shard that is being unloaded is still there, but no longer held.
    bool running() const { return held && shard != nullptr; }

    std::string region;
    bool held = false;
    std::shared_ptr<Shard> shard;
    Load load;
    // Why it has failed, if it has.
    std::string problem;
    Time loaded_at;
    Time reload_at;
    int failures_in_a_row = 0;
  };

  void SendToEntity(std::shared_ptr<const v1::PlaceMessage> message);
  void Install(Revision revision);
  // In turn.
  bool UnloadNow(const std::set<ShardId>& shards, Millis timeout);
  bool IsDue(ShardId id) const;
  absl::Status Open(ShardId id);
  // Under the lock. The caller lets the shard end outside it.
  std::shared_ptr<Shard> Drop(Entry& entry);
  void Wake(ShardId id);
  void ClaimArrivals(ShardId id);
  static std::string WhyAbsent(const Entry& entry);

  ActorRuntime& runtime_;
  Writer& writer_;
  PeerDirectory& peers_;
  Meter& meter_;
  DialogFeed dialog_;

  mutable std::mutex mutex_;
  // Whoever has the turn may read these two and list the entries without the lock.
  std::shared_ptr<const World> world_;
  uint32_t revision_ = 0;
  std::map<ShardId, Entry> entries_;
  // A session may wait for a shard of a revision that this node has yet to adopt.
  std::map<ShardId, std::vector<Waiter>> waiting_;
  Expiry expiry_ = kNoExpiry;
  bool reloading_ = false;

  std::mutex turn_;
  Expiry resting_until_;
  Expiry held_until_ = kNoExpiry;
  Time next_sweep_;
};

}  // namespace umwelt
