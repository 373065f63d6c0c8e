// Keeps refusals from telling what a thing under an illusion truly is.
#pragma once

#include "actors/rules/verbs/verb_context.h"

namespace umwelt {

// The kind that others perceive it as.
const v1::Kind& ApparentKindOf(const VerbContext& context, Entity& entity);

// Takes the verdict of a built-in rule. If that is a refusal, and the verb could not be done to
// what an operand seems to be, it gives the refusal that such a thing would get. Otherwise a
// refusal may show that the thing is not what it seems, but never what it is.
VerbResult HideTrueKind(const VerbContext& context, VerbResult verdict);

}  // namespace umwelt
