// Runs a world's real actors in virtual time, with no network and nothing on disk.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <set>
#include <string>

#include <absl/status/statusor.h>

#include "actors/rules/core/ids.h"
#include "umwelt/v1/report.pb.h"
#include "umwelt/v1/world.pb.h"

namespace umwelt {

// The living creatures, by kind.
using Headcount = std::map<std::string, std::set<EntityId>>;

// No callback changes the outcome.
struct SimulationOptions {
  Millis span{0};
  uint64_t seed = 1;
  // Called after each second of the world's time.
  std::function<void(Millis elapsed)> progress;
  // Called at the start, at the end, and at this interval between.
  std::function<void(Millis elapsed, const Headcount&)> census;
  std::chrono::seconds census_interval{60};
  std::function<void(const v1::DialogTrace&)> heard;
  std::function<void(const v1::ChronicleEntry&)> chronicled;
};

// One seed gives one report.
absl::StatusOr<v1::SimulationReport> Simulate(const v1::World& content,
                                              const SimulationOptions& options);

}  // namespace umwelt
