#include "services/cluster/peers/peer_directory.h"

#include <utility>

namespace umwelt {
namespace {

void AddNews(v1::PeerMessage& message, Lease lease, bool running) {
  v1::ShardNews::Item& item = *message.mutable_shards()->add_items();
  item.set_shard(Raw(lease.shard));
  item.set_epoch(lease.epoch);
  item.set_running(running);
}

}  // namespace

void Peers::Announce(Lease lease, bool running) {
  v1::PeerMessage message;
  message.set_revision(revision_);
  AddNews(message, lease, running);
  const std::scoped_lock lock(mutex_);
  if (running) {
    own_[lease.shard] = lease.epoch;
  } else {
    own_.erase(lease.shard);
  }
  Residence& known = residences_[lease.shard];
  if (lease.epoch > known.lease.epoch) known = {NodeId::kNone, lease};
  for (const NodeId node : linked_) wire_.Send(node, v1::PeerMessage(message));
}

void Peers::AnnounceAll() {
  const std::scoped_lock lock(mutex_);
  for (const NodeId node : linked_) wire_.Send(node, OwnShards());
}

void Peers::AnnounceRevision(uint32_t revision) {
  revision_ = revision;
  AnnounceAll();
}

bool Peers::Forward(ShardId shard, const v1::PlaceMessage& message) {
  const NodeId node = NodeOf(shard);
  if (node == NodeId::kNone) return false;
  wire_.Send(node, Wrapped(message));
  return true;
}

void Peers::ForwardToAll(const v1::PlaceMessage& message) { Broadcast(Wrapped(message)); }

bool Peers::Attach(ShardId shard, EntityId place, EntityId character,
                   const Attachment& attachment) {
  // Under the lock, so that whatever ends this route finds the visit, and recalls it.
  const std::scoped_lock lock(mutex_);
  const Residence& known = residences_[shard];
  if (known.node == NodeId::kNone) return false;
  envoys_.Attach(known, place, character, attachment);
  return true;
}

void Peers::Broadcast(const v1::PeerMessage& message) {
  const std::scoped_lock lock(mutex_);
  for (const NodeId node : linked_) wire_.Send(node, v1::PeerMessage(message));
}

NodeId Peers::NodeOf(ShardId shard) const {
  const std::scoped_lock lock(mutex_);
  const auto known = residences_.find(shard);
  return known == residences_.end() ? NodeId::kNone : known->second.node;
}

std::set<NodeId> Peers::linked() const {
  const std::scoped_lock lock(mutex_);
  return linked_;
}

uint32_t Peers::RevisionOf(NodeId node) const {
  const std::scoped_lock lock(mutex_);
  const auto known = revisions_.find(node);
  return known == revisions_.end() ? 0 : known->second;
}

void Peers::Linked(NodeId node) {
  const std::scoped_lock lock(mutex_);
  linked_.insert(node);
  wire_.Send(node, OwnShards());
}

void Peers::Unlinked(NodeId node) {
  {
    const std::scoped_lock lock(mutex_);
    linked_.erase(node);
    revisions_.erase(node);
    for (auto& [shard, known] : residences_) {
      if (known.node == node) known.node = NodeId::kNone;
    }
  }
  envoys_.Recall([node](const Residence& where) { return where.node == node; });
}

std::vector<Lease> Peers::Learn(NodeId from, const v1::ShardNews& news, uint32_t revision) {
  std::vector<Lease> reached;
  const std::scoped_lock lock(mutex_);
  revisions_[from] = revision;
  for (const v1::ShardNews::Item& item : news.items()) {
    const Lease lease{ShardId{item.shard()}, item.epoch()};
    Residence& known = residences_[lease.shard];
    if (lease.epoch < known.lease.epoch) continue;
    known = {item.running() ? from : NodeId::kNone, lease};
    if (item.running()) reached.push_back(lease);
  }
  return reached;
}

void Peers::Supersede(Lease lease) {
  envoys_.Recall([lease](const Residence& where) {
    return where.lease.shard == lease.shard && where.lease.epoch < lease.epoch;
  });
}

v1::PeerMessage Peers::OwnShards() const {
  v1::PeerMessage message;
  message.set_revision(revision_);
  message.mutable_shards();
  for (const auto& [shard, epoch] : own_) AddNews(message, {shard, epoch}, true);
  return message;
}

v1::PeerMessage Peers::Wrapped(const v1::PlaceMessage& message) const {
  v1::PeerMessage wrapped;
  wrapped.set_revision(revision_);
  *wrapped.mutable_place() = message;
  return wrapped;
}

}  // namespace umwelt
