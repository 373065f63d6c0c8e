// What the built-in loops share.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "actors/rules/core/geometry.h"
#include "actors/rules/mind/condition.h"
#include "actors/rules/mind/goal_pursuit.h"
#include "actors/rules/mind/loops/loop_table.h"

namespace umwelt {

// Views of the world's own strings.
using Keys = std::vector<std::string_view>;

// A timer with a random period. Both sides share the due time, so that with a loop on both they
// take turns instead of acting twice as often.
struct RepeatTimer {
  std::string path;
  double seconds;

  bool IsDue(const Cycle& cycle) const;
  void Restart(const Cycle& cycle) const;
};

// A loop's settings: the builder's, or else the defaults in its LoopSpec.
class LoopSettings {
 public:
  // `variant` numbers the loops of the same name, from 1.
  LoopSettings(const World& world, const LoopSpec& spec, const v1::LoopPlan& plan, size_t variant)
      : world_(world), spec_(spec), plan_(plan), variant_(variant) {}

  double operator[](std::string_view name) const;
  Keys keys(std::string_view name) const;
  std::vector<Vec> points(std::string_view name) const;
  // The builder's topic, or else `usual`. Null for `none`, or if there is no such topic of Places.
  const v1::Topic* place_topic(std::string_view name, std::string_view usual) const;
  LoopPriority priority() const { return {spec_.name, (*this)["weight"]}; }
  RepeatTimer timer(double seconds) const;
  // The path under which the loop keeps its memories: "patrol", or "patrol2" for a second.
  std::string memory_root() const;

 private:
  const World& world_;
  const LoopSpec& spec_;
  const v1::LoopPlan& plan_;
  const size_t variant_;
};

// Updates the belief that this Place is a value of the topic, from what the creature perceives. If
// that was hearsay, its attitude toward the teller rises or falls.
void NoteTopicHere(const Cycle& cycle, const v1::Topic& topic, bool found);

// Whether the creature recently found nothing where an innate belief says there is some.
bool WasRecentlyEmpty(const Cycle& cycle, const v1::Belief& belief);

// Proposes a step toward home, if the creature is away and finds a route. Returns whether it did.
bool HeadHome(const Cycle& cycle, const LoopPriority& priority);

// The Place of a kPlace setting. Null if the builder has given none.
const v1::Place* PlaceMeant(const Cycle& cycle, const Keys& setting);

// The chronicle's entry for the belief that most makes the creature blame another. Zero if none
// does.
uint64_t CauseOfBlame(const Cycle& cycle, const Thing& other);

// Whether the creature has the energy to spend. One that never hungers always has.
bool CanAfford(const Cycle& cycle, double cost);

inline bool IsSeat(const v1::Opportunity& offer, const Thing* /*object*/) {
  return offer.verb() == "sit";
}

}  // namespace umwelt
