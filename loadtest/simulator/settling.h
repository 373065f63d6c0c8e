// Whether a cluster has come to rest, and in the state that it should have.
#pragma once

#include <string>
#include <vector>

#include "loadtest/simulator/deployment.h"

namespace umwelt::sim {

// The time that it has for each of: running every shard again, and bringing the scenes up to date.
inline constexpr Span kSettlingTime = std::chrono::seconds(30);

// Waits until every node runs, every shard runs on one, and every bot is in the world and has all
// its results. Returns what is still amiss when the time is up.
std::vector<std::string> AwaitSettled(Deployment& deployment);

// Of a cluster that has settled: what differs from the model in the store, or else in the running
// Places, or else between those and the bots' scenes.
std::vector<std::string> CheckOutcome(Deployment& deployment);

}  // namespace umwelt::sim
