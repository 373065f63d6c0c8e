#include "actors/rules/place/state/containment.h"

#include <algorithm>
#include <iterator>
#include <utility>

#include "actors/rules/core/random.h"

namespace umwelt {
namespace {

bool HasInfluence(const Entity* entity) {
  return !entity->kind->confers().empty() || !entity->kind->lens().empty();
}

}  // namespace

bool Entity::IsWithin(const Entity& other) const {
  return holder != nullptr && (holder == &other || holder->IsWithin(other));
}

const Entity* Entity::NextHeld() const {
  if (holder == nullptr) return nullptr;
  const auto next = std::next(held_at);
  return next == holder->contents.end() ? nullptr : *next;
}

Motion Entity::motion() const {
  return holder != nullptr ? holder->motion() : FromProto(state.motion());
}

void ShiftPositions(v1::EntityState& state, Vec by) {
  if (by == Vec()) return;
  const auto shift = [by](v1::Point& point) { point = ToProto(FromProto(point) + by); };
  if (state.has_motion()) shift(*state.mutable_motion()->mutable_to());
  if (state.motion().has_from()) shift(*state.mutable_motion()->mutable_from());
  if (state.has_walk()) shift(*state.mutable_walk()->mutable_goal());
}

std::vector<Entity*> TreeOf(Entity& root) {
  std::vector<Entity*> tree = {&root};
  for (size_t next = 0; next < tree.size(); ++next) {
    const std::list<Entity*>& contents = tree[next]->contents;
    tree.insert(tree.end(), contents.begin(), contents.end());
  }
  return tree;
}

// A bijection, so no handle comes twice.
Handle Containment::HandleOf(uint64_t visit) const {
  return Handle{Mix(Mix(visit ^ secret_) + Mix(secret_, 1))};
}

Entity& Containment::Insert(std::map<uint64_t, Entity>& into, EntityId id, const v1::Kind& kind,
                            v1::EntityState state, Entity* holder) {
  const uint64_t visit = NextVisit();
  const Handle handle =
      state.has_carryover() ? Handle{state.carryover().handle()} : HandleOf(visit);
  Entity& entity = into[visit] = {id, handle, visit, &kind, std::move(state)};
  entity.body = bulk::Body(kind.bulk(), &entity.state);
  if (entity.state.amount() > 0) entity.body.SetAmount(entity.state.amount());
  if (entity.count() > 1) entity.body.SetCount(entity.count());
  Move(entity, holder);
  return entity;
}

Entity& Containment::Add(EntityId id, const v1::Kind& kind, v1::EntityState state, Entity* holder) {
  Entity& entity = Insert(entities_, id, kind, std::move(state), holder);
  by_id_[id] = &entity;
  by_handle_[entity.handle] = &entity;
  ++counts_[&kind];
  creatures_ += kind.creature() ? 1 : 0;
  if (kind.stacks()) added_stacks_.push_back(entity.handle);
  return entity;
}

Entity& Containment::AddGhost(EntityId id, const v1::Kind& kind, v1::EntityState state,
                              Entity* holder, const v1::Place& owner) {
  Entity& ghost = Insert(ghosts_, id, kind, std::move(state), holder);
  ghost.owner = &owner;
  if (holder == nullptr) ghost.body.MoveTo(nullptr);
  ghosts_by_handle_[ghost.handle] = &ghost;
  ghosts_by_id_[id] = &ghost;
  return ghost;
}

void Containment::Move(Entity& entity, Entity* holder, const Entity* next) {
  ++version_;
  const bool influences = HasInfluence(&entity);
  if (entity.holder != nullptr) {
    entity.holder->contents.erase(entity.held_at);
    if (influences) std::erase(entity.holder->influencing_contents, &entity);
  }
  entity.holder = holder;
  if (holder != nullptr) {
    auto& contents = holder->contents;
    entity.held_at = contents.insert(next != nullptr ? next->held_at : contents.end(), &entity);
    if (influences && next == nullptr) {
      holder->influencing_contents.push_back(&entity);
    } else if (influences) {
      holder->influencing_contents.clear();
      std::ranges::copy_if(contents, std::back_inserter(holder->influencing_contents),
                           HasInfluence);
    }
  }
  entity.body.MoveTo(&BodyOf(holder));
}

void Containment::Seat(Entity& creature, Entity* seat) {
  ++version_;
  creature.seat = seat;
  creature.state.set_seat(seat != nullptr ? Raw(seat->id) : 0);
  creature.body.MoveTo(&BodyOf(seat));
}

void Containment::Remove(Entity& entity) {
  Move(entity, nullptr);
  entity.body.MoveTo(nullptr);
  for (const Entity* gone : TreeOf(entity)) {
    if (gone->owner != nullptr) {
      ghosts_by_handle_.erase(gone->handle);
      if (FindGhost(gone->id) == gone) ghosts_by_id_.erase(gone->id);
      ghosts_.erase(uint64_t{gone->visit});
      continue;
    }
    --counts_[gone->kind];
    creatures_ -= gone->kind->creature() ? 1 : 0;
    by_id_.erase(gone->id);
    by_handle_.erase(gone->handle);
    entities_.erase(uint64_t{gone->visit});
  }
}

size_t Containment::CountOf(const v1::Kind& kind) const {
  const auto found = counts_.find(&kind);
  return found == counts_.end() ? 0 : found->second;
}

Entity* Containment::Find(EntityId id) const {
  const auto found = by_id_.find(id);
  return found == by_id_.end() ? nullptr : found->second;
}

Entity* Containment::Find(Handle handle) const {
  const auto found = by_handle_.find(handle);
  return found == by_handle_.end() ? nullptr : found->second;
}

Entity* Containment::FindGhost(EntityId id) const {
  const auto found = ghosts_by_id_.find(id);
  return found == ghosts_by_id_.end() ? nullptr : found->second;
}

Entity* Containment::FindGhost(Handle handle) const {
  const auto found = ghosts_by_handle_.find(handle);
  return found == ghosts_by_handle_.end() ? nullptr : found->second;
}

}  // namespace umwelt
