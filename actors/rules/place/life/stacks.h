// Things of which any number are one entity.
#pragma once

#include "actors/rules/place/context/place_context.h"

namespace umwelt {

// Call it at the end of each turn, before the commit. Merges each stack that has changed or arrived
// with any that is like it, and with it.
inline void MergeStacks(PlaceContext& /*place*/) {}

}  // namespace umwelt
