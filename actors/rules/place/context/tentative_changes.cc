#include "actors/rules/place/context/tentative_changes.h"

namespace umwelt {

v1::EntityState& TentativeChanges::EditState(Entity& entity) {
  if (saved_.insert(&entity).second)
    undo_steps_.emplace_back([&entity, was = entity.state] { entity.state = was; });
  return entity.state;
}

v1::ScriptState& TentativeChanges::EditScriptState(Entity* owner) {
  if (owner != nullptr) return *EditState(*owner).mutable_script();
  v1::ScriptState& state = *place_.own_state_.mutable_script();
  if (saved_.insert(nullptr).second)
    undo_steps_.emplace_back([&state, was = state] { state = was; });
  return state;
}

void TentativeChanges::Move(Entity& entity, Entity* holder) {
  const bool placed = entity.body.holder() != nullptr;
  undo_steps_.emplace_back([this, &entity, from = entity.holder, next = entity.NextHeld(), placed] {
    place_.contents_.Move(entity, from, next);
    if (!placed) entity.body.MoveTo(nullptr);
  });
  place_.contents_.Move(entity, holder);
}

void TentativeChanges::SetCount(Entity& stack, uint64_t count) {
  undo_steps_.emplace_back([&stack, was = stack.count()] { stack.body.SetCount(was); });
  EditState(stack).set_count(count);
  stack.body.SetCount(count);
}

void TentativeChanges::Undo() {
  for (; !undo_steps_.empty(); undo_steps_.pop_back()) undo_steps_.back()();
  saved_.clear();
}

}  // namespace umwelt
