// The times that a cluster's members agree on. docs/limits.md lists them.
#pragma once

#include <chrono>

#include "actors/rules/core/ids.h"

namespace umwelt::cluster {

// How long a node may run its shards after a renewal, and how long the others wait for the next.
inline constexpr Millis kLease(2500);
// The same, once its connection to the database has ended, as it does when its process is killed.
inline constexpr Millis kShortLease(750);
inline constexpr Millis kRenewalInterval(250);
// How often a node reads the placement.
inline constexpr Millis kRoundInterval(500);
// A node that has not renewed for this long is given no shards.
inline constexpr Millis kSilenceTimeout = std::chrono::seconds(2);
// A node that cannot renew is not ready once its peers have gone on renewing for this long.
inline constexpr Millis kBehindTimeout = std::chrono::seconds(1);
// How long a starting node waits for every shard to run, before it takes players anyway.
inline constexpr Millis kStartTimeout = std::chrono::seconds(10);
// How long a node that can reach no other keeps its shards.
inline constexpr Millis kCutOffTimeout = std::chrono::seconds(30);

// For a node that waits until the others have carried out a move.
inline constexpr Millis kPollInterval(5);
inline constexpr Millis kLoadReportInterval = std::chrono::seconds(5);
// How long a shard stays where an operator has moved it.
inline constexpr Millis kPinTime = std::chrono::minutes(10);
// For a drain, for an operator's move, and for a stopping node to hand over its shards.
inline constexpr Millis kMoveTimeout = std::chrono::seconds(20);

}  // namespace umwelt::cluster
