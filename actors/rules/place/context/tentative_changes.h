// Changes to a Place that no sense, actor or store learns of, and that are always undone.
#pragma once

#include <functional>
#include <set>
#include <vector>

#include "actors/rules/place/context/place_context.h"

namespace umwelt {

class TentativeChanges {
 public:
  explicit TentativeChanges(PlaceContext& place) : place_(place) {}
  TentativeChanges(const TentativeChanges&) = delete;
  TentativeChanges& operator=(const TentativeChanges&) = delete;
  ~TentativeChanges() { Undo(); }

  v1::EntityState& EditState(Entity& entity);
  // A null owner or holder is the Place.
  v1::ScriptState& EditScriptState(Entity* owner);
  void Move(Entity& entity, Entity* holder);
  void SetCount(Entity& stack, uint64_t count);

  void Undo();

 private:
  PlaceContext& place_;
  // Whose state has an undo step already. Null is the Place.
  std::set<const Entity*> saved_;
  std::vector<std::function<void()>> undo_steps_;
};

}  // namespace umwelt
