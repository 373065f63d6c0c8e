// CircleMUD has half a door on each side of a wall, where Umwelt has one door.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "services/content/circle/source/resets.h"

namespace umwelt::circle {

struct Door {
  // One or two.
  std::vector<Side> sides;
  std::string keywords;
  DoorState state = DoorState::kOpen;
  // The object that works its lock.
  std::optional<int> key;
};

std::vector<Door> PairDoors(const Records& records, const InitialState& initial,
                            Warnings& warnings);

// The object that a lock's key number means, if any.
std::optional<int> FindKey(int number, SourceLocation lock, const Records& records,
                           Warnings& warnings);

}  // namespace umwelt::circle
