// What a script can do with stacks.
#pragma once

#include <string_view>

#include "actors/rules/scripting/entity_arguments.h"

namespace umwelt::scripting {

// As PushSpaceField and AssignSpaceField, for an entity's `count` and the methods that go with it.
inline bool PushStackField(lua_State*, const EntityRef&, std::string_view) { return false; }
inline bool AssignStackField(lua_State*, EntityRef&, std::string_view) { return false; }

}  // namespace umwelt::scripting
