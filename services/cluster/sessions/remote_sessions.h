// Other nodes' sessions whose characters are on this node.
#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <utility>

#include "services/cluster/peers/peer_transport.h"
#include "services/cluster/shards/shard_table.h"

namespace umwelt {

// The other end of RemoteCharacters. Safe to call from any thread.
class RemoteSessions {
 public:
  RemoteSessions(const ShardTable& shards, PeerTransport& transport)
      : shards_(shards), transport_(transport) {}

  void Receive(NodeId from, v1::PeerMessage message);
  // Releases that node's sessions. Their characters linger, as when any stream ends.
  void ReleaseAll(NodeId from);

 private:
  class RemoteController;
  using Key = std::pair<NodeId, uint64_t>;

  void Attach(Key key, const v1::RemoteAttach& request);

  const ShardTable& shards_;
  PeerTransport& transport_;
  std::mutex mutex_;
  std::map<Key, std::shared_ptr<RemoteController>> controllers_;
};

}  // namespace umwelt
