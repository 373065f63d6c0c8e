// The built-in verbs. A new one is a rule in this folder (declared in verb_rules.h), a row in
// verb_table.cc and a test in tests/play.
#pragma once

#include <span>

#include "actors/rules/core/verb.h"

namespace umwelt {

// World::verbs has the scripts' too. Rows may share a name, where one word does two things: "close
// door" and "close eyes".
std::span<const Verb> BuiltInVerbs();

}  // namespace umwelt
