// What a Place has yet to do for its scripts. None of it is stored, since all that must last
// follows from the rows.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <vector>

#include "actors/rules/ids.h"

namespace umwelt::scripting {

struct Tidings;

// In each list, kNone is the Place.
struct Agenda {
  struct Listener {
    Handle handle;
    // An event comes once in each medium.
    uint64_t last_event = 0;
  };

  struct Fate {
    Handle creature;
    // Otherwise it vanishes.
    bool dies;
  };

  // Whatever has an `on`. Some may have left.
  std::vector<Listener> listeners;
  std::vector<std::shared_ptr<Tidings>> tidings;
  // When the Place's timers will next look at those of each.
  std::map<Handle, Time> alarms;
  // A rule may be working with any creature, so none is taken away until that is over.
  std::vector<Fate> doomed;
  std::vector<Handle> departing;

  // How long the chain of reactions to reactions is, in this turn.
  int links = 0;
  Time second_began;
  int reactions_this_second = 0;
};

}  // namespace umwelt::scripting
