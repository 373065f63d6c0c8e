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

// Each node announces its shards on the link that carries its other messages. So a route is known
// before any message that needs a reply, and is forgotten when the link ends. If two nodes announce
// a shard, the higher epoch wins. Safe to call from any thread; never blocks.
class PeerDirectory {
 public:
  explicit PeerDirectory(PeerTransport& transport)
      : transport_(transport), remote_characters_(transport) {}

  // These announce this node's shards. They call only the transport, so the caller may hold locks.
  void Announce(FencingToken fence, bool running);
  void AnnounceAll();
  void AnnounceRevision(uint32_t revision);

  // Returns false if no linked node runs the shard.
  bool Forward(ShardId shard, const v1::PlaceMessage& message);
  void ForwardToAll(const v1::PlaceMessage& message);
  bool Attach(ShardId shard, EntityId place, EntityId character, const AttachParams& params);
  void Broadcast(const v1::PeerMessage& message);

  // kNone if no linked node runs the shard.
  NodeId NodeOf(ShardId shard) const;
  std::set<NodeId> linked() const;
  // Zero unless the node is linked and has announced its revision.
  uint32_t RevisionOf(NodeId node) const;

  void Linked(NodeId node);
  void Unlinked(NodeId node);
  // Returns the shards that have become reachable.
  std::vector<FencingToken> Learn(NodeId from, const v1::ShardNews& news, uint32_t revision);
  // Detaches the sessions that are attached to an earlier epoch of this shard.
  void DetachFromEarlierEpochs(FencingToken fence);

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
  // The epoch of each shard that runs here.
  std::map<ShardId, uint32_t> own_;
  // The latest known epoch of each shard. Its node is kNone unless it runs on a linked node.
  std::map<ShardId, ShardLocation> locations_;
};

}  // namespace umwelt
