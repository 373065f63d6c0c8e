#include "actors/rules/place/context/place_context.h"

#include <stdexcept>
#include <utility>

#include "actors/rules/place/life/timed_states.h"
#include "actors/rules/place/travel/walking.h"
#include "actors/rules/scripting/reactions.h"

namespace umwelt {
namespace {

v1::Holding HoldingBy(const Entity* holder) {
  if (holder == nullptr) return v1::HOLDING_UNSPECIFIED;
  return holder->kind->creature() ? v1::HOLDING_CARRIED : v1::HOLDING_INSIDE;
}

// A builder may have given the kind a lid or a lock, or taken one away, since the row was written.
v1::Closure Reconcile(v1::Closure stored, const v1::Kind& kind) {
  if (kind.closure() == v1::CLOSURE_UNSPECIFIED) {
    return kind.container() ? stored : v1::CLOSURE_UNSPECIFIED;
  }
  return stored == v1::CLOSURE_UNSPECIFIED ? kind.closure() : stored;
}

}  // namespace

EntityId Tenancy::NewId() {
  const uint32_t counter = ++counter_;
  if ((counter >> kCounterBits) != 0) throw std::overflow_error("the epoch has run out of ids");
  return MakeEntityId(lease, counter);
}

Site::Site(Tenancy& tenancy, const v1::Place& place, uint64_t seed)
    : tenancy(tenancy),
      world(tenancy.world),
      place(place),
      id(PlaceId(place.key())),
      random(seed),
      contents(place, random.Next()),
      scenery(world, place, contents, now),
      advertiser(place, contents),
      dispatcher(world, place, contents, scenery, advertiser, effects,
                 tenancy.pacing.flush_interval),
      ledger(tenancy.lease, id, state, contents, effects) {
  state.set_key(place.key());
}

Entity& Site::Create(const v1::Kind& kind, Entity* holder, EntityId fixed_id) {
  v1::EntityState fresh;
  fresh.set_kind(kind.key());
  fresh.set_closure(kind.closure());
  fresh.set_holding(HoldingBy(holder));
  if (holder == nullptr) *fresh.mutable_motion()->mutable_to() = ToProto(RandomSpot(place, random));
  fresh.set_facing(static_cast<float>(random.Below(360)));
  if (kind.lamp().starts_lit()) fresh.mutable_flame()->set_lit_ms(MillisOf(now));
  if (kind.rots_ms() > 0) fresh.set_rots_ms(MillisOf(now) + kind.rots_ms());
  const EntityId new_id = fixed_id != EntityId::kNone ? fixed_id : tenancy.NewId();
  Entity& entity = contents.Add(new_id, kind, std::move(fresh), holder);
  entity.state.set_amount(entity.body.amount());
  AwaitExpiry(*this, entity);
  scenery.Moved(entity);
  ledger.Touch(entity.id, Durability::kHard);
  scripting::Welcome(*this, &entity);
  return entity;
}

Entity& Site::Admit(std::span<const v1::Row> rows) {
  for (const v1::Row& row : rows) {
    const v1::Kind& kind = world.kind(row.state().kind());
    Entity& entity =
        contents.Add(EntityId{row.id()}, kind, row.state(), contents.Find(EntityId{row.parent()}));
    entity.state.set_closure(Reconcile(row.state().closure(), kind));
    AwaitExpiry(*this, entity);
  }
  Entity& root = *contents.Find(EntityId{rows.front().id()});
  // A walk goes on when its shard has moved, but the Place may have been made smaller.
  const Motion motion = root.motion();
  if (motion.end > now && Contains(place, motion.from) && Contains(place, motion.to)) {
    FollowWalk(*this, root, Handle::kNone);
  } else {
    *root.state.mutable_motion() = ToProto(Motion::Resting(Confine(place, motion.At(now))));
  }
  scenery.Moved(root);
  for (const v1::Row& row : rows) scripting::Welcome(*this, contents.Find(EntityId{row.id()}));
  return root;
}

void Site::Awaken(Entity& root) {
  for (const Entity* entity : TreeOf(root)) {
    if (!IsActor(*entity->kind)) continue;
    effects.Add(effect::Awaken{entity->id, entity->kind, entity->state, random.Next(),
                               !entity->kind->relays().empty()});
  }
}

void Site::Join(Entity& root, const std::optional<v1::Result>& result) {
  for (const Entity* entity : TreeOf(root)) {
    if (IsActor(*entity->kind)) dispatcher.Join(*entity, entity == &root ? result : std::nullopt);
  }
}

void Site::Leave(Entity& root) {
  for (const Entity* entity : TreeOf(root)) {
    if (IsActor(*entity->kind)) dispatcher.Leave(*entity);
  }
}

void Site::Move(Entity& entity, Entity* holder) {
  const Vec spot = entity.motion().At(now);
  // Its old holder's row does not change, but must not be stored as older than this move.
  if (entity.holder != nullptr) ledger.Touch(entity.holder->id, Durability::kHard);
  if (entity.state.holding() == v1::HOLDING_WORN) scenery.Altered(*entity.holder);
  // Its own old facing would tell it from others like it, wherever it went.
  if (entity.holder != nullptr) entity.state.set_facing(entity.holder->state.facing());
  contents.Move(entity, holder);
  entity.state.set_holding(HoldingBy(holder));
  // What the dead have left is no longer litter once somebody wants it.
  for (Entity* taken : holder != nullptr ? TreeOf(entity) : std::vector<Entity*>()) {
    if (taken->state.rots_ms() == 0 || taken->kind->rots_ms() > 0) continue;
    taken->state.clear_rots_ms();
    AwaitExpiry(*this, *taken);
    ledger.Touch(taken->id, Durability::kHard);
  }
  entity.state.clear_motion();
  if (holder == nullptr) *entity.state.mutable_motion() = ToProto(Motion::Resting(spot));
  scenery.Moved(entity);
  ledger.Touch(entity.id, Durability::kHard);
}

void Site::Seat(Entity& creature, Entity* seat) {
  contents.Seat(creature, seat);
  if (seat != nullptr) SetMotion(creature, seat->motion());
  Alter(creature, Durability::kHard);
}

void Site::SetAmount(Entity& fluid, bulk::Millilitres amount) {
  fluid.state.set_amount(amount);
  fluid.body.SetAmount(amount);
  Alter(fluid, Durability::kHard);
}

void Site::SetMotion(Entity& entity, const Motion& motion) {
  *entity.state.mutable_motion() = ToProto(motion);
  if (!motion.resting())
    entity.state.set_facing(static_cast<float>(Bearing(motion.from, motion.to)));
  scenery.Moved(entity);
  ledger.Touch(entity.id, Durability::kSoft);
}

void Site::Alter(Entity& entity, Durability durability) {
  scenery.Altered(entity);
  if (entity.exit == nullptr) ledger.Touch(entity.id, durability);
}

void Site::Destroy(Entity& entity) {
  Leave(entity);
  for (const Entity* gone : TreeOf(entity)) {
    ledger.Delete(gone->id);
    if (IsActor(*gone->kind)) effects.Add(effect::Dismiss{gone->id});
  }
  Remove(entity);
}

// The scenery is told last, since whatever goes before may have had it make a panorama.
void Site::Remove(Entity& entity) {
  for (const Entity* gone : TreeOf(entity)) timers.CancelAll(gone->handle);
  if (entity.state.holding() == v1::HOLDING_WORN) scenery.Altered(*entity.holder);
  scenery.Moved(entity);
  contents.Remove(entity);
}

// Only a creature's actors have state that its row may lack, so nothing need be collected first.
void Site::Export(Entity& thing, const v1::Place& to) {
  const ShardId shard = world.ShardOf(to);
  const EntityId beyond = PlaceId(to.key());
  Move(thing, nullptr);
  Leave(thing);
  thing.state.clear_motion();
  thing.state.set_came_from(Raw(id));
  for (const Entity* gone : TreeOf(thing)) {
    v1::Row row = ledger.RowOf(*gone);
    row.set_shard(Raw(shard));
    row.set_presence(v1::PRESENCE_ARRIVING);
    if (gone == &thing) row.set_parent(Raw(beyond));
    ledger.Export(std::move(row));
    if (IsActor(*gone->kind)) effects.Add(effect::Dismiss{gone->id});
  }
  if (shard != tenancy.lease.shard) ++effects.crossings;
  v1::PlaceMessage notice;
  notice.mutable_arrival()->set_entity(Raw(thing.id));
  SendWhenDurable(beyond, std::move(notice));
  Remove(thing);
}

void Site::Send(EntityId to, v1::PlaceMessage message) {
  message.set_from(Raw(id));
  message.set_to(Raw(to));
  effects.Add(effect::Send{std::move(message)});
}

void Site::SendWhenDurable(EntityId to, v1::PlaceMessage message) {
  ledger.AfterCommits([this, to, message = std::move(message)] { Send(to, message); });
}

}  // namespace umwelt
