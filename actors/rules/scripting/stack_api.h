// What a script can do with stacks.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "actors/rules/scripting/entity_arguments.h"

namespace umwelt::scripting {

// As PushSpaceField and AssignSpaceField, for an entity's `count` and the methods that go with it.
bool PushStackField(lua_State* lua, const EntityRef& ref, std::string_view name);
bool AssignStackField(lua_State* lua, EntityRef& ref, std::string_view name);

// A whole number from 0 to kMaxStackCount.
uint64_t CountAt(lua_State* lua, int index);

// These two are in entity_methods.cc.
// At any depth: holders first, and otherwise in order of arrival. `kind` may be null.
std::vector<Entity*> EntitiesWithin(lua_State* lua, const EntityRef& holder, const v1::Kind* kind);
// BeginChange, for a change that adds an entity to the Place.
ScriptTransaction& BeginCreation(lua_State* lua, EntityRef& ref);

}  // namespace umwelt::scripting
