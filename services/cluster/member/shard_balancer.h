// Has a node run what is its own, and do its part of the placement.
#pragma once

#include <map>
#include <mutex>
#include <optional>

#include "services/cluster/member/membership_store.h"
#include "services/cluster/member/peer_health.h"
#include "services/cluster/mesh/mesh.h"
#include "services/cluster/node.h"

namespace umwelt::cluster {

// Any node houses a shard that has no owner, and only its owner moves one that has. Safe to call
// from any thread.
class ShardBalancer {
 public:
  enum class Progress {
    kNone,
    // A shard that it has handed over is not running yet.
    kWaiting,
    // It has changed who is to run what, so another round is due at once.
    kMade,
  };

  ShardBalancer(MembershipStore& membership_store, Node& node, peer::Mesh& mesh, NodeId self,
                Meter& meter);

  // Reads the roster, adopts any new revision, loads what is this node's, and makes at most one
  // move. It blocks.
  Progress Round();
  // Why this node can never run a shard again, or OK.
  absl::Status Fate() const;
  // Has the other nodes take a round now.
  void NudgeOthers();

  // As of the last round that could read it.
  ClusterView view() const;
  PeerHealth peer_health() const;
  placement::Situation SituationIn(const ClusterView& view) const;
  // Where a shard is running, as far as this node can reach it.
  NodeId RunnerOf(ShardId shard) const;

 private:
  struct Reading {
    uint32_t epoch = 0;
    uint64_t messages = 0;
  };

  struct Handover {
    ShardId shard = ShardId::kNone;
    peer::Contact to;
    std::chrono::steady_clock::time_point start;
    bool saved = false;
  };

  // What the world alone says of each shard.
  std::map<ShardId, placement::ShardInfo> Tenants() const;
  bool CatchUp();
  void Adopt(const ClusterView& view, Expiry expiry);
  void ReportRates();
  bool HandOver(const placement::Move& move, const peer::Contact& to);
  void ConcludeHandover();

  MembershipStore& membership_store_;
  Node& node_;
  peer::Mesh& mesh_;
  Meter& meter_;
  const NodeId self_;

  // Held throughout a round.
  std::mutex round_mutex_;
  std::map<ShardId, Reading> readings_;
  std::chrono::steady_clock::time_point read_at_;
  // The next move waits for this one. Nothing else does, or two nodes could wait for each other.
  std::optional<Handover> handover_;

  mutable std::mutex mutex_;
  ClusterView view_;
  absl::Status fate_;
  mutable std::weak_ptr<const World> tenants_of_;
  mutable std::map<ShardId, placement::ShardInfo> tenants_;
  std::optional<std::chrono::steady_clock::time_point> cut_off_since_;
};

}  // namespace umwelt::cluster
