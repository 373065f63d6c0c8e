// What becomes of creatures when the ground changes, or their speed does.
#pragma once

#include "actors/rules/place/context/place_context.h"

namespace umwelt {

// Call it at the end of each turn. Whoever is in a blocked cell gets out of it, and each journey
// that the turn's changes affect goes on by a new stretch. Any other is left just as it is, since
// even a fresh stretch would tell a player that something unseen had changed.
void AdaptToChanges(PlaceContext& place);

}  // namespace umwelt
