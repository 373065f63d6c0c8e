// One straight stretch of a journey, whether that is a walk or is steered.
#pragma once

#include "actors/rules/place/context/place_context.h"

namespace umwelt {

// The longest stretch on ground. So only walkers this near can be affected by a cell that changes.
inline constexpr double kMaxStretchMetres = 16;

// Carries a journey on from a spot. `start` is when the last stretch ended, which is in the past if
// the Place has woken late.
using NextStretch = void (*)(PlaceContext& place, Entity& walker, Vec from, Time start);

// Positions are stored as floats. What is planned with this stays equal to what is stored.
inline Vec AsStored(Vec spot) { return FromProto(ToProto(spot)); }

// The share of a line that is within the Place.
double ShareWithin(const v1::Place& place, Vec from, Vec to);

// Where the entity is, not counting any way that it has run past the end of a stretch.
Vec WhereaboutsOf(const PlaceContext& place, const Entity& entity);

// In metres a second, and on the line between two spots.
Motion PlanStretch(Vec from, Vec to, double speed, Time start);

// Sets the walker moving, and calls `next` at the stretch's end or the Place's edge. If it comes to
// an exit first, the journey ends there.
void BeginStretch(PlaceContext& place, Entity& walker, const Motion& stretch, NextStretch next);

// Gets a creature up, if it is sitting.
void StandUp(PlaceContext& place, Entity& creature);

}  // namespace umwelt
