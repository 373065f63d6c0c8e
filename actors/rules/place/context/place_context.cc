#include "actors/rules/place/context/place_context.h"

#include <utility>

namespace umwelt {
namespace {

v1::Holding HoldingBy(const Entity* holder) {
  if (holder == nullptr) return v1::HOLDING_UNSPECIFIED;
  return holder->kind->creature() ? v1::HOLDING_CARRIED : v1::HOLDING_INSIDE;
}

// A builder may have given the kind a lid or a lock, or taken one away, since the row was written.
v1::Closure ReconcileClosure(v1::Closure stored, const v1::Kind& kind) {
  if (kind.closure() == v1::CLOSURE_UNSPECIFIED) {
    return kind.container() ? stored : v1::CLOSURE_UNSPECIFIED;
  }
  return stored == v1::CLOSURE_UNSPECIFIED ? kind.closure() : stored;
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
      opportunities_(place, contents_),
      dispatcher_(world_, place, contents_, lasting_, opportunities_, effects_,
                  shard_lease.timing.flush_interval, now_),
      writes_(shard_lease.fence, id_, own_state_, contents_, effects_) {
  own_state_.set_key(place.key());
  if (place.has_ground()) lasting_.SetGround(Ground(world_, place).Share());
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

Entity& PlaceContext::Create(const v1::Kind& kind, Entity* holder, EntityId fixed_id) {
  v1::EntityState fresh;
  fresh.set_kind(kind.key());
  fresh.set_closure(kind.closure());
  fresh.set_holding(HoldingBy(holder));
  if (holder == nullptr)
    *fresh.mutable_motion()->mutable_to() = ToProto(RandomSpot(definition_, random_));
  fresh.set_facing(static_cast<float>(random_.Below(360)));
  if (kind.lamp().starts_lit()) fresh.mutable_flame()->set_lit_ms(MillisOf(now_));
  if (kind.rots_ms() > 0) fresh.set_rots_ms(MillisOf(now_) + kind.rots_ms());
  const EntityId new_id = fixed_id != EntityId::kNone ? fixed_id : shard_lease_.NewId();
  Entity& entity = contents_.Add(new_id, kind, std::move(fresh), holder);
  entity.state.set_amount(entity.body.amount());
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
  entity.state.set_facing(static_cast<float>(Bearing(spot, Vec())));
  *entity.state.mutable_motion()->mutable_to() = ToProto(spot);
  entity.exit = &exit;
  // An exit is part of the wall, and takes no room.
  entity.body.MoveTo(nullptr);
  lasting_.OnMoved(entity);
  return entity;
}

Entity& PlaceContext::AddRows(std::span<const v1::Row> rows) {
  for (const v1::Row& row : rows) {
    const v1::Kind& kind = world_.kind(row.state().kind());
    Entity& entity = contents_.Add(EntityId{row.id()}, kind, row.state(),
                                   contents_.Find(EntityId{row.parent()}));
    entity.state.set_closure(ReconcileClosure(row.state().closure(), kind));
    hooks_.OnExpiryChanged(entity);
  }
  Entity& root = *contents_.Find(EntityId{rows.front().id()});
  // A walk continues after its shard has moved, unless the Place has shrunk around it.
  const Motion motion = root.motion();
  if (motion.end > now_ && Contains(definition_, motion.from) && Contains(definition_, motion.to)) {
    hooks_.OnWalkResumed(root);
  } else {
    *root.state.mutable_motion() =
        ToProto(Motion::Resting(ClampToPlace(definition_, motion.At(now_))));
  }
  lasting_.OnMoved(root);
  for (const v1::Row& row : rows) hooks_.OnEntered(*contents_.Find(EntityId{row.id()}));
  return root;
}

void PlaceContext::StartActors(Entity& root) {
  for (const Entity* entity : TreeOf(root)) {
    if (!IsActor(*entity->kind)) continue;
    effects_.Add(effect::StartActors{entity->id, entity->kind, entity->state, random_.Next(),
                                     !entity->kind->relays().empty()});
  }
}

void PlaceContext::Join(Entity& root, const std::optional<v1::Result>& result) {
  for (Entity* entity : TreeOf(root)) {
    if (IsActor(*entity->kind)) dispatcher_.Join(*entity, entity == &root ? result : std::nullopt);
  }
}

void PlaceContext::Activate(Entity& root) {
  StartActors(root);
  Join(root);
}

void PlaceContext::Leave(Entity& root) {
  for (const Entity* entity : TreeOf(root)) {
    if (IsActor(*entity->kind)) dispatcher_.Leave(*entity);
  }
}

void PlaceContext::Move(Entity& entity, Entity* holder) {
  const Vec spot = entity.motion().At(now_);
  // The old holder's row does not change, but must not be stored as older than this move.
  if (entity.holder != nullptr) writes_.MarkDirty(entity.holder->id, Durability::kHard);
  if (entity.state.holding() == v1::HOLDING_WORN) lasting_.OnChanged(*entity.holder);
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
  lasting_.OnMoved(entity);
  writes_.MarkDirty(entity.id, Durability::kHard);
}

void PlaceContext::SetWorn(Entity& garment) {
  garment.state.set_holding(v1::HOLDING_WORN);
  lasting_.OnChanged(*garment.holder);
  writes_.MarkDirty(garment.id, Durability::kHard);
}

void PlaceContext::Seat(Entity& creature, Entity* seat) {
  contents_.Seat(creature, seat);
  if (seat != nullptr) SetMotion(creature, seat->motion());
  MarkChanged(creature, Durability::kHard);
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
  lasting_.OnMotion(entity);
  writes_.MarkDirty(entity.id, Durability::kSoft);
}

void PlaceContext::MarkChanged(Entity& entity, Durability durability) {
  lasting_.OnChanged(entity);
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
    if (IsActor(*gone->kind)) effects_.Add(effect::StopActors{gone->id});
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
  for (const Entity* gone : TreeOf(entity)) timers_.CancelAll(gone->handle);
  if (entity.state.holding() == v1::HOLDING_WORN) lasting_.OnChanged(*entity.holder);
  lasting_.OnLeaving(entity);
  contents_.Remove(entity);
}

// Only a creature's actors have state that its row may lack, so nothing need be collected first.
void PlaceContext::Export(Entity& thing, const v1::Place& to) {
  const ShardId shard = world_.ShardOf(to);
  const EntityId beyond = PlaceId(to.key());
  Move(thing, nullptr);
  Leave(thing);
  thing.state.clear_motion();
  thing.state.set_came_from(Raw(id_));
  for (const Entity* gone : TreeOf(thing)) {
    v1::Row row = writes_.RowOf(*gone);
    row.set_shard(Raw(shard));
    row.set_presence(v1::PRESENCE_ARRIVING);
    if (gone == &thing) row.set_parent(Raw(beyond));
    writes_.Export(std::move(row));
    if (IsActor(*gone->kind)) effects_.Add(effect::StopActors{gone->id});
  }
  if (shard != shard_lease_.fence.shard) ++effects_.crossings;
  v1::PlaceMessage notice;
  notice.mutable_arrival()->set_entity(Raw(thing.id));
  SendWhenDurable(beyond, std::move(notice));
  Remove(thing);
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
