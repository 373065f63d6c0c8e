// Other nodes' sessions whose characters are on this node.
#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <utility>

#include "services/cluster/shards/shard_table.h"
#include "services/cluster/peers/peer_transport.h"

namespace umwelt {

// The other end of Envoys. Safe to call from any thread.
class Visitors {
 public:
  Visitors(ShardTable& shards, Wire& wire) : shards_(shards), wire_(wire) {}

  void Receive(NodeId from, v1::PeerMessage message);
  // Their characters linger, as when any stream is gone.
  void Dismiss(NodeId from);

 private:
  class FarController;
  using Key = std::pair<NodeId, uint64_t>;

  void Admit(Key key, const v1::VisitRequest& request);
  void Forget(Key key);

  ShardTable& shards_;
  Wire& wire_;
  std::mutex mutex_;
  std::map<Key, std::shared_ptr<FarController>> visits_;
};

}  // namespace umwelt
