// Loads the shards that this node owns, and makes this node's moves of the placement plan.
#pragma once

#include <map>
#include <mutex>
#include <optional>

#include "actors/platform/clock.h"
#include "services/cluster/member/membership_store.h"
#include "services/cluster/member/peer_health.h"
#include "services/cluster/mesh/mesh.h"
#include "services/cluster/node.h"

namespace umwelt::cluster {

// Any node may place a shard that has no owner, but only its owner may move one. Safe to call from
// any thread.
class ShardBalancer {
 public:
  enum class Progress {
    kNone,
    // A shard that this node has handed over is not running yet.
    kWaiting,
    // The placement has changed, so another round is due at once.
    kMade,
  };

  ShardBalancer(MembershipStore& store, Node& node, peer::Mesh& mesh, NodeId self, Meter& meter);

  // Reads the cluster's tables, switches to any new revision, loads this node's shards, and makes
  // at most one move. It blocks.
  Progress Round();
  // Why this node can never run a shard again, or OK.
  absl::Status FatalError() const;
  // Has the other nodes run a round now.
  void NotifyOthers();

  // As of the last round that could read the tables.
  ClusterView view() const;
  PeerHealth peer_health() const;
  placement::ClusterState StateOf(const ClusterView& view) const;
  // Where a shard is running, as far as this node can reach it.
  NodeId NodeRunning(ShardId shard) const;

 private:
  struct MessageCount {
    uint32_t epoch = 0;
    uint64_t messages = 0;
  };

  struct Handover {
    ShardId shard = ShardId::kNone;
    peer::Contact to;
    Instant start;
    bool saved = false;
  };

  // Each shard's Places and borders, cached for the current revision.
  std::map<ShardId, placement::ShardInfo> BaseShardInfo() const;
  bool CatchUp();
  void ApplyView(const ClusterView& view, Instant deadline);
  void ReportRates();
  bool HandOver(const placement::Move& move, const peer::Contact& to);
  void FinishHandover();

  MembershipStore& store_;
  Node& node_;
  peer::Mesh& mesh_;
  Meter& meter_;
  const NodeId self_;

  // Held throughout a round.
  BlockingMutex round_mutex_;
  std::map<ShardId, MessageCount> counts_;
  Instant counted_at_;
  // Only the next move waits for this one. If loading did too, two nodes could deadlock.
  std::optional<Handover> handover_;

  mutable std::mutex mutex_;
  ClusterView view_;
  absl::Status fatal_error_;
  mutable std::weak_ptr<const World> cached_world_;
  mutable std::map<ShardId, placement::ShardInfo> cached_shards_;
  std::optional<Instant> cut_off_since_;
};

}  // namespace umwelt::cluster
