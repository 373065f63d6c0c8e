// Runs a world's real actors in virtual time, with no network and nothing on disk.
#pragma once

#include <cstdint>

#include <absl/status/statusor.h>

#include "actors/rules/ids.h"
#include "umwelt/v1/report.pb.h"
#include "umwelt/v1/world.pb.h"

namespace umwelt {

// One seed gives one report.
absl::StatusOr<v1::SimulationReport> Simulate(const v1::World& content, Millis span, uint64_t seed);

}  // namespace umwelt
