// A player is told where its own stretch ends, so a stretch must end somewhere that it can see.
#pragma once

#include "actors/rules/place/context/place_context.h"

namespace umwelt {

// How far a player goes at a time toward what it cannot see: no farther than it can feel.
inline constexpr double kGropingMetres = 0.3;

// `to` if it is within `metres`, and otherwise the spot that far along the way to it.
Vec SpotToward(Vec from, Vec to, double metres);

// How much of the line the walker may be told of at once, with that facing. The shorter ends are at
// fixed distances, so they tell nothing of where `to` is.
Vec FarthestForeseen(PlaceContext& place, const Entity& walker, Vec from, Vec to, double facing);

}  // namespace umwelt
