// A player in every Place, doing what players do.
#pragma once

#include <optional>

#include <absl/status/statusor.h>

#include "loadtest/swarm/bot_admin.h"
#include "loadtest/swarm/conductor.h"
#include "loadtest/swarm/deeds.h"

namespace umwelt::load {

struct FullMapOptions {
  // If not one for each Place.
  std::optional<int> players;
  DeedMix mix;
  // After so long a player leaves, and another comes to its Place. Two take turns at each post.
  std::optional<int> stay_seconds;
  Pace pace = {.interval = std::chrono::seconds(2)};
};

absl::StatusOr<v1::LoadReport> RunFullMap(const Target& target, const FullMapOptions& options,
                                          Spectator& spectator);

}  // namespace umwelt::load
