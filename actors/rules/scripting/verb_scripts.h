// Scripts' part in a command: their own verbs, and their reactions to any.
#pragma once

#include "actors/rules/verbs/verb_context.h"

namespace umwelt::scripting {

// The rule of every verb that a script declares.
VerbResult RunVerb(const VerbContext& context);

// Runs a verb's rule between the reactions to it. The world must have scripts.
VerbResult RunWithReactions(const VerbContext& context);

// Whether a script may change what a command with this verb names, however far the verb reaches.
bool MayChange(const PlaceContext& place, const Verb& verb, const Entity& named);

}  // namespace umwelt::scripting
