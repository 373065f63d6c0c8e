// One loop's goal, from choosing it to being done with it.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <utility>
#include <vector>

#include "actors/rules/mind/goal_filters.h"
#include "actors/rules/mind/proposals.h"

namespace umwelt {

// Filters the opportunities, walks to the one that is left, takes it, and stays while it lasts. If
// the object goes, or another creature gets it, a new goal is chosen.
class GoalPursuit {
 public:
  // How long one goal is pursued, and how long an abandoned goal is then ignored.
  static constexpr Millis kTimeout = std::chrono::minutes(1);
  // With this many recently abandoned goals, no new one is chosen.
  static constexpr size_t kMaxAbandoned = 8;

  enum class Progress { kNoGoal, kUnderWay, kDone };

  // Replaces the opportunity's own action on arrival. A decision with no order gives up the goal.
  using ArrivalAction = std::function<Decision(const Thing& object)>;

  // Proposes the next step. A cycle in which this is not called gives up the goal.
  Progress Advance(const Cycle& cycle, const LoopPriority& priority, const GoalPredicate& wants,
                   const ArrivalAction& on_arrival = {});

 private:
  void NoteOutcome(const Cycle& cycle);
  Progress Stay(const Cycle& cycle, const LoopPriority& priority);
  void RecheckGoal(const Cycle& cycle);
  Progress Choose(const Cycle& cycle, const LoopPriority& priority, const GoalPredicate& wants);
  Decision NextStep(const Cycle& cycle, LoopPriority priority, const ArrivalAction& on_arrival);
  void Abandon(Age now);

  uint64_t last_cycle_ = 0;
  std::optional<GoalSelection> selection_;
  std::optional<GoalOption> goal_;
  Age deadline_{0};
  // The last command that was given for the goal.
  enum class Step { kNone, kWalked, kTried, kTaken } step_ = Step::kNone;
  std::vector<std::pair<uint64_t, Age>> abandoned_;
};

}  // namespace umwelt
