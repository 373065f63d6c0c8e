// The checks for everything that a command moves. Their refusals name things only as the actor did,
// and give no numbers, so they reveal no more than trying would.
#pragma once

#include <optional>

#include "actors/rules/bulk/fit.h"
#include "actors/rules/verbs/verb_context.h"

namespace umwelt::verbs {

// Why `thing` cannot go into `holder`, or onto the floor if that is null. Nothing if it can.
std::optional<Answer> CheckMove(const VerbContext& context, const NamedEntity& thing,
                                Entity* holder);

// Why `thing` cannot be taken out of its holder, to be eaten or to leave the Place.
std::optional<Answer> CheckRemoval(const VerbContext& context, const NamedEntity& thing);

// Why the actor, or the thing that it pushes, cannot pass an exit and enter the Place beyond. May
// return a question for that Place, after which the rule is run again.
std::optional<VerbResult> CheckPassage(const VerbContext& context, const NamedEntity& traveller,
                                       const v1::Exit& exit);

Answer RefuseFitFailure(const VerbContext& context, const NamedEntity& thing,
                        const bulk::FitFailure& failure);

}  // namespace umwelt::verbs
