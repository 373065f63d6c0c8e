// A Place's pending work for its scripts. None of it is stored: whatever must survive a restart can
// be rebuilt from the rows.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <vector>

#include "actors/rules/core/ids.h"

namespace umwelt::scripting {

struct PendingEvent;
class RankIndex;

// In each list, kNone is the Place.
struct ScriptQueue {
  struct Subscriber {
    Handle handle;
    // An event is emitted once in each medium, but must be delivered only once.
    uint64_t last_event = 0;
  };

  struct Removal {
    Handle creature;
    // Otherwise it vanishes.
    bool dies;
    uint32_t chain;
  };

  // What has been worked out for one entity, until it leaves.
  struct Cached {
    // Hashes of what its actor was last told. See effect::Tell.
    uint64_t known = 0;
    uint64_t character = 0;
    std::shared_ptr<RankIndex> index;
  };

  // The owners of `on` handlers. Some may have left.
  std::vector<Subscriber> subscribers;
  std::vector<std::shared_ptr<PendingEvent>> events;
  // Creatures are removed only after the running rule, which may still refer to them.
  std::vector<Removal> removals;
  std::vector<Handle> departing;

  // The length of the chain of reactions that led to the current one. Events and travellers carry
  // it to other Places. It is zero between turns.
  uint32_t chain = 0;
  // As in the letter that is being handled.
  uint32_t letter_chain = 0;

  std::map<Handle, Cached> cached;
  // See PlaceContext::AfterTurnCommits.
  std::vector<std::function<void()>> reports;
  // The creatures whose actors have yet to be told anything here.
  std::vector<Handle> untold;
  // How many of this turn's changes have been looked through, for more to tell.
  size_t changes_seen = 0;

  Time second_began;
  int reactions_this_second = 0;
};

}  // namespace umwelt::scripting
