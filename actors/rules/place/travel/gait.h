// How fast and how noisily a creature moves.
#pragma once

#include "actors/rules/place/context/place_context.h"

namespace umwelt {

// In metres a second on floor, with every influence on the entity. Zero if it cannot move.
double SpeedOf(const World& world, const Entity& entity, double pace = kWalkingPace);

// As in Entity::footsteps. Without ground only a run makes any, so a small room stays quiet.
double FootstepsAt(const PlaceContext& place, const Entity& entity, double pace);

}  // namespace umwelt
