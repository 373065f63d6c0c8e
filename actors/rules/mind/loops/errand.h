// What the loops that take a creature about its Place have in common.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "actors/rules/mind/proposals.h"

namespace umwelt {

// One loop's progress in one Place. It is all in the hemisphere's memory, under the loop's name, so
// it is saved with the brain and an operator can read it.
class Errand {
 public:
  Errand(const Cycle& cycle, std::string_view root) : cycle_(cycle), root_(root) {}

  // Empty if there is no errand, or if it was in another Place.
  std::string_view stage() const;
  void Begin(std::string_view stage, double seconds) const;
  // Whether the time that was given to the stage has passed.
  bool IsOverdue() const;
  void End() const { cycle_.memory.Forget(root_); }

  std::optional<double> Number(std::string_view name) const;
  void Set(std::string_view name, double number) const;
  Vec Spot(const std::string& name) const;
  void SetSpot(const std::string& name, Vec spot) const;

 private:
  std::string PathOf(std::string_view name) const;

  const Cycle& cycle_;
  std::string_view root_;
};

// The name by which to order a built-in verb, though a script may have taken its usual one.
std::string BuiltInVerbName(const Cycle& cycle, const std::string& verb);

// The next step toward a spot. Nothing once the creature is there, or as near as it can get.
std::optional<Decision> StepToward(const Cycle& cycle, const LoopPriority& priority, Vec spot,
                                   const std::string& verb = "walk");

// In degrees clockwise from north.
Decision TurnTo(const Cycle& cycle, const LoopPriority& priority, double bearing);

}  // namespace umwelt
