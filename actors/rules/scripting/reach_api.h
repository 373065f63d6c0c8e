// How a script reaches beyond its Place: letters, instances, its players' clients and channels.
#pragma once

#include <string_view>

#include "actors/rules/scripting/entity_arguments.h"

namespace umwelt::scripting {

// Defines `announce`.
void OpenChannelApi(lua_State* lua);

// Each ends with a null entry. An older world may keep a property of one of these names, so a
// method exists only in a world whose scripts call it. See Scripts::CallsMethod.
const luaL_Reg* ReachMethods();
const luaL_Reg* ChannelMethods();

}  // namespace umwelt::scripting
