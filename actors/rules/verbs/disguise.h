// Keeps refusals from telling what a thing under an illusion truly is.
#pragma once

#include "actors/rules/verbs/verb_context.h"

namespace umwelt {

// The kind that others perceive the entity as.
const v1::Kind& ApparentKindOf(const VerbContext& context, Entity& entity);

// Filters a built-in rule's result. If that is a refusal, and the verb cannot be done to what an
// operand seems to be, returns the refusal that such a thing would get. Any other refusal may show
// that the thing is not what it seems, but never what it is.
VerbResult HideTrueKind(const VerbContext& context, VerbResult result);

}  // namespace umwelt
