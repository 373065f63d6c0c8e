// A Place's ambient stimuli, and the signals that are sent into it.
#pragma once

#include "actors/rules/place/context/place_context.h"

namespace umwelt {

// Sets the Place's ambient stimuli, and keeps them in step with the time of day.
void BeginAmbience(PlaceContext& place);

// Emits a signal from `source`, or from all around if that is null or the signal is a lasting one.
void Broadcast(PlaceContext& place, const v1::Signal& signal, Entity* source);

}  // namespace umwelt
