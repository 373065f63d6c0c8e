// Rooms full of talkers, each of whom should hear all the others.
#pragma once

#include <string>
#include <vector>

#include <absl/status/statusor.h>

#include "loadtest/swarm/bot_admin.h"
#include "loadtest/swarm/conductor.h"

namespace umwelt::load {

struct CrowdOptions {
  static constexpr int kMaxRoomSize = 5000;

  struct Breed {
    // Empty for the world's default.
    std::string kind;
    double hearing = 1;
  };

  int players = 100;
  // The last room takes what is left.
  int room_size = 10;
  // They stand apart, close senses and focus, so that few hear a line alike.
  bool varied = false;
  // For a varied crowd: its playable kinds, in turn.
  std::vector<Breed> breeds = {{}};
  Pace pace;

  int rooms() const { return (players + room_size - 1) / room_size; }
};

absl::StatusOr<v1::LoadReport> RunCrowd(const Target& target, const CrowdOptions& options,
                                        Spectator& spectator);

// The same bots, against a server that takes a room's name for a token and only broadcasts.
absl::StatusOr<v1::LoadReport> RunBareCrowd(const Endpoint& server, const CrowdOptions& options,
                                            Spectator& spectator);

}  // namespace umwelt::load
