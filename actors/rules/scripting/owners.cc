#include "actors/rules/scripting/owners.h"

#include "actors/rules/scripting/scripts.h"

namespace umwelt::scripting {

std::optional<Entity*> FindOwner(const PlaceContext& place, Handle handle) {
  Entity* entity = place.contents().Find(handle);
  return entity != nullptr || handle == Handle::kNone ? std::optional(entity) : std::nullopt;
}

std::vector<const LuaFunction*> HandlersOf(const PlaceContext& place, const Entity* owner,
                                           Trigger trigger, std::optional<std::string_view> name) {
  std::vector<const LuaFunction*> handlers;
  const Scripts* scripts = place.world().scripts();
  if (scripts == nullptr) return handlers;
  for (const Reaction* reaction : owner != nullptr ? scripts->ReactionsOf(*owner->kind)
                                                   : scripts->ReactionsOf(place.definition())) {
    if (reaction->trigger == trigger && reaction->IsFor(owner != nullptr && owner->player()) &&
        name.value_or(reaction->name) == reaction->name)
      handlers.push_back(&reaction->handler);
  }
  return handlers;
}

}  // namespace umwelt::scripting
