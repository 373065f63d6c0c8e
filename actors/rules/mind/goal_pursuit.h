// One loop's goal, from choosing it to being done with it.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <vector>

#include "actors/rules/mind/proposals.h"
#include "actors/rules/mind/goal_filters.h"

namespace umwelt {

// It sifts the opportunities, walks to the one that is left, takes it, and stays for as long as
// that lasts. If the object goes, or another gets it, it chooses again.
class Pursuit {
 public:
  // How long it goes after one goal, and how long it then leaves alone one that it did not get.
  static constexpr Millis kPatience = std::chrono::minutes(1);
  // With this many lately missed, it looks for no more.
  static constexpr size_t kMaxForsaken = 8;

  enum class Progress { kNothingToHand, kUnderWay, kDone };

  // What to do on getting there, in place of the opportunity's own action. With no order, it gives
  // up.
  using Deed = std::function<Decision(const Thing& object)>;

  // Proposes the next step. A cycle in which this is not called gives up the goal.
  Progress Advance(const Cycle& cycle, const Urge& urge, const Wants& wants, const Deed& deed = {});

 private:
  void NoteOutcome(const Cycle& cycle);
  Progress Linger(const Cycle& cycle, const Urge& urge);
  void Review(const Cycle& cycle);
  Progress Choose(const Cycle& cycle, const Urge& urge, const Wants& wants);
  Decision NextStep(const Cycle& cycle, Urge urge, const Deed& deed);
  void Forsake(Age now);

  uint64_t last_cycle_ = 0;
  std::optional<Sifting> sifting_;
  std::optional<Option> goal_;
  Age deadline_{0};
  // What was last ordered for it.
  enum class Step { kNone, kWalked, kTried, kTaken } step_ = Step::kNone;
  std::vector<std::pair<uint64_t, Age>> forsaken_;
};

// Has `then` called too if the decision wins.
void Also(Decision& decision, std::function<void(const Cycle&)> then);

}  // namespace umwelt
