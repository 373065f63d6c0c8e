// The owner of a reaction is an entity, or where that is null or kNone, the Place.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "actors/rules/place/context/place_context.h"
#include "actors/rules/scripting/manifest.h"

namespace umwelt::scripting {

inline Handle HandleOf(const Entity* owner) {
  return owner != nullptr ? owner->handle : Handle::kNone;
}

// Nothing for an entity that has left.
std::optional<Entity*> FindOwner(const PlaceContext& place, Handle handle);

// An heir's come first. With no `name`, by any.
std::vector<const LuaFunction*> HandlersOf(const PlaceContext& place, const Entity* owner,
                                           Trigger trigger,
                                           std::optional<std::string_view> name = std::nullopt);

}  // namespace umwelt::scripting
