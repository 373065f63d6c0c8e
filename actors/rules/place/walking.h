// A walk, from its first step to its last.
#pragma once

#include "actors/rules/place/site.h"

namespace umwelt {

// How close a walk to a thing ends, in metres.
inline constexpr double kArmsLength = 0.75;

// Sees the walker's present motion to its end. `goal` is what it will reach, if anything.
void FollowWalk(Site& site, const Entity& walker, Handle goal);

}  // namespace umwelt
