// Scripts' part in a command: their own verbs, and their reactions to any.
#pragma once

#include "actors/rules/core/verb.h"

namespace umwelt::scripting {

// The rule of every verb that a script declares.
Verdict RunVerb(const Deed& deed);

// Runs a verb's rule between the reactions to it. The world must have scripts.
Verdict RunWithReactions(const Deed& deed);

}  // namespace umwelt::scripting
