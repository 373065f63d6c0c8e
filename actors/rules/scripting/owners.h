// The owner of a reaction is an entity or the Place. A null entity, or kNone, means the Place.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "actors/rules/place/context/place_context.h"
#include "actors/rules/scripting/manifest.h"

namespace umwelt::scripting {

inline Handle HandleOf(const Entity* owner) {
  return owner != nullptr ? owner->handle : Handle::kNone;
}

inline const v1::ScriptState& ScriptStateOf(const PlaceContext& place, const Entity* owner) {
  return owner != nullptr ? owner->state.script() : place.own_state().script();
}

// The key of the owner's kind, or of the Place.
inline const std::string& KeyOf(const PlaceContext& place, const Entity* owner) {
  return owner != nullptr ? owner->kind->key() : place.definition().key();
}

// Nothing for an entity that has left.
std::optional<Entity*> FindOwner(const PlaceContext& place, Handle handle);

// A kind's own handlers come before inherited ones. With no `name`, any name matches.
std::vector<const LuaFunction*> HandlersOf(const PlaceContext& place, const Entity* owner,
                                           Trigger trigger,
                                           std::optional<std::string_view> name = std::nullopt);

}  // namespace umwelt::scripting
