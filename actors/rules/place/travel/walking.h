// A walk, from its first step to its last.
#pragma once

#include "actors/rules/place/context/place_context.h"

namespace umwelt {

// How close a walk to a thing ends, in metres.
inline constexpr double kArmsLength = 0.75;

// Sees the walker's present motion to its end. `goal` is what it will reach, if anything.
void FollowWalk(PlaceContext& place, const Entity& walker, Handle goal);

// For a walk to a door that the walker cannot see. A motion would tell where that is, so the walker
// stays put until the walk's end, and is then at its goal.
void WalkBlind(PlaceContext& place, Entity& walker, const Motion& walk, Handle door);

}  // namespace umwelt
