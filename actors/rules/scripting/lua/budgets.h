// The bounds on scripts. docs/scripting.md lists them.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>

#include "actors/rules/core/ids.h"

namespace umwelt::scripting {

struct Budget {
  int64_t instructions;
  // For what is allocated and still in use.
  int64_t bytes;
};

inline constexpr Budget kCallBudget{250'000, int64_t{1} << 20};
// For all files together.
inline constexpr Budget kLoadBudget{50 * kCallBudget.instructions, 50 * kCallBudget.bytes};

// Of one call.
inline constexpr size_t kMaxChanges = 256;
inline constexpr size_t kMaxPrints = 16;

// Of one entity or Place.
inline constexpr int kMaxProperties = 64;
inline constexpr int kMaxTimers = 16;

inline constexpr size_t kMaxNameBytes = 64;
inline constexpr size_t kMaxTextBytes = 4096;

inline constexpr double kLeastDelaySeconds = 0.1;
inline constexpr double kMostSeconds = 100 * 365.0 * 86400;

// Two things that answer each other, even through a door, must not keep a Place from its work.
inline constexpr uint32_t kMaxReactionChain = 8;
inline constexpr int kMaxReactionsPerSecond = 1000;

// Nor must things that make more of themselves fill the node's memory.
inline constexpr size_t kMaxEntitiesForCreate = 10'000;

// A timer or a `start` that fails is tried again, each time after twice as long.
inline constexpr Millis kFirstRetry = std::chrono::seconds(1);
inline constexpr Millis kLongestRetry = std::chrono::minutes(5);

// How long a loop that has failed is left out, since every creature that has it will fail alike.
inline constexpr Millis kFailedLoopPause = std::chrono::seconds(10);

}  // namespace umwelt::scripting
