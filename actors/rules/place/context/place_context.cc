#include "actors/rules/place/context/place_context.h"

#include <cmath>
#include <utility>

#include "actors/rules/place/context/spots.h"

namespace umwelt {
namespace {

v1::Holding HoldingBy(const Entity* holder) {
  if (holder == nullptr) return v1::HOLDING_UNSPECIFIED;
  return holder->kind->creature() ? v1::HOLDING_CARRIED : v1::HOLDING_INSIDE;
}

}  // namespace

PlaceContext::PlaceContext(ShardLease& shard_lease, const v1::Place& place, uint64_t seed,
                           PlaceHooks& hooks)
    : hooks_(hooks),
      shard_lease_(shard_lease),
      world_(shard_lease.world),
      definition_(place),
      id_(PlaceId(place.key())),
      random_(seed),
      contents_(place, random_.Next()),
      lasting_(world_, place, contents_, now_),
      opportunities_(place, contents_, now_),
      dispatcher_(world_, place, contents_, lasting_, opportunities_, effects_,
                  shard_lease.timing.flush_interval, now_),
      writes_(shard_lease.fence, id_, OriginOf(place), own_state_, contents_, effects_) {
  own_state_.set_key(place.key());
  if (place.has_ground()) ground_ = std::make_unique<PlaceGround>(world_, place);
  ShareGround();
  for (const v1::Exit& exit : place.exits()) {
    if (exit.has_area()) exit_areas_.push_back({&exit, Outline(exit.area())});
  }
}

void PlaceContext::EndTurn(StimuliDispatcher::Urgency urgency, SavedRows& saved_rows) {
  writes_.CommitHard();
  dispatcher_.FlushIfDue(urgency);
  if (writes_.has_soft()) ScheduleCheckpoint();
  writes_.EndTurn(saved_rows);
}

void PlaceContext::ScheduleCheckpoint() {
  if (std::exchange(checkpoint_scheduled_, true)) return;
  timers_.At(now_ + kCheckpointDelay, [this] {
    checkpoint_scheduled_ = false;
    // A hard change made earlier in this turn must not be split across two writes.
    writes_.CommitHard();
    if (writes_.has_soft()) writes_.Commit({.puts = writes_.TakeUnsaved(), .lazy = true});
  });
}

Entity& PlaceContext::Create(const v1::Kind& kind, Entity* holder, std::optional<Vec> spot,
                             EntityId fixed_id) {
  v1::EntityState fresh;
  fresh.set_kind(kind.key());
  fresh.set_closure(kind.closure());
  fresh.set_holding(HoldingBy(holder));
  if (holder == nullptr) {
    const double frontal_area = kind.creature() ? kind.bulk().frontal_area().value() : 0;
    const Vec anywhere = RandomWalkableSpot(*this, frontal_area);
    *fresh.mutable_motion()->mutable_to() = ToProto(spot.value_or(anywhere));
  }
  fresh.set_facing(static_cast<float>(random_.Below(360)));
  if (kind.lamp().starts_lit()) fresh.mutable_flame()->set_lit_ms(MillisOf(now_));
  if (kind.rots_ms() > 0) fresh.set_rots_ms(MillisOf(now_) + kind.rots_ms());
  if (fixed_id == EntityId::kNone) fixed_id = std::exchange(reserved_id_, EntityId::kNone);
  const EntityId new_id = fixed_id != EntityId::kNone ? fixed_id : shard_lease_.NewId();
  Entity& entity = contents_.Add(new_id, kind, std::move(fresh), holder);
  entity.state.set_amount(entity.body.amount());
  UpdateFootprint(entity);
  if (spot && ground_ != nullptr && NeedsFooting(entity)) {
    *entity.state.mutable_motion()->mutable_to() =
        ToProto(NearestWalkableSpot(*this, *spot, FrontalAreaOf(entity)));
  }
  hooks_.OnExpiryChanged(entity);
  lasting_.OnMoved(entity);
  writes_.MarkDirty(entity.id, Durability::kHard);
  hooks_.OnEntered(entity);
  return entity;
}

Entity& PlaceContext::CreateBeside(const Entity& original, v1::EntityState state) {
  state.clear_carryover();
  Entity& entity =
      contents_.Add(shard_lease_.NewId(), *original.kind, std::move(state), original.holder);
  UpdateFootprint(entity);
  hooks_.OnExpiryChanged(entity);
  lasting_.OnMoved(entity);
  writes_.MarkDirty(entity.id, Durability::kHard);
  hooks_.OnEntered(entity);
  return entity;
}

Entity& PlaceContext::CreateExit(const v1::Exit& exit) {
  const v1::Kind& kind = DoorKindOf(world_, exit);
  const Vec spot = PositionOf(definition_, exit);
  Entity& entity = contents_.Add(FixedId(definition_.key(), exit.direction()), kind, {}, nullptr);
  entity.state.set_kind(kind.key());
  entity.state.set_facing(static_cast<float>(Bearing(spot, BoundsOf(definition_).centre())));
  *entity.state.mutable_motion()->mutable_to() = ToProto(spot);
  entity.exit = &exit;
  // An exit is part of the wall, and takes no room.
  entity.body.MoveTo(nullptr);
  lasting_.OnMoved(entity);
  return entity;
}

void PlaceContext::StartActors(Entity& root) {
  for (const Entity* entity : TreeOf(root)) {
    if (!HasActors(*entity->kind)) continue;
    effects_.Add(effect::StartActors{entity->id, entity->kind, entity->state, random_.Next(),
                                     !entity->kind->relays().empty()});
  }
}

void PlaceContext::Join(Entity& root, const std::optional<v1::Result>& result) {
  for (Entity* entity : TreeOf(root)) {
    if (HasActors(*entity->kind))
      dispatcher_.Join(*entity, entity == &root ? result : std::nullopt);
  }
}

void PlaceContext::Activate(Entity& root) {
  StartActors(root);
  Join(root);
}

void PlaceContext::Leave(Entity& root) {
  for (const Entity* entity : TreeOf(root)) {
    if (HasActors(*entity->kind)) dispatcher_.Leave(*entity);
  }
}

void PlaceContext::Move(Entity& entity, Entity* holder) {
  const Vec spot = entity.motion().At(now_);
  lasting_.Touch(entity);
  // The old holder's row does not change, but must not be stored as older than this move.
  if (entity.holder != nullptr) writes_.MarkDirty(entity.holder->id, Durability::kHard);
  if (entity.state.holding() == v1::HOLDING_WORN) OnAltered(*entity.holder);
  // Keeping its old facing would let observers tell the entity from others like it.
  if (entity.holder != nullptr) entity.state.set_facing(entity.holder->state.facing());
  contents_.Move(entity, holder);
  entity.state.set_holding(HoldingBy(holder));
  // A dead creature's belonging stops rotting once somebody takes it.
  for (Entity* taken : holder != nullptr ? TreeOf(entity) : std::vector<Entity*>()) {
    if (taken->state.rots_ms() == 0 || taken->kind->rots_ms() > 0) continue;
    taken->state.clear_rots_ms();
    hooks_.OnExpiryChanged(*taken);
    writes_.MarkDirty(taken->id, Durability::kHard);
  }
  entity.state.clear_motion();
  if (holder == nullptr) *entity.state.mutable_motion() = ToProto(Motion::Resting(spot));
  UpdateFootprint(entity);
  lasting_.OnMoved(entity);
  writes_.MarkDirty(entity.id, Durability::kHard);
}

void PlaceContext::SetWorn(Entity& garment) {
  garment.state.set_holding(v1::HOLDING_WORN);
  OnAltered(*garment.holder);
  writes_.MarkDirty(garment.id, Durability::kHard);
}

void PlaceContext::Seat(Entity& creature, Entity* seat) {
  SeatSilently(creature, seat);
  if (seat != nullptr) Halt(creature, SpotOf(*seat));
  MarkChanged(creature, Durability::kHard);
}

void PlaceContext::SeatSilently(Entity& creature, Entity* seat) {
  contents_.Seat(creature, seat);
  opportunities_.OnSeatChanged(creature);
}

void PlaceContext::SetAmount(Entity& fluid, bulk::Millilitres amount) {
  fluid.state.set_amount(amount);
  fluid.body.SetAmount(amount);
  MarkChanged(fluid, Durability::kHard);
}

void PlaceContext::SetMotion(Entity& entity, const Motion& motion) {
  *entity.state.mutable_motion() = ToProto(motion);
  if (!motion.resting())
    entity.state.set_facing(static_cast<float>(Bearing(motion.from, motion.to)));
  UpdateFootprint(entity);
  lasting_.OnMotion(entity);
  writes_.MarkDirty(entity.id, Durability::kSoft);
}

void PlaceContext::Halt(Entity& entity, Vec spot) {
  timers_.Cancel({entity.handle, Timers::Purpose::kEndOfWalk});
  entity.journey = nullptr;
  entity.footsteps = 0;
  entity.state.clear_walk();
  SetMotion(entity, Motion::Resting(spot));
}

void PlaceContext::SetFacing(Entity& entity, double degrees) {
  const auto facing = static_cast<float>(WrapDegrees(degrees));
  if (facing == entity.state.facing()) return;
  entity.state.set_facing(facing);
  lasting_.OnMotion(entity);
  writes_.MarkDirty(entity.id, Durability::kSoft);
}

bool PlaceContext::SetCell(Cell cell, TerrainId terrain) {
  if (ground_->bare().IdAt(cell) == terrain) return true;
  return ground_->SetCell(cell, terrain, EditOwnState(Durability::kHard));
}

void PlaceContext::RestoreCells() {
  if (ground_ != nullptr) ground_->Restore(own_state_);
  ShareGround();
}

void PlaceContext::ShareGround() {
  if (ground_ != nullptr && ground_->Share() != lasting_.ground())
    lasting_.SetGround(ground_->Share());
}

void PlaceContext::UpdateFootprint(Entity& entity) {
  if (ground_ != nullptr) SetFootprint(entity, BlockerOf(world_, ground_->bare(), entity));
}

void PlaceContext::SetFootprint(Entity& entity, const std::optional<Blocker>& blocker) {
  const CellBox box = blocker ? blocker->box : CellBox();
  // A door in a wall keeps its cell when it opens, but makes something else of it.
  const bool door = !box.empty() && entity.state.closure() != v1::CLOSURE_UNSPECIFIED;
  if (box == entity.footprint && !door) return;
  if (!entity.footprint.empty()) ground_->RemoveBlocker(entity.visit, entity.footprint);
  if (blocker) ground_->AddBlocker(entity.visit, *blocker);
  entity.footprint = box;
  ShareGround();
}

void PlaceContext::OnAltered(Entity& entity) {
  UpdateFootprint(entity);
  lasting_.OnChanged(entity);
  if (entity.journey != nullptr) altered_walkers_.push_back(entity.handle);
}

void PlaceContext::MarkChanged(Entity& entity, Durability durability) {
  OnAltered(entity);
  if (entity.exit == nullptr) writes_.MarkDirty(entity.id, durability);
}

v1::PlaceState& PlaceContext::EditOwnState(Durability durability) {
  writes_.MarkDirty(id_, durability);
  return own_state_;
}

void PlaceContext::Commit(Write write, WriteTracker::OnCommit callback) {
  writes_.Commit(std::move(write), std::move(callback));
}

void PlaceContext::Destroy(Entity& entity) {
  Leave(entity);
  for (const Entity* gone : TreeOf(entity)) {
    writes_.Delete(gone->id);
    if (HasActors(*gone->kind)) effects_.Add(effect::StopActors{gone->id});
  }
  Remove(entity);
}

Departure PlaceContext::Extract(Entity& traveller) {
  writes_.CommitHard();
  Departure departure;
  for (const Entity* entity : TreeOf(traveller)) {
    departure.rows.push_back(writes_.RowOf(*entity));
    if (writes_.Forget(entity->id) || entity == &traveller)
      departure.changed.push_back(departure.rows.back());
  }
  Remove(traveller);
  return departure;
}

// `lasting_` is invalidated last, because the steps before this may have rebuilt its snapshot.
void PlaceContext::Remove(Entity& entity) {
  for (const Entity* gone : TreeOf(entity)) {
    timers_.CancelAll(gone->handle);
    opportunities_.OnLeaving(*gone);
    script_queue_.cached.erase(gone->handle);
  }
  // So that its scripts learn of the loss.
  if (entity.holder != nullptr && entity.owner == nullptr && world_.scripts() != nullptr)
    writes_.MarkDirty(entity.holder->id, Durability::kInMemory);
  if (entity.state.holding() == v1::HOLDING_WORN) OnAltered(*entity.holder);
  SetFootprint(entity, std::nullopt);
  lasting_.OnLeaving(entity);
  contents_.Remove(entity);
}

bool PlaceContext::CanReach(EntityId place) const {
  const v1::Place* found = world_.FindPlace(place);
  if (found == nullptr || IsHostKey(found->key())) return false;
  return !world_.IsTemplate(*found) || place != PlaceId(found->key()) ||
         found->region() == definition_.region();
}

void PlaceContext::Withdraw(Entity& root) {
  for (const Entity* entity : TreeOf(root)) writes_.Forget(entity->id);
  Remove(root);
}

// Only a creature's actors have state that its row may lack, so nothing need be collected first.
void PlaceContext::HandOverRows(Entity& thing, EntityId parent, ShardId shard,
                                v1::Presence presence) {
  Leave(thing);
  for (const Entity* gone : TreeOf(thing)) {
    v1::Row row = writes_.RowOf(*gone);
    row.set_shard(Raw(shard));
    row.set_presence(presence);
    if (gone == &thing) row.set_parent(Raw(parent));
    writes_.Export(std::move(row));
    if (HasActors(*gone->kind)) effects_.Add(effect::StopActors{gone->id});
  }
  Remove(thing);
}

void PlaceContext::Export(Entity& thing, EntityId to, const v1::Exit* through) {
  const ShardId shard = world_.ShardOf(to);
  Move(thing, nullptr);
  thing.state.clear_motion();
  thing.state.clear_walk();
  if (through != nullptr && through->has_arrival())
    *thing.state.mutable_motion()->mutable_to() =
        ToProto(FromProto(through->arrival()) + OriginOf(definition_));
  thing.state.set_came_from(Raw(id_));
  v1::PlaceMessage notice;
  notice.mutable_arrival()->set_entity(Raw(thing.id));
  notice.mutable_arrival()->set_instance(thing.state.instance());
  HandOverRows(thing, to, shard, v1::PRESENCE_ARRIVING);
  if (shard != shard_lease_.fence.shard) ++effects_.crossings;
  SendWhenDurable(to, std::move(notice));
}

void PlaceContext::Post(v1::Letter letter, std::span<Entity* const> things) {
  if (!things.empty()) letter.set_parcel(Raw(shard_lease_.NewId()));
  for (Entity* thing : things) {
    Move(*thing, nullptr);
    thing->state.clear_motion();
    HandOverRows(*thing, EntityId{letter.parcel()}, shard_lease_.fence.shard, v1::PRESENCE_POSTED);
  }
  v1::PlaceMessage notice;
  const v1::Address& to = *notice.mutable_letter_for() = letter.to();
  const EntityId recipient{to.id()};
  // The node looks for any other.
  const EntityId place = !to.service().empty()                  ? HostPlaceOf(to)
                         : IsPlace(recipient)                   ? recipient
                         : contents_.Find(recipient) != nullptr ? id_
                                                                : EntityId::kNone;
  writes_.Post(std::move(letter));
  SendWhenDurable(place, std::move(notice));
}

void PlaceContext::Send(EntityId to, v1::PlaceMessage message) {
  message.set_from(Raw(id_));
  message.set_to(Raw(to));
  effects_.Add(effect::Send{std::move(message)});
}

void PlaceContext::SendWhenDurable(EntityId to, v1::PlaceMessage message) {
  writes_.AfterCommits([this, to, message = std::move(message)] { Send(to, message); });
}

}  // namespace umwelt
