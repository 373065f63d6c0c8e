// What an entity can be for a time: alight, under an influence, or not yet rotten.
#pragma once

#include <string>

#include "actors/rules/place/context/place_context.h"

namespace umwelt {

void SetAlight(PlaceContext& place, Entity& lamp, bool alight);

// A `span` of zero is for good, and one below zero takes the influence away.
void ApplyInfluence(PlaceContext& place, Entity& entity, const std::string& influence, Millis span);

// Sets a timer for whichever of an entity's conditions ends first. Call it when the entity comes,
// and when one of them changes.
void ScheduleExpiry(PlaceContext& place, const Entity& entity);

}  // namespace umwelt
