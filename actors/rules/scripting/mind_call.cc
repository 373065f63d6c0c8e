#include "actors/rules/scripting/mind_call.h"

#include <utility>

#include "actors/rules/scripting/lua/stack.h"
#include "actors/rules/scripting/mind_api.h"
#include "actors/rules/scripting/scripts.h"

namespace umwelt::scripting {
namespace {

// Returns whether it succeeded.
bool RunMindCall(const LuaFunction& handler, MindCall& mind_call, const auto& call) {
  const Cycle& cycle = mind_call.cycle;
  return !cycle.world().scripts()->Run(handler,
                                       {.notes = cycle.mind.script_notes,
                                        .random = &cycle.random,
                                        .now = cycle.now,
                                        .mind_call = &mind_call},
                                       call);
}

}  // namespace

Loop MakeScriptedLoop(const LoopScript& script, const v1::LoopPlan& plan) {
  return [&script, &plan, rests_until = Time()](const Cycle& cycle) mutable {
    if (cycle.now < rests_until) return;
    MindCall mind_call{cycle, &script, &plan};
    if (!RunMindCall(script.think, mind_call, [](lua_State* lua) {
          PushMind(lua);
          lua_call(lua, 1, 0);
        })) {
      rests_until = cycle.now + kFailedLoopPause;
      return;
    }
    for (const auto& [path, recollection] : mind_call.memory_writes) {
      const auto& [value, shared] = recollection;
      value ? cycle.memory.Set(path, *value) : cycle.memory.Forget(path);
      if (shared) value ? cycle.other_side.Set(path, *value) : cycle.other_side.Forget(path);
    }
    for (Decision& decision : mind_call.proposals) cycle.Propose(std::move(decision));
  };
}

bool ScriptHolds(std::string_view condition, const Cycle& cycle, const Thing* object) {
  MindCall mind_call{cycle};
  bool holds = false;
  const LuaFunction& handler = cycle.world().scripts()->FindCondition(condition)->holds;
  return RunMindCall(handler, mind_call,
                     [&](lua_State* lua) {
                       PushMind(lua);
                       PushPercept(lua, object);
                       lua_call(lua, 2, 1);
                       holds = lua_toboolean(lua, -1) != 0;
                     }) &&
         holds;
}

}  // namespace umwelt::scripting
