// The stimuli that a Place has from all around, and those that are sent into it.
#pragma once

#include "actors/rules/place/context/place_context.h"

namespace umwelt {

// Sets the Place's ambient stimuli, and keeps them in step with the time of day.
void BeginAmbience(PlaceContext& place);

// Emits a signal as if from `source`, or if that is null from all around. One that lasts always
// comes from all around.
void Broadcast(PlaceContext& place, const v1::Signal& signal, Entity* source);

}  // namespace umwelt
