// States that expire: burning, being under an influence, and not yet having rotted.
#pragma once

#include <string>

#include "actors/rules/place/context/place_context.h"

namespace umwelt {

void SetAlight(PlaceContext& place, Entity& lamp, bool alight);

// A `span` of zero is permanent, and a negative one removes the influence.
void ApplyInfluence(PlaceContext& place, Entity& entity, const std::string& influence, Millis span);

// Sets a timer for the first of an entity's states to expire. Call it when the entity arrives, and
// when one of them changes.
void ScheduleExpiry(PlaceContext& place, const Entity& entity);

}  // namespace umwelt
