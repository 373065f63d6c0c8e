// What a service's scripts can do, and what they cannot.
#pragma once

#include <optional>
#include <string_view>

#include "actors/rules/scripting/entity_api.h"
#include "actors/rules/scripting/entity_arguments.h"

namespace umwelt::scripting {

// Defines the type of an index.
void OpenServiceApi(lua_State* lua);

// In a service: pushes its `key` or its `index`, if that is the name, and raises an error for a
// field or a method that needs a Place.
bool PushServiceField(lua_State* lua, const EntityRef& ref, std::string_view name);
void CheckNeedsNoPlace(lua_State* lua, const EntityRef& ref, std::string_view name);

// Undoes a failed call's changes to its index, if it has any.
void DiscardIndexChanges(PlaceContext& place, const Entity* owner);

// Runs one of an owner's handlers, which may be a service. `call` finds the handler and the owner
// on the stack.
std::optional<Answer> RunFor(Entity* owner, ScriptTransaction& transaction,
                             const LuaFunction& handler, const auto& call) {
  if (transaction.place().is_host()) transaction.set_service(owner);
  std::optional<Answer> stop = transaction.Run(handler, [&](lua_State* lua) {
    PushEntity(lua, owner);
    call(lua);
  });
  if (stop) DiscardIndexChanges(transaction.place(), owner);
  return stop;
}

}  // namespace umwelt::scripting
