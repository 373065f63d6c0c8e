#include "actors/rules/scripting/owners.h"

#include "actors/rules/scripting/scripts.h"

namespace umwelt::scripting {

std::optional<Entity*> FindOwner(const Site& site, Handle handle) {
  Entity* entity = site.contents.Find(handle);
  return entity != nullptr || handle == Handle::kNone ? std::optional(entity) : std::nullopt;
}

std::vector<const Handler*> HandlersOf(const Site& site, const Entity* owner, Trigger trigger,
                                       std::optional<std::string_view> name) {
  std::vector<const Handler*> handlers;
  const Scripts* scripts = site.world.scripts();
  if (scripts == nullptr) return handlers;
  for (const Reaction* reaction :
       owner != nullptr ? scripts->ReactionsOf(*owner->kind) : scripts->ReactionsOf(site.place)) {
    if (reaction->trigger == trigger && name.value_or(reaction->name) == reaction->name)
      handlers.push_back(&reaction->handler);
  }
  return handlers;
}

}  // namespace umwelt::scripting
