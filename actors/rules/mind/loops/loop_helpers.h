// What the built-in loops share.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "actors/rules/mind/condition.h"
#include "actors/rules/mind/goal_pursuit.h"
#include "actors/rules/mind/loops/loop_table.h"

namespace umwelt {

// Views of the world's own strings.
using Keys = std::vector<std::string_view>;

// Something to do about once in so long. Both sides keep the time, so that with a loop on both they
// take turns instead of doing it twice as often.
struct RepeatTimer {
  std::string path;
  double seconds;

  bool IsDue(const Cycle& cycle) const;
  void Restart(const Cycle& cycle) const;
};

// A loop's settings: the builder's, or else the catalog's.
class LoopSettings {
 public:
  // `variant` tells it from other loops of its name, from 1.
  LoopSettings(const World& world, const LoopSpec& spec, const v1::LoopPlan& plan, size_t variant)
      : world_(world), spec_(spec), plan_(plan), variant_(variant) {}

  double operator[](std::string_view name) const;
  Keys keys(std::string_view name) const;
  // Null for `none`, or if there is neither the builder's nor a `usual` one.
  const v1::Topic* whereabouts(std::string_view name, std::string_view usual) const;
  LoopPriority priority() const { return {spec_.name, (*this)["weight"]}; }
  RepeatTimer timer(double seconds) const;

 private:
  const World& world_;
  const LoopSpec& spec_;
  const v1::LoopPlan& plan_;
  const size_t variant_;
};

// Notes what the creature perceives of a topic here: that this is such a Place, or that it is not.
// Whoever told it so gains or loses its goodwill.
void NoteTopicHere(const Cycle& cycle, const v1::Topic& topic, bool found);

// Whether it is not long since it found nothing where it has always believed there to be some.
bool WasRecentlyEmpty(const Cycle& cycle, const v1::Belief& belief);

// Goes home, if it is not there and can find a way. Returns whether it is going.
bool HeadHome(const Cycle& cycle, const LoopPriority& priority);

}  // namespace umwelt
