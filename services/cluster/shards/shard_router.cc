// How the ShardTable reaches a shard, here or on another node.
#include <utility>

#include "services/cluster/shards/shard_table.h"

namespace umwelt {

void ShardTable::Send(std::shared_ptr<const v1::PlaceMessage> message) {
  const EntityId to{message->to()};
  if (to == EntityId::kNone) return SendToEntity(std::move(message));
  if (to == kEveryPlace) {
    peers_.ForwardToAll(*message);
    Deliver(message);
    return;
  }
  const auto [id, shard] = FindByPlace(to);
  if (shard != nullptr) {
    shard->Deliver(std::move(message));
  } else if (!peers_.Forward(id, *message)) {
    meter_.Count(Counter::kDroppedPlaceMessages, 1);
  }
}

// NOLINTNEXTLINE(readability-make-member-function-const): it changes the shards that it owns.
bool ShardTable::Deliver(const std::shared_ptr<const v1::PlaceMessage>& message) {
  if (EntityId{message->to()} == kEveryPlace) {
    for (const auto& shard : Running()) shard->Deliver(message);
    return true;
  }
  const auto shard = FindByPlace(EntityId{message->to()}).second;
  if (shard != nullptr) shard->Deliver(message);
  return shard != nullptr;
}

// It is never passed on, which could reorder it. Nor does it pile up for actors that are paused.
// One from another revision may name what this one lacks.
void ShardTable::Receive(const std::shared_ptr<const v1::PlaceMessage>& message,
                         uint32_t revision) {
  const bool foreign = revision != 0 && revision != this->revision();
  if (foreign || lapsed() || !Deliver(message)) meter_.Count(Counter::kDroppedPlaceMessages, 1);
}

// Asks the store where a part of a relay is. If it is nowhere, the sender is told to stop sending.
void ShardTable::SendToEntity(std::shared_ptr<const v1::PlaceMessage> message) {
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
      // It is stale if the sender has moved on, and must not follow.
      next->set_misses(UINT32_MAX);
    }
    if (next->to() != 0) Send(std::move(next));
  });
}

void ShardTable::Attach(ShardId id, EntityId place, EntityId character, AttachParams params) {
  if (const auto shard = Find(id)) {
    shard->Attach(place, character, std::move(params));
  } else if (!peers_.Attach(id, place, character, params)) {
    params.controller->Detached(Controller::DetachReason::kMoved);
  }
}

void ShardTable::RunsElsewhere(FencingToken fence) {
  if (const uint32_t own = EpochOf(fence.shard); own < fence.epoch) {
    Discard({fence.shard, own}, "another node has taken it over");
  }
  peers_.Supersede(fence);
  Wake(fence.shard);
}

void ShardTable::WhenReachable(ShardId id, std::weak_ptr<void> user, std::function<void()> then) {
  std::unique_lock lock(mutex_);
  const auto entry = entries_.find(id);
  const bool here = entry != entries_.end() && entry->second.running();
  if (!here && peers_.NodeOf(id) == NodeId::kNone) {
    // Clients keep coming back for as long as the shard is down.
    std::erase_if(waiting_[id], [](const Waiter& waiter) { return waiter.user.expired(); });
    waiting_[id].push_back({std::move(user), std::move(then)});
    return;
  }
  lock.unlock();
  then();
}

void ShardTable::Wake(ShardId id) {
  std::unique_lock lock(mutex_);
  const auto waiting = std::exchange(waiting_[id], {});
  lock.unlock();
  for (const Waiter& waiter : waiting) {
    if (const auto user = waiter.user.lock()) waiter.then();
  }
}

std::vector<ShardId> ShardTable::Unreachable() const {
  const std::scoped_lock lock(mutex_);
  std::vector<ShardId> unreachable;
  for (const auto& [id, entry] : entries_) {
    if (!entry.running() && peers_.NodeOf(id) == NodeId::kNone) unreachable.push_back(id);
  }
  return unreachable;
}

absl::Status ShardTable::ReachOfAll(const World& world) const {
  const std::vector<ShardId> unreachable = Unreachable();
  return unreachable.empty() ? absl::OkStatus() : Require(unreachable.front(), world).status();
}

}  // namespace umwelt
