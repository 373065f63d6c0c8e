// One loop's goal, from choosing it to being done with it.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "actors/rules/mind/goal_filters.h"
#include "actors/rules/mind/proposals.h"

namespace umwelt {

// It sifts the opportunities, walks to the one that is left, takes it, and stays for as long as
// that lasts. If the object goes, or another gets it, it chooses again.
class GoalPursuit {
 public:
  // How long it goes after one goal, and how long it then leaves alone one that it did not get.
  static constexpr Millis kTimeout = std::chrono::minutes(1);
  // With this many lately missed, it looks for no more.
  static constexpr size_t kMaxAbandoned = 8;

  enum class Progress { kNoGoal, kUnderWay, kDone };

  // What to do on getting there, in place of the opportunity's own action. With no order, it gives
  // up.
  using ArrivalAction = std::function<Decision(const Thing& object)>;

  // Proposes the next step. A cycle in which this is not called gives up the goal.
  Progress Advance(const Cycle& cycle, const LoopPriority& priority, const GoalPredicate& wants,
                   const ArrivalAction& on_arrival = {});

 private:
  void NoteOutcome(const Cycle& cycle);
  Progress Stay(const Cycle& cycle, const LoopPriority& priority);
  void Review(const Cycle& cycle);
  Progress Choose(const Cycle& cycle, const LoopPriority& priority, const GoalPredicate& wants);
  Decision NextStep(const Cycle& cycle, LoopPriority priority, const ArrivalAction& on_arrival);
  void Abandon(Age now);

  uint64_t last_cycle_ = 0;
  std::optional<GoalSelection> selection_;
  std::optional<GoalOption> goal_;
  Age deadline_{0};
  // What was last ordered for it.
  enum class Step { kNone, kWalked, kTried, kTaken } step_ = Step::kNone;
  std::vector<std::pair<uint64_t, Age>> abandoned_;
};

// Has `then` called too if the decision wins.
void Also(Decision& decision, std::function<void(const Cycle&)> then);

}  // namespace umwelt
