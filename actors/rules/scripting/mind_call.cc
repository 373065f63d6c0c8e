#include "actors/rules/scripting/mind_call.h"

#include <utility>

#include "actors/rules/scripting/mind_api.h"
#include "actors/rules/scripting/scripts.h"
#include "actors/rules/scripting/lua/stack.h"

namespace umwelt::scripting {
namespace {

// Returns whether it succeeded.
bool Ponder(const Handler& handler, Thought& thought, const auto& call) {
  const Cycle& cycle = thought.cycle;
  return !cycle.world().scripts()->Run(handler,
                                       {.notes = cycle.psyche.script_notes,
                                        .random = &cycle.random,
                                        .now = cycle.now,
                                        .thought = &thought},
                                       call);
}

}  // namespace

Loop MakeScriptedLoop(const LoopScript& script, const v1::LoopPlan& plan) {
  return [&script, &plan, rests_until = Time()](const Cycle& cycle) mutable {
    if (cycle.now < rests_until) return;
    Thought thought{cycle, &script, &plan};
    if (!Ponder(script.think, thought, [](lua_State* lua) {
          PushMind(lua);
          lua_call(lua, 1, 0);
        })) {
      rests_until = cycle.now + kLoopRest;
      return;
    }
    for (const auto& [path, recollection] : thought.recollections) {
      const auto& [value, shared] = recollection;
      value ? cycle.memory.Set(path, *value) : cycle.memory.Forget(path);
      if (shared) value ? cycle.other_side.Set(path, *value) : cycle.other_side.Forget(path);
    }
    for (Decision& decision : thought.proposals) cycle.Propose(std::move(decision));
  };
}

bool ScriptHolds(std::string_view condition, const Cycle& cycle, const Thing* object) {
  Thought thought{cycle};
  bool holds = false;
  const Handler& handler = cycle.world().scripts()->FindCondition(condition)->holds;
  return Ponder(handler, thought,
                [&](lua_State* lua) {
                  PushMind(lua);
                  PushPercept(lua, object);
                  lua_call(lua, 2, 1);
                  holds = lua_toboolean(lua, -1) != 0;
                }) &&
         holds;
}

}  // namespace umwelt::scripting
