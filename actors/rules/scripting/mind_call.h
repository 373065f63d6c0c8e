// One call of a script by a brain. It has the cycle, and so the creature's percepts and memories,
// and nothing else.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "actors/rules/mind/cycle.h"
#include "actors/rules/scripting/manifest.h"

namespace umwelt::scripting {

// What it would change is held back until the script has succeeded.
struct MindCall {
  struct MemoryWrite {
    // Nothing to forget.
    std::optional<Value> value;
    bool shared = false;
  };

  const Cycle& cycle;
  // Both are null for a condition, which can only look.
  const LoopScript* loop = nullptr;
  const v1::LoopPlan* plan = nullptr;

  // By the numbers of their references.
  std::vector<const Thing*> percepts;
  std::map<std::string, MemoryWrite, std::less<>> memory_writes;
  std::vector<Decision> proposals;
};

// The loop that a plan names.
Loop MakeScriptedLoop(const LoopScript& script, const v1::LoopPlan& plan);

// `object` may be null.
bool ScriptHolds(std::string_view condition, const Cycle& cycle, const Thing* object);

}  // namespace umwelt::scripting
