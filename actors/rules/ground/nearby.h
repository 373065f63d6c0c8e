// Spots that are close at hand, for what wanders or spreads in a large Place.
#pragma once

#include "actors/rules/core/random.h"
#include "actors/rules/ground/ground.h"

namespace umwelt {

// How far a creature wanders at a time, and a seed falls, in a large Place.
inline constexpr double kNearbyMetres = 15;

// In any other Place, every spot counts as nearby.
inline bool IsLarge(const v1::Place& place) {
  constexpr double kLongestSmallSide = 40;
  return place.has_ground() || place.extent().x() > kLongestSmallSide ||
         place.extent().y() > kLongestSmallSide;
}

// A spot within `metres` that a body with this frontal area can walk to in a straight line. It may
// be `from` itself. `ground` is null if the Place has none.
Vec RandomSpotNear(const v1::Place& place, const Ground* ground, double frontal_area, Vec from,
                   double metres, Random& random);

}  // namespace umwelt
