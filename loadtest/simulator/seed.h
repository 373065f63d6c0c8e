// One run of the simulator.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <string>
#include <vector>

#include "umwelt/v1/world.pb.h"

namespace umwelt::sim {

struct SeedOutcome {
  uint64_t seed = 0;
  double simulated_seconds = 0;
  // Of the whole timeline.
  uint64_t digest = 0;
  std::map<std::string, uint64_t> faults;
  std::map<std::string, uint64_t> states;
  std::vector<std::string> problems;
  // After a failure: the faults, the nodes' logs, and the play of the bots that it concerns.
  std::vector<std::string> timeline;
};

// Starts a cluster, harms it for a minute while bots play, mends it, and checks it. `watcher`,
// which may be empty, gets each line of the timeline. Call it once in a process: see Scheduler.
SeedOutcome RunSeed(uint64_t seed, const v1::World& world,
                    std::function<void(const std::string&)> watcher);

}  // namespace umwelt::sim
