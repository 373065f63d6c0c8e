// The bounds of the simulation. docs/limits.md lists them with those of the services.
#pragma once

#include <cstddef>

namespace umwelt {

// How deep things can nest. A thing that stands in a Place is at depth 1.
inline constexpr int kMaxContainmentDepth = 32;

// How many times a stimulus may be passed on.
inline constexpr int kMaxRelayHops = 8;

// The range of attacks and of mating, in metres.
inline constexpr double kStrikeRange = 3;

// A newborn has this share of its full size, and grows by as much at a time.
inline constexpr double kGrowthStep = 0.25;

// The intimacy and the attitude that a parent and its young begin with.
inline constexpr double kFamilyBond = 0.8;

// Beyond this, the oldest result is dropped as if it had been acknowledged.
inline constexpr int kMaxUnacknowledgedResults = 128;

// The cells of one Place's ground, in all and along a side.
inline constexpr int kMaxCells = 2048 * 2048;
inline constexpr int kMaxCellsAcross = 8192;
// The Places of a landscape, and those that are within its overlap of any one.
inline constexpr int kMaxPlacesInLandscape = 1024;
inline constexpr int kMaxNeighbours = 48;
inline constexpr int kMaxCellsInLandscape = 4096 * 4096;
// The terrains of one world. A cell takes one byte.
inline constexpr int kMaxTerrains = 255;
// The most creatures in a scene, and the most other things, unless a kind says otherwise.
inline constexpr size_t kPlayerSceneLimit = 200;
inline constexpr size_t kCreatureSceneLimit = 48;
inline constexpr size_t kMaxSceneLimit = 2000;
// Things in one chunk of a view.
inline constexpr size_t kViewChunkThings = 200;

// Entities made by one admin request.
inline constexpr unsigned kMaxSpawnCount = 1000;

}  // namespace umwelt
