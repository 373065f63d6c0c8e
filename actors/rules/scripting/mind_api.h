// Scripts in a brain: loops and conditions. A call can reach the cycle, and so the creature's
// percepts and memories, and nothing else.
#pragma once

#include <string_view>

#include "actors/rules/mind/cycle.h"
#include "actors/rules/scripting/manifest.h"

struct lua_State;

namespace umwelt::scripting {

// Defines the Lua types of `mind`, its memory and its percepts.
void OpenMindApi(lua_State* lua);

Loop MakeScriptedLoop(const LoopScript& script, const v1::LoopPlan& plan);

// `object` may be null.
bool ScriptHolds(std::string_view condition, const Cycle& cycle, const Thing* object);

}  // namespace umwelt::scripting
