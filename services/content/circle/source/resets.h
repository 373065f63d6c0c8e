// The world as it stands after CircleMUD has reset every zone once.
#pragma once

#include <cstddef>
#include <map>
#include <set>
#include <utility>
#include <vector>

#include "services/content/circle/source/records.h"
#include "services/content/importing/warnings.h"

namespace umwelt::circle {

// In the numbering of the D command.
enum class DoorState { kOpen, kClosed, kLocked };

// A room's number and a direction.
using Side = std::pair<int, int>;

struct InitialState {
  struct Thing {
    bool is_mob = false;
    int number = 0;
    // Zero for never.
    int respawn_minutes = 0;
    int depth = 1;
    // Indexes of `things`.
    std::vector<size_t> contents;
  };

  std::vector<Thing> things;
  // Indexes of `things`, by room.
  std::map<int, std::vector<size_t>> rooms;
  std::map<Side, DoorState> doors;
  // The objects that something was put into, containers or not.
  std::set<int> holders;
};

InitialState RunResets(const Records& records, Warnings& warnings);

}  // namespace umwelt::circle
