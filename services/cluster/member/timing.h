// The times that a cluster's members agree on. docs/limits.md lists them.
#pragma once

#include <chrono>

#include "actors/rules/core/ids.h"

namespace umwelt::cluster {

inline constexpr Millis kLease = std::chrono::seconds(5);
// How often a node renews its lease, and reads the placement.
inline constexpr Millis kRoundInterval(500);
// A node that has not renewed for this long is given no shards, and evicts nobody for a lease.
inline constexpr Millis kSilenceTimeout = std::chrono::seconds(2);

// How long a node that can reach no other keeps its shards.
inline constexpr Millis kCutOffTimeout = std::chrono::seconds(30);

inline constexpr Millis kLoadReportInterval = std::chrono::seconds(5);
// How long a shard stays where an operator has moved it.
inline constexpr Millis kPinTime = std::chrono::minutes(10);
// For a drain, for an operator's move, and for a stopping node to hand over its shards.
inline constexpr Millis kMoveTimeout = std::chrono::seconds(20);

}  // namespace umwelt::cluster
