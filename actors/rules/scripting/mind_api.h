// What a loop or a condition can do: `mind`, its memory and its percepts.
#pragma once

struct lua_State;

namespace umwelt {
struct Thing;
}

namespace umwelt::scripting {

void OpenMindApi(lua_State* lua);

void PushMind(lua_State* lua);
// Nil for null.
void PushPercept(lua_State* lua, const Thing* thing);

}  // namespace umwelt::scripting
