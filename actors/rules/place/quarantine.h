// What has thrown in a Place, and is not to be tried again. It lasts for one load of the shard.
#pragma once

#include <cstdint>
#include <deque>
#include <set>
#include <variant>

#include "actors/rules/core/ids.h"
#include "actors/rules/place/state/timers.h"

namespace umwelt {

// What a Place was doing when it threw. Handles do not outlast a restart, so these have ids.
namespace suspect {

struct Unknown {};

struct Command {
  EntityId actor;
  // Zero for all of a creature's, whose brain would only give the same one again.
  uint64_t id = 0;
  // A hash of its verb and its parts. Zero if they are not known.
  uint64_t content = 0;
};

struct Timer {
  EntityId owner;
  Timers::Purpose purpose;
  uint64_t which;

  auto operator<=>(const Timer&) const = default;
};

// Bringing an entity to life, with all that it holds.
struct Tree {
  EntityId root;
};

// Making the placements that are due.
struct Population {};

// A step of leaving or of stopping, which cannot be taken twice.
struct Unrepeatable {};

}  // namespace suspect

using Suspect = std::variant<suspect::Unknown, suspect::Command, suspect::Timer, suspect::Tree,
                             suspect::Population, suspect::Unrepeatable>;

class Quarantine {
 public:
  // How long a command that threw fails untried, and how long a Place is on its guard.
  static constexpr Millis kDuration = std::chrono::minutes(1);
  static constexpr size_t kMaxCommands = 256;

  // Returns false if there is nothing to keep from being tried, or that has been done already.
  bool Add(const Suspect& suspect, Time now);

  bool Has(const suspect::Command& command, Time now) const;
  bool Has(const suspect::Timer& timer) const { return timers_.contains(timer); }
  bool Has(const suspect::Tree& tree) const { return trees_.contains(tree.root); }
  bool Has(const suspect::Population& /*population*/) const { return population_; }

  // Whether there has lately been a fault. The Place then does one thing at a time, and puts off no
  // work, so that the next fault has the right suspect.
  bool cautious(Time now) const { return now < cautious_until_; }

 private:
  struct FailedCommand {
    suspect::Command command;
    Time until;
  };

  std::deque<FailedCommand> commands_;
  std::set<suspect::Timer> timers_;
  std::set<EntityId> trees_;
  bool population_ = false;
  Time cautious_until_;
};

}  // namespace umwelt
