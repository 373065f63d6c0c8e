// Takes messages and sessions to a shard, on this node or another.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <vector>

#include "services/cluster/shards/postmaster.h"
#include "services/cluster/shards/shard_table.h"
#include "services/store/core/writer.h"

namespace umwelt {

// Safe to call from any thread; never blocks.
class ShardRouter final : public MessageRouter {
 public:
  ShardRouter(ShardTable& shards, PeerDirectory& peers, const NodeLease& lease,
              ActorRuntime& runtime, Writer& writer, Meter& meter)
      : shards_(shards),
        peers_(peers),
        lease_(lease),
        writer_(writer),
        meter_(meter),
        postmaster_(shards, *this, runtime, writer, meter) {}

  Postmaster& postmaster() { return postmaster_; }

  // To a Place on any node.
  void Send(std::shared_ptr<const v1::PlaceMessage> message) override;
  // To a Place on this node, or to all of them. Returns false if the Place is not here.
  bool Deliver(const std::shared_ptr<const v1::PlaceMessage>& message) const;
  // From another node.
  void Receive(const std::shared_ptr<const v1::PlaceMessage>& message, bool same_revision);
  // As Shard::Attach, on any node.
  void Attach(ShardId id, EntityId place, EntityId character, AttachParams params);

  // This instance now runs here or on a linked node, so any earlier one is stale.
  void NoteRunning(FencingToken fence);
  // Calls `then` as soon as the shard runs here or on a linked node, unless `user` is gone by then.
  void WhenReachable(ShardId id, std::weak_ptr<void> user, std::function<void()> then);
  void WakeWaiters(ShardId id);
  std::vector<ShardId> Unreachable() const;

 private:
  struct Waiter {
    std::weak_ptr<void> user;
    std::function<void()> then;
  };

  bool IsReachable(ShardId id) const {
    return shards_.EpochOf(id) != 0 || peers_.NodeOf(id) != NodeId::kNone;
  }
  void SendToEntity(std::shared_ptr<const v1::PlaceMessage> message);

  ShardTable& shards_;
  PeerDirectory& peers_;
  const NodeLease& lease_;
  Writer& writer_;
  Meter& meter_;
  Postmaster postmaster_;

  // Taken before the locks of the table and of the directory.
  std::mutex mutex_;
  // A session may wait for a shard of a revision that this node does not run yet.
  std::map<ShardId, std::vector<Waiter>> waiters_;
};

}  // namespace umwelt
