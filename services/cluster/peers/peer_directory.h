// The nodes that this one is linked to, and the shards that they run.
#pragma once

#include <atomic>
#include <map>
#include <mutex>
#include <set>
#include <vector>

#include "services/cluster/peers/peer_transport.h"
#include "services/cluster/peers/remote_characters.h"

namespace umwelt {

// Each node tells the others what it runs, on the same link as all else. So a route is known before
// anything that needs an answer comes along it, and is forgotten when the link ends. Of two claims
// to a shard, the higher epoch wins. Safe to call from any thread; never blocks.
class PeerDirectory {
 public:
  explicit PeerDirectory(PeerTransport& transport)
      : transport_(transport), remote_characters_(transport) {}

  // Tells of this node's own shards. These call nothing but the wire.
  void Announce(FencingToken fence, bool running);
  void AnnounceAll();
  void AnnounceRevision(uint32_t revision);

  // Returns false if no linked node runs the shard.
  bool Forward(ShardId shard, const v1::PlaceMessage& message);
  void ForwardToAll(const v1::PlaceMessage& message);
  bool Attach(ShardId shard, EntityId place, EntityId character, const AttachParams& params);
  void Broadcast(const v1::PeerMessage& message);

  // kNone if no linked node runs it.
  NodeId NodeOf(ShardId shard) const;
  std::set<NodeId> linked() const;
  // Zero unless it is linked, and has told.
  uint32_t RevisionOf(NodeId node) const;

  void Linked(NodeId node);
  void Unlinked(NodeId node);
  // Returns the loads that can now be reached.
  std::vector<FencingToken> Learn(NodeId from, const v1::ShardNews& news, uint32_t revision);
  // There is this load, so sessions must leave any earlier one.
  void Supersede(FencingToken fence);

  RemoteCharacters& remote_characters() { return remote_characters_; }

 private:
  v1::PeerMessage OwnShards() const;
  v1::PeerMessage Wrapped(const v1::PlaceMessage& message) const;

  PeerTransport& transport_;
  RemoteCharacters remote_characters_;
  std::atomic<uint32_t> revision_ = 0;

  mutable std::mutex mutex_;
  std::set<NodeId> linked_;
  std::map<NodeId, uint32_t> revisions_;
  // The epoch of each that runs here.
  std::map<ShardId, uint32_t> own_;
  // The latest load known of each. It has no node if that is not running, or not linked.
  std::map<ShardId, ShardLocation> locations_;
};

}  // namespace umwelt
