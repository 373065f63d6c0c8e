// A player in every Place, doing what players do.
#pragma once

#include <optional>

#include <absl/status/statusor.h>

#include "loadtest/bots/bot_admin.h"
#include "loadtest/bots/schedule.h"
#include "loadtest/scenarios/full_map/verb_mix.h"

namespace umwelt::load {

struct FullMapOptions {
  // By default, one for each Place.
  std::optional<int> players;
  VerbMix mix;
  // After so long a player leaves, and another comes to its Place. Each bot has two accounts.
  std::optional<int> stay_seconds;
  Schedule schedule = {.interval = std::chrono::seconds(2)};
};

absl::StatusOr<v1::LoadReport> RunFullMap(const LoadTarget& target, const FullMapOptions& options,
                                          RunObserver& observer);

}  // namespace umwelt::load
