// The timers that follow a walk to its end.
#pragma once

#include "actors/rules/place/context/place_context.h"

namespace umwelt {

// How close a walk to a thing ends, in metres.
inline constexpr double kArmsLength = 0.75;

// Schedules the updates for the walker's current motion. `goal` is what it will reach, if anything.
void FollowWalk(PlaceContext& place, const Entity& walker, Handle goal);

// For a walk to a door that the walker cannot see. A motion would tell where that is, so the walker
// stays put until the walk's end, and is then at its goal.
void WalkUnsighted(PlaceContext& place, Entity& walker, const Motion& walk, Handle door);

}  // namespace umwelt
