// Rooms full of talkers, each of whom should hear all the others.
#pragma once

#include <string>
#include <vector>

#include <absl/status/statusor.h>

#include "loadtest/bots/bot_admin.h"
#include "loadtest/bots/schedule.h"

namespace umwelt::load {

struct CrowdOptions {
  static constexpr int kMaxRoomSize = 5000;

  struct PlayableKind {
    // Empty for the world's default.
    std::string kind;
    double hearing = 1;
  };

  int players = 100;
  // The last room takes what is left.
  int room_size = 10;
  // The bots stand apart, close senses and focus, so that few of them hear a line alike.
  bool varied = false;
  // Assigned to the bots in turn.
  std::vector<PlayableKind> kinds = {{}};
  Schedule schedule;

  int rooms() const { return (players + room_size - 1) / room_size; }
};

absl::StatusOr<v1::LoadReport> RunCrowd(const LoadTarget& target, const CrowdOptions& options,
                                        RunObserver& observer);

// The same bots, against a server that takes a room's name for a token and only broadcasts.
absl::StatusOr<v1::LoadReport> RunBareCrowd(const Endpoint& server, const CrowdOptions& options,
                                            RunObserver& observer);

}  // namespace umwelt::load
