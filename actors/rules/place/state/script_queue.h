// What a Place has yet to do for its scripts. None of it is stored, since all that must last
// follows from the rows.
#pragma once

#include <cstdint>
#include <memory>
#include <vector>

#include "actors/rules/core/ids.h"

namespace umwelt::scripting {

struct PendingEvent;

// In each list, kNone is the Place.
struct ScriptQueue {
  struct Listener {
    Handle handle;
    // An event comes once in each medium.
    uint64_t last_event = 0;
  };

  struct Removal {
    Handle creature;
    // Otherwise it vanishes.
    bool dies;
    uint32_t chain;
  };

  // Whatever has an `on`. Some may have left.
  std::vector<Listener> listeners;
  std::vector<std::shared_ptr<PendingEvent>> events;
  // A rule may be working with any creature, so none is taken away until that is over.
  std::vector<Removal> removals;
  std::vector<Handle> departing;

  // How many reactions, each to the one before, have led to what is being done now. Events and
  // travellers take it along, to other Places too. It is zero between turns.
  uint32_t chain = 0;
  Time second_began;
  int reactions_this_second = 0;
};

}  // namespace umwelt::scripting
