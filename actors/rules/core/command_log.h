// The record that keeps a resent command from being carried out twice.
#pragma once

#include <algorithm>
#include <cstdint>

#include "actors/rules/core/limits.h"
#include "umwelt/v1/state.pb.h"

namespace umwelt {

// That of a character's player, or of a creature's driver.
inline const v1::CommandLog& LogOf(const v1::EntityState& state) {
  return state.has_character() ? state.character().log() : state.driver_log();
}
inline v1::CommandLog& EditLogOf(v1::EntityState& state) {
  return *(state.has_character() ? state.mutable_character()->mutable_log()
                                 : state.mutable_driver_log());
}

// Returns whether the oldest result was dropped to make room.
inline bool RecordResult(v1::CommandLog& log, const v1::Result& result) {
  log.set_last_id(result.command_id());
  *log.add_unacknowledged() = result;
  if (log.unacknowledged_size() <= kMaxUnacknowledgedResults) return false;
  log.mutable_unacknowledged()->DeleteSubrange(0, 1);
  return true;
}

inline void Acknowledge(v1::CommandLog& log, uint64_t command_id) {
  auto& results = *log.mutable_unacknowledged();
  results.erase(results.begin(), std::ranges::find_if(results, [&](const v1::Result& result) {
                  return result.command_id() > command_id;
                }));
}

// The answer to a command whose id has been used before.
inline v1::Result ReplayResult(const v1::CommandLog& log, uint64_t command_id) {
  for (const v1::Result& result : log.unacknowledged()) {
    if (result.command_id() == command_id) return result;
  }
  v1::Result result;
  result.set_command_id(command_id);
  result.set_outcome(v1::OUTCOME_ALREADY_ANSWERED);
  result.set_message("That command has been answered already.");
  return result;
}

}  // namespace umwelt
