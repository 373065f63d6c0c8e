// The bounds on scripts. docs/scripting.md lists them.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>

#include "actors/rules/core/ids.h"

namespace umwelt::scripting {

struct Budget {
  int64_t instructions;
  // Allocated and still in use.
  int64_t bytes;
};

inline constexpr Budget kCallBudget{250'000, int64_t{1} << 20};
// For all files together.
inline constexpr Budget kLoadBudget{50 * kCallBudget.instructions, 50 * kCallBudget.bytes};

// Per call.
inline constexpr size_t kMaxChanges = 256;
inline constexpr size_t kMaxPrints = 16;

// Per entity or Place.
inline constexpr int kMaxProperties = 64;
inline constexpr int kMaxTimers = 16;

inline constexpr size_t kMaxNameBytes = 64;
inline constexpr size_t kMaxTextBytes = 4096;

inline constexpr double kMinDelaySeconds = 0.1;
inline constexpr double kMaxSeconds = 100 * 365.0 * 86400;

// Two things that react to each other, even through a door, must not starve their Place.
inline constexpr uint32_t kMaxReactionChain = 8;
inline constexpr int kMaxReactionsPerSecond = 1000;

// Two scripts that answer each other's messages must not go on for ever.
inline constexpr uint32_t kMaxLetterChain = 32;
// Entities, at any depth.
inline constexpr size_t kMaxThingsInLetter = 1000;
inline constexpr size_t kMaxHeldByService = 20'000;
// Things that create copies of themselves must not fill the node's memory.
inline constexpr size_t kMaxEntitiesForCreate = 10'000;

// A timer or a `start` that fails is retried with exponential backoff.
inline constexpr Millis kFirstRetry = std::chrono::seconds(1);
inline constexpr Millis kLongestRetry = std::chrono::minutes(5);

// How long a failed loop is skipped, since it would fail in every creature that has it.
inline constexpr Millis kFailedLoopPause = std::chrono::seconds(10);

}  // namespace umwelt::scripting
