// The activities that have thrown in a Place, and are not retried until the shard is loaded again.
#pragma once

#include <chrono>
#include <compare>
#include <cstdint>
#include <deque>
#include <set>
#include <variant>

#include "actors/rules/core/ids.h"
#include "actors/rules/place/state/timers.h"

namespace umwelt {

// What a Place is doing, in case it throws. Handles do not survive a restart, so these have ids.
namespace activity {

struct Unknown {};

struct Command {
  EntityId actor;
  // Zero for a creature, and then stands for all its commands, since its brain would only retry.
  uint64_t id = 0;
  // A hash of the verb and its operands. Zero if they are not known.
  uint64_t content = 0;
};

struct Timer {
  EntityId owner;
  Timers::Purpose purpose;
  uint64_t which;

  auto operator<=>(const Timer&) const = default;
};

// Loading an entity with its contents.
struct Tree {
  EntityId root;
};

// Making the placements that are due.
struct Population {};

// A step of leaving or of stopping, which cannot be retried.
struct Unrepeatable {};

}  // namespace activity

using Activity = std::variant<activity::Unknown, activity::Command, activity::Timer, activity::Tree,
                              activity::Population, activity::Unrepeatable>;

class Quarantine {
 public:
  // How long a command that threw is refused, and how long a fault counts as recent.
  static constexpr Millis kDuration = std::chrono::minutes(1);
  static constexpr size_t kMaxCommands = 256;

  // Returns false if the activity cannot be quarantined, or already is.
  bool Add(const Activity& cause, Time now);

  bool Has(const activity::Command& command, Time now) const;
  bool Has(const activity::Timer& timer) const { return timers_.contains(timer); }
  bool Has(const activity::Tree& tree) const { return trees_.contains(tree.root); }
  bool Has(const activity::Population& /*population*/) const { return population_; }

  // After a recent fault the Place does one thing in each turn and defers no work, so that the next
  // fault is blamed on the right activity.
  bool HasRecentFault(Time now) const { return now < recent_until_; }

 private:
  struct FailedCommand {
    activity::Command command;
    Time until;
  };

  std::deque<FailedCommand> commands_;
  std::set<activity::Timer> timers_;
  std::set<EntityId> trees_;
  bool population_ = false;
  Time recent_until_;
};

}  // namespace umwelt
