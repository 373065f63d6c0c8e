// What a script in a Place can learn and change of where things are, and of the ground.
#pragma once

#include <string_view>

#include "actors/rules/scripting/entity_arguments.h"

namespace umwelt::scripting {

// An entity's `position`, `facing` and `speed`, and the methods that only the Place has. Each
// returns false if there is none of that name. The value to assign is the third argument, and it
// is left for a property if only a property could take it, as in `lever.position = "up"`.
bool PushSpaceField(lua_State* lua, const EntityRef& ref, std::string_view name);
bool AssignSpaceField(lua_State* lua, EntityRef& ref, std::string_view name);

// A point, or where an entity is.
Vec SpotAt(lua_State* lua, int index, std::string_view what);
// Where to put an entity. A spot outside the Place is an error, and the script is refused if a
// creature could not stand there.
Vec DestinationAt(lua_State* lua, int index, const EntityRef& ref);

}  // namespace umwelt::scripting
