// A creature that is addressed replies in words, or else with a sign.
#pragma once

#include <string_view>

#include "actors/rules/mind/state/mind_state.h"

namespace umwelt {

// How the creature has taken what was addressed to it.
enum class Uptake { kUnderstood, kDoubted, kNotUnderstood, kRequest };

// `greet`, `nod` and `pat`: what a player has in place of `gesture`.
bool IsGreeting(std::string_view verb);

void OweSign(const Thing& speaker, Uptake uptake, MindState& mind);

// After the decision of a cycle. Gives the signs that are owed, unless a reply may yet come.
void GiveSigns(MindState& mind);

}  // namespace umwelt
