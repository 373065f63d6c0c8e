// The built-in verbs. A new one is a rule in this folder (declared in verb_rules.h), a row in
// verb_table.cc, a name in core/later_names.h and a test in tests/play.
#pragma once

#include <span>
#include <string_view>

#include "actors/rules/core/verb.h"

namespace umwelt {

// World::verbs has the scripts' too. Rows may share a name, where one word does two things: "close
// door" and "close eyes".
std::span<const Verb> BuiltInVerbs();

bool IsBuiltIn(const Verb& verb);
// `walk` itself, at any pace.
bool IsWayOfWalking(const Verb& verb);

// Whether a script's verb takes a built-in one from the players: the built-in is a later one, and
// the script's has its name, or a form that begins with the same word as one of its own.
bool Displaces(std::string_view name, std::span<const std::string_view> forms,
               const Verb& built_in);

// The verbs of a world, as clients are told of them.
void ListVerbs(const v1::World& world, google::protobuf::RepeatedPtrField<v1::VerbInfo>& list);

}  // namespace umwelt
