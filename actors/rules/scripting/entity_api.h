// What a script that runs in a Place can do: `here`, entities, `refuse` and `now`.
#pragma once

#include <string>
#include <string_view>

struct lua_State;

namespace umwelt {
struct Entity;
}

namespace umwelt::scripting {

void OpenEntityApi(lua_State* lua);

// Null is the Place.
void PushEntity(lua_State* lua, Entity* entity);
// Sets a field of the table on top, unless the entity is null.
void SetEntity(lua_State* lua, const char* key, Entity* entity);

// Raises an error if it is a name that the rules give meaning to.
void CheckPropertyName(lua_State* lua, std::string_view name);

// Fit to show to a player, and otherwise as the script wrote it. Empty for nil.
std::string MessageAt(lua_State* lua, int index);

}  // namespace umwelt::scripting
