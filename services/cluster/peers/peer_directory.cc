#include "services/cluster/peers/peer_directory.h"

namespace umwelt {
namespace {

void AddNews(v1::PeerMessage& message, FencingToken fence, bool running) {
  v1::ShardNews::Item& item = *message.mutable_shards()->add_items();
  item.set_shard(Raw(fence.shard));
  item.set_epoch(fence.epoch);
  item.set_running(running);
}

}  // namespace

void PeerDirectory::Announce(FencingToken fence, bool running) {
  v1::PeerMessage message;
  message.set_revision(revision_);
  AddNews(message, fence, running);
  const std::scoped_lock lock(mutex_);
  if (running) {
    own_[fence.shard] = fence.epoch;
  } else {
    own_.erase(fence.shard);
  }
  ShardLocation& known = locations_[fence.shard];
  if (fence.epoch > known.fence.epoch) known = {NodeId::kNone, fence};
  for (const NodeId node : linked_) transport_.Send(node, v1::PeerMessage(message));
}

void PeerDirectory::AnnounceAll() {
  const std::scoped_lock lock(mutex_);
  for (const NodeId node : linked_) transport_.Send(node, OwnShards());
}

void PeerDirectory::AnnounceRevision(uint32_t revision) {
  revision_ = revision;
  AnnounceAll();
}

bool PeerDirectory::Forward(ShardId shard, const v1::PlaceMessage& message) {
  const NodeId node = NodeOf(shard);
  if (node == NodeId::kNone) return false;
  transport_.Send(node, Wrapped(message));
  return true;
}

void PeerDirectory::ForwardToAll(const v1::PlaceMessage& message) { Broadcast(Wrapped(message)); }

bool PeerDirectory::Attach(ShardId shard, EntityId place, EntityId character,
                           const AttachParams& params) {
  // Under the lock, so that whatever ends this route finds the attachment and detaches it.
  const std::scoped_lock lock(mutex_);
  const ShardLocation& known = locations_[shard];
  if (known.node == NodeId::kNone) return false;
  remote_characters_.Attach(known, place, character, params);
  return true;
}

void PeerDirectory::Broadcast(const v1::PeerMessage& message) {
  const std::scoped_lock lock(mutex_);
  for (const NodeId node : linked_) transport_.Send(node, v1::PeerMessage(message));
}

NodeId PeerDirectory::NodeOf(ShardId shard) const {
  const std::scoped_lock lock(mutex_);
  const auto known = locations_.find(shard);
  return known == locations_.end() ? NodeId::kNone : known->second.node;
}

std::set<NodeId> PeerDirectory::linked() const {
  const std::scoped_lock lock(mutex_);
  return linked_;
}

uint32_t PeerDirectory::RevisionOf(NodeId node) const {
  const std::scoped_lock lock(mutex_);
  const auto known = revisions_.find(node);
  return known == revisions_.end() ? 0 : known->second;
}

void PeerDirectory::Linked(NodeId node) {
  const std::scoped_lock lock(mutex_);
  linked_.insert(node);
  transport_.Send(node, OwnShards());
}

void PeerDirectory::Unlinked(NodeId node) {
  {
    const std::scoped_lock lock(mutex_);
    linked_.erase(node);
    revisions_.erase(node);
    for (auto& [shard, known] : locations_) {
      if (known.node == node) known.node = NodeId::kNone;
    }
  }
  remote_characters_.DetachIf([node](const ShardLocation& where) { return where.node == node; });
}

std::vector<FencingToken> PeerDirectory::Learn(NodeId from, const v1::ShardNews& news,
                                               uint32_t revision) {
  std::vector<FencingToken> reached;
  const std::scoped_lock lock(mutex_);
  revisions_[from] = revision;
  for (const v1::ShardNews::Item& item : news.items()) {
    const FencingToken fence{ShardId{item.shard()}, item.epoch()};
    ShardLocation& known = locations_[fence.shard];
    if (fence.epoch < known.fence.epoch) continue;
    known = {item.running() ? from : NodeId::kNone, fence};
    if (item.running()) reached.push_back(fence);
  }
  return reached;
}

void PeerDirectory::DetachFromEarlierEpochs(FencingToken fence) {
  remote_characters_.DetachIf([fence](const ShardLocation& where) {
    return where.fence.shard == fence.shard && where.fence.epoch < fence.epoch;
  });
}

v1::PeerMessage PeerDirectory::OwnShards() const {
  v1::PeerMessage message;
  message.set_revision(revision_);
  message.mutable_shards();
  for (const auto& [shard, epoch] : own_) AddNews(message, {shard, epoch}, true);
  return message;
}

v1::PeerMessage PeerDirectory::Wrapped(const v1::PlaceMessage& message) const {
  v1::PeerMessage wrapped;
  wrapped.set_revision(revision_);
  *wrapped.mutable_place() = message;
  return wrapped;
}

}  // namespace umwelt
