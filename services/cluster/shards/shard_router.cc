#include "services/cluster/shards/shard_router.h"

#include <utility>

namespace umwelt {

void ShardRouter::Send(std::shared_ptr<const v1::PlaceMessage> message) {
  const EntityId to{message->to()};
  if (to == EntityId::kNone && message->has_letter_for())
    return postmaster_.Notify(message->letter_for(), message->misses());
  if (to == EntityId::kNone) return SendToEntity(std::move(message));
  if (to == kEveryPlace) {
    peers_.ForwardToAll(*message);
    Deliver(message);
    return;
  }
  const auto [id, shard] = shards_.FindByPlace(to);
  if (shard != nullptr) {
    shard->Deliver(std::move(message));
  } else if (!peers_.Forward(id, *message)) {
    meter_.Count(Counter::kDroppedPlaceMessages, 1);
  }
}

bool ShardRouter::Deliver(const std::shared_ptr<const v1::PlaceMessage>& message) const {
  if (EntityId{message->to()} == kEveryPlace) {
    for (const auto& shard : shards_.Running()) shard->Deliver(message);
    return true;
  }
  const auto shard = shards_.FindByPlace(EntityId{message->to()}).second;
  if (shard != nullptr) shard->Deliver(message);
  return shard != nullptr;
}

// The message is never forwarded, which could reorder it, nor queued for actors that are paused.
// One from another revision may name what this revision lacks.
void ShardRouter::Receive(const std::shared_ptr<const v1::PlaceMessage>& message,
                          bool same_revision) {
  if (!same_revision || lease_.lapsed() || !Deliver(message))
    meter_.Count(Counter::kDroppedPlaceMessages, 1);
}

// Asks the store where a part of a relay is. If it is nowhere, the sender is told to stop sending.
void ShardRouter::SendToEntity(std::shared_ptr<const v1::PlaceMessage> message) {
  writer_.Post([this, message = std::move(message)](Store& store) {
    const auto rows = store.Locate(EntityId{message->to_entity()});
    if (absl::IsUnavailable(rows.status())) return meter_.Count(Counter::kDroppedPlaceMessages, 1);
    auto next = std::make_shared<v1::PlaceMessage>();
    if (rows.ok() && rows->back().presence() != v1::PRESENCE_PARKED) {
      *next = *message;
      next->set_to(rows->back().parent());
      if (next->has_relayed()) next->mutable_relayed()->set_overtakable(true);
    } else {
      next->set_to(message->from());
      next->set_to_entity(message->from_entity());
      next->set_from_entity(message->to_entity());
      next->mutable_part_news()->set_away(true);
      // This reply is stale if the sender has moved, so it must not be forwarded.
      next->set_misses(UINT32_MAX);
    }
    if (next->to() != 0) Send(std::move(next));
  });
}

void ShardRouter::Attach(ShardId id, EntityId place, EntityId character, AttachParams params) {
  if (const auto shard = shards_.Find(id)) {
    shard->Attach(place, character, std::move(params));
  } else if (!peers_.Attach(id, place, character, params)) {
    params.controller->Detached(Controller::DetachReason::kMoved);
  }
}

void ShardRouter::NoteRunning(FencingToken fence) {
  if (const uint32_t own = shards_.EpochOf(fence.shard); own < fence.epoch)
    shards_.Discard({fence.shard, own}, "another node has taken it over");
  peers_.DetachFromEarlierEpochs(fence);
  WakeWaiters(fence.shard);
}

void ShardRouter::WhenReachable(ShardId id, std::weak_ptr<void> user, std::function<void()> then) {
  std::unique_lock lock(mutex_);
  if (!IsReachable(id)) {
    // Clients keep reconnecting for as long as the shard is down.
    std::erase_if(waiters_[id], [](const Waiter& waiter) { return waiter.user.expired(); });
    waiters_[id].push_back({std::move(user), std::move(then)});
    return;
  }
  lock.unlock();
  then();
}

void ShardRouter::WakeWaiters(ShardId id) {
  std::unique_lock lock(mutex_);
  const auto waiters = std::exchange(waiters_[id], {});
  lock.unlock();
  for (const Waiter& waiter : waiters) {
    if (const auto user = waiter.user.lock()) waiter.then();
  }
}

std::vector<ShardId> ShardRouter::Unreachable() const {
  std::vector<ShardId> unreachable;
  for (const ShardId id : shards_.All()) {
    if (!IsReachable(id)) unreachable.push_back(id);
  }
  return unreachable;
}

}  // namespace umwelt
