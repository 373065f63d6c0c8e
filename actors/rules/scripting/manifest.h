// What a world's scripts declare.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "actors/rules/scripting/note.h"
#include "actors/rules/verbs/verb.h"

namespace umwelt::scripting {

// A Lua function. Loading is deterministic, so it has the same number in every sandbox.
struct Handler {
  int number = 0;
  ScriptLine where;

  explicit operator bool() const { return number != 0; }
};

struct VerbScript {
  ScriptLine where;
  std::string name;
  std::vector<std::string> forms;
  std::string help;
  std::string narration;
  Scope object = Scope::kAnything;
  Scope target = Scope::kAnything;
  Range range = Range::kReach;
  bool speech = false;
  // Absent for an event.
  Handler run;
};

enum class Trigger { kTries, kBefore, kInstead, kAfter, kOn, kTimer, kStart, kDescribe };

struct Reaction {
  // Of its `kind` or `place`.
  ScriptLine where;
  bool of_place = false;
  std::string owner;
  Trigger trigger = Trigger::kStart;
  // A verb's or a timer's.
  std::string name;
  Handler handler;
};

struct LoopScript {
  ScriptLine where;
  std::string name;
  // With their usual values. `weight` is always among them.
  std::vector<v1::Property> settings;
  Handler think;
};

struct ConditionScript {
  ScriptLine where;
  std::string name;
  Handler holds;
};

struct Manifest {
  std::vector<VerbScript> verbs;
  std::vector<Reaction> reactions;
  std::vector<LoopScript> loops;
  std::vector<ConditionScript> conditions;
  // Names that have been given, and no table for them yet.
  std::map<std::string, ScriptLine> unfinished;
};

}  // namespace umwelt::scripting
