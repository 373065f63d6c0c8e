// Starts this node's shards from the store, and saves and stops them.
#pragma once

#include <set>

#include "actors/platform/clock.h"
#include "services/cluster/channels/channel_hub.h"
#include "services/cluster/shards/current_revision.h"
#include "services/cluster/shards/dialog_feed.h"

namespace umwelt {

// Safe to call from any thread. Its calls block, and run one at a time.
class ShardLoader {
 public:
  // How often the store is searched for arrivals whose notice was lost.
  static constexpr Millis kArrivalSweepInterval = std::chrono::seconds(5);

  ShardLoader(ShardTable& shards, ShardRouter& router, CurrentRevision& revision,
              const NodeLease& lease, ActorRuntime& runtime, Writer& writer, DialogFeed& dialog,
              ChannelHub& channels, Meter& meter)
      : shards_(shards),
        router_(router),
        revision_(revision),
        lease_(lease),
        runtime_(runtime),
        writer_(writer),
        dialog_(dialog),
        channels_(channels),
        meter_(meter) {}

  // Runs these shards and no others, as far as LoadAssigned can. See ShardTable::Assign.
  absl::Status Assign(const std::set<ShardId>& shards, Instant deadline);
  // Loads the assigned shards that are not running, and has all claim their arrivals.
  absl::Status LoadAssigned();
  // Pauses these shards, writes all their state, and unassigns them. If it returns false, some soft
  // state is unsaved, as after a crash.
  bool Unload(const std::set<ShardId>& shards, Millis timeout);
  // Unloads all shards, and suspends loading for `suspension` from then on.
  bool UnloadForReload(Millis timeout, Millis suspension);

 private:
  // These need the revision's lock.
  absl::Status Load(ShardId id);
  bool SaveAndClose(const std::set<ShardId>& shards, Millis timeout);
  void AnnounceArrivals(ShardId id);

  ShardTable& shards_;
  ShardRouter& router_;
  CurrentRevision& revision_;
  const NodeLease& lease_;
  ActorRuntime& runtime_;
  Writer& writer_;
  DialogFeed& dialog_;
  ChannelHub& channels_;
  Meter& meter_;
  Time next_sweep_;
};

}  // namespace umwelt
