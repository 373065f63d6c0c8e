// What a world's scripts declare.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "actors/rules/core/channel.h"
#include "actors/rules/core/script_note.h"
#include "actors/rules/core/verb.h"

namespace umwelt::scripting {

// A Lua function. Loading is deterministic, so it has the same number in every sandbox.
struct LuaFunction {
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
  bool secret = false;
  // Absent for an event.
  LuaFunction run;
  // In place of `run`.
  std::optional<ChannelVerb> channel;
};

enum class Trigger {
  kTries,
  kBefore,
  kInstead,
  kAfter,
  kOn,
  kTimer,
  kStart,
  kDescribe,
  kLetter,
  kReturned,
  kKnows,
  kLogin,
  kLogout,
  kDeleted,
  kExport
};

// The owner of the reactions that every player's character has, whatever its kind.
inline constexpr std::string_view kEveryPlayer = "#players";

struct Reaction {
  // The line of the enclosing `kind` or `place`.
  ScriptLine where;
  bool of_place = false;
  std::string owner;
  Trigger trigger = Trigger::kStart;
  // The name of the verb, the timer or the letter. For a list under `knows`, its names.
  std::string name;
  LuaFunction handler;

  bool IsFor(bool player) const { return player || owner != kEveryPlayer; }
};

struct LoopScript {
  ScriptLine where;
  std::string name;
  // With their default values. The first is always `weight`.
  std::vector<v1::Property> settings;
  LuaFunction think;
};

struct ConditionScript {
  ScriptLine where;
  std::string name;
  LuaFunction holds;
};

// Positions in a list of scripts, by their names.
using ScriptIndex = std::map<std::string, size_t, std::less<>>;

struct Manifest {
  std::vector<VerbScript> verbs;
  std::vector<Reaction> reactions;
  std::vector<LoopScript> loops;
  std::vector<ConditionScript> conditions;
  std::vector<ChannelSpec> channels;
  // The keys of their kinds.
  std::set<std::string> services;
  ScriptIndex verb_index, loop_index, condition_index;
  // The verb that each spelling means, such as "get <thing>". Includes the built-in verbs.
  std::map<std::string, std::string> spellings;
  // Declarations that have a name, but no table yet.
  std::map<std::string, ScriptLine> unfinished;
};

}  // namespace umwelt::scripting
