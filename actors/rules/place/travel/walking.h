// Walks: from one stretch to the next, round obstacles, to the end.
#pragma once

#include "actors/rules/place/context/place_context.h"

namespace umwelt {

// How close a walk to a thing ends, in metres.
inline constexpr double kArmsLength = 0.75;

// The most cells that one search for a path expands.
inline constexpr int kCreatureSearchCells = 2048;
inline constexpr int kPlayerSearchCells = 65536;
// A player may spend two whole searches at once, and then this many cells a second. Beyond that,
// its searches are no larger than a creature's.
inline constexpr int kPlayerSearchCellsPerSecond = 32768;
// After this many searches, a walk ends wherever it has got to.
inline constexpr int kMaxSearchesPerWalk = 16;

// Replaces any journey that the walker is on. It always sets off, since a refusal would tell of
// cells that it has not perceived. If it cannot get there, it feels so when it stops.
void SetOff(PlaceContext& place, Entity& walker, const Destination& destination, double pace);

// As in NextStretch.
void WalkOn(PlaceContext& place, Entity& walker, Vec from, Time start);

// For a walker that is being loaded. It goes on once the rest of the Place has been loaded too.
void ResumeWalk(PlaceContext& place, const Entity& walker);

}  // namespace umwelt
