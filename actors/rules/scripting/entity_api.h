// What a script that runs in a Place can do: `here`, entities, `refuse` and `now`.
#pragma once

#include <memory>
#include <span>
#include <string>
#include <string_view>

#include "umwelt/v1/common.pb.h"

struct lua_State;

namespace umwelt {
struct Entity;
}

namespace umwelt::scripting {

void OpenEntityApi(lua_State* lua);

// Null is the Place.
void PushEntity(lua_State* lua, Entity* entity);
// Pushes a list. Returns 1, the number of results, for a lua_CFunction to return.
int PushEntities(lua_State* lua, std::span<Entity* const> entities);
// Sets a field of the table on top, unless the entity is null.
void SetEntity(lua_State* lua, const char* key, Entity* entity);

// Raises an error if the name is reserved for a built-in attribute.
void CheckPropertyName(lua_State* lua, std::string_view name);

// The text at `index`, sanitized for a player to read. Empty for nil.
std::string MessageAt(lua_State* lua, int index);
// For Answer::data. Null unless it is a table.
std::shared_ptr<const v1::Data> ResultDataAt(lua_State* lua, int index);

}  // namespace umwelt::scripting
