// Where things can stand in a Place, and what lies between two spots. Without ground, any spot
// within the Place can be stood on, and nothing is ever in the way.
#pragma once

#include "actors/rules/ground/footing.h"
#include "actors/rules/place/context/place_context.h"

namespace umwelt {

// A body is as wide as the widest thing that it carries, as it is for an exit.
inline double FrontalAreaOf(const Entity& entity) { return entity.body.size().widest; }

// The Place must have ground.
inline Footing FootingOf(const PlaceContext& place, const Entity& entity) {
  return Footing(*place.ground(), FrontalAreaOf(entity));
}

// The spot itself if a body with that frontal area can stand there, and otherwise the nearest one.
// If none is near, a spot that a narrow body can stand on.
Vec NearestWalkableSpot(PlaceContext& place, Vec spot, double frontal_area = 0);
// Outside the areas of exits, if it can be.
Vec RandomWalkableSpot(PlaceContext& place, double frontal_area = 0);
Vec RandomWalkableSpotIn(PlaceContext& place, const v1::Area& area, double frontal_area = 0);

// Whether a body with that frontal area can stand on both spots, and walk straight between them.
bool IsLineWalkable(const PlaceContext& place, Vec from, Vec to, double frontal_area = 0);
// Whether the creature could step straight to the spot, or as close to it as its width allows.
bool CanStepTo(const PlaceContext& place, const Entity& creature, Vec spot);

// The share of a stimulus that gets through the cells between two ends. See Ground::Trace.
double GainBetween(const PlaceContext& place, const LineEnd& from, const LineEnd& to,
                   std::string_view medium);
// Whether no cell between the two stops a touch, however far apart they are.
bool CanTouch(const PlaceContext& place, const Entity& entity, const Entity& other);

}  // namespace umwelt
