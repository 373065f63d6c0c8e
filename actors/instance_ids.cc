#include "actors/instance_ids.h"

#include "actors/rules/core/letter.h"

namespace umwelt {

InstanceIds::InstanceIds(const ShardLease& lease, FencingToken fence)
    : instance_(lease.instance), template_shard_(lease.fence.shard), fence_(fence) {
  if (instance_.region == nullptr) return;
  for (const v1::Place* place : lease.world.templates().PlacesOf(*instance_.region))
    places_.insert(PlaceId(place->key()));
}

void InstanceIds::Out(v1::PlaceMessage& message) const {
  if (places_.empty()) return;
  if (message.has_arrival() && places_.contains(EntityId{message.to()}))
    message.mutable_arrival()->set_instance(instance_.key);
  message.set_from(Raw(Out(EntityId{message.from()})));
  message.set_to(Raw(Out(EntityId{message.to()})));
}

void InstanceIds::Out(Write& write) const {
  if (places_.empty()) return;
  write.fence = fence_;
  if (write.claim) write.claim->place = Out(write.claim->place);
  for (v1::Row& row : write.puts) {
    const EntityId parent{row.parent()};
    v1::EntityState& state = *row.mutable_state();
    if (places_.contains(parent) && row.presence() == v1::PRESENCE_ARRIVING)
      state.set_instance(instance_.key);
    // A creature that leaves has no Place to respawn in.
    if (IsPlace(parent) && !places_.contains(parent) && places_.contains(EntityId{state.origin()}))
      state.clear_origin();
    row.set_id(Raw(Out(EntityId{row.id()})));
    row.set_parent(Raw(Out(parent)));
    if (row.shard() == Raw(template_shard_)) row.set_shard(Raw(fence_.shard));
  }
}

void InstanceIds::Out(Relocation& relocation) const {
  if (!places_.contains(relocation.place)) return;
  relocation.place = Out(relocation.place);
  relocation.shard = fence_.shard;
}

void InstanceIds::In(std::vector<v1::Row>& rows) const {
  if (places_.empty()) return;
  for (v1::Row& row : rows) {
    // A letter is for the Place's address.
    if (IsLetter(row)) continue;
    row.set_id(Raw(In(EntityId{row.id()})));
    row.set_parent(Raw(In(EntityId{row.parent()})));
    row.set_shard(Raw(template_shard_));
  }
}

std::shared_ptr<const v1::PlaceMessage> InstanceIds::In(
    std::shared_ptr<const v1::PlaceMessage> message) const {
  if (places_.empty()) return message;
  auto own = std::make_shared<v1::PlaceMessage>(*message);
  own->set_from(Raw(In(EntityId{message->from()})));
  own->set_to(Raw(In(EntityId{message->to()})));
  return own;
}

}  // namespace umwelt
