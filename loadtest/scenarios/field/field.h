// Bots that steer about one large Place, each of whom should see its neighbours turn.
#pragma once

#include <string>

#include <absl/status/statusor.h>

#include "loadtest/bots/bot_admin.h"
#include "loadtest/bots/schedule.h"

namespace umwelt::load {

struct FieldOptions {
  int players = 100;
  // A Place's key. Empty for the largest.
  std::string place;
  // The bots only arrive.
  bool standing = false;
  Schedule schedule;
};

absl::StatusOr<v1::LoadReport> RunField(const LoadTarget& target, const FieldOptions& options,
                                        RunObserver& observer);

}  // namespace umwelt::load
