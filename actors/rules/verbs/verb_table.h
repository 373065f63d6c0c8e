// The built-in verbs. A new one is a rule in this folder (declared in verb_rules.h), a row in
// verb_table.cc and a test in tests/play.
#pragma once

#include <span>

#include "actors/rules/core/verb.h"

namespace umwelt {

// World::verbs has the scripts' too. Rows may share a name, where one word does two things: "close
// door" and "close eyes".
std::span<const Verb> BuiltInVerbs();

// What a built-in verb's row says besides its Verb. Most rows leave all of it out.
struct VerbTraits {
  // Which things count against the player's rate, besides those that the command names.
  enum class Cost {
    // What is in its objects. For a verb of the entity alone with no object, the whole scene.
    kObjectContents,
    kNone,
    kScene,
    kBelongings,
    kSceneOrBelongings,
  };
  // May be false only if the rule refuses every thing of the kind. See HideTrueKind.
  using KindTest = bool (*)(const v1::Kind& kind, const VerbContext& context);

  Cost cost = Cost::kObjectContents;
  KindTest accepts_object = nullptr;
  KindTest accepts_target = nullptr;
  // The object may be the door of a hidden exit, which is not perceived.
  bool finds_hidden_doors = false;
  // A final "please" or "!" is part of the <words>, as it is in speech.
  bool keeps_ending = false;
};

// The defaults, for a script's verb.
VerbTraits TraitsOf(const Verb& verb);

}  // namespace umwelt
