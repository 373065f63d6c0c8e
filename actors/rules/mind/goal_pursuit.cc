#include "actors/rules/mind/goal_pursuit.h"

#include <algorithm>

#include "actors/rules/core/limits.h"

namespace umwelt {
namespace {

// How close a creature comes to a thing before it acts.
constexpr double kCloseMetres = 1.5;
// How many options of one choice are kept for operators.
constexpr size_t kMaxReportedOptions = 64;

uint64_t KeyOf(const v1::Opportunity& opportunity, Handle provider) {
  return Mix(StableHash(opportunity.key()), Raw(provider));
}

void KeepForOperators(GoalSelection selection, std::vector<GoalSelection>& kept) {
  size_t count = 0;
  std::erase_if(selection.options, [&](const GoalOption& option) {
    return option.removed_by && ++count > kMaxReportedOptions;
  });
  selection.options.shrink_to_fit();
  std::erase_if(kept, [&](const GoalSelection& old) { return old.loop == selection.loop; });
  kept.push_back(std::move(selection));
}

}  // namespace

GoalPursuit::Progress GoalPursuit::Advance(const Cycle& cycle, const LoopPriority& priority,
                                           const GoalPredicate& wants,
                                           const ArrivalAction& on_arrival) {
  if (std::exchange(last_cycle_, cycle.number) + 1 != cycle.number) {
    selection_.reset();
    goal_.reset();
  }
  if (goal_ && step_ == Step::kTried) NoteOutcome(cycle);
  if (goal_ && step_ == Step::kTaken) return Stay(cycle, priority);
  if (goal_) RecheckGoal(cycle);
  if (!goal_) {
    const Progress progress = Choose(cycle, priority, wants);
    if (!goal_) return progress;
  }
  cycle.Propose(NextStep(cycle, priority, on_arrival));
  return Progress::kUnderWay;
}

void GoalPursuit::NoteOutcome(const Cycle& cycle) {
  MindState& mind = cycle.mind;
  const std::optional<v1::Outcome> outcome = cycle.input.outcome;
  const bool is_creature = goal_->object != nullptr && goal_->object->creature();
  if (!outcome || (outcome == v1::OUTCOME_OUT_OF_REACH && is_creature)) {
    step_ = Step::kNone;  // The command was never run, or the creature has moved a little.
  } else if (outcome != v1::OUTCOME_OK) {
    Abandon(mind.age);
  } else {
    const v1::Opportunity& taken = *goal_->opportunity;
    mind.fascinations.Wear(Fascinations::KeyOf(taken.key(), goal_->object.get(), cycle.scene()),
                           mind.age);
    step_ = Step::kTaken;
    deadline_ = std::max(mind.age - cycle.elapsed + Millis(taken.lasts_ms()), mind.speaking_until);
  }
}

GoalPursuit::Progress GoalPursuit::Stay(const Cycle& cycle, const LoopPriority& priority) {
  if (cycle.mind.age < deadline_) {
    cycle.Propose(priority.Decide(goal_->opportunity->key()));
    return Progress::kUnderWay;
  }
  if (goal_->opportunity->verb() == "sit" && cycle.scene().seated) {
    cycle.Propose(DoVerb(cycle, priority, "stand"));
    return Progress::kUnderWay;
  }
  goal_.reset();
  return Progress::kDone;
}

void GoalPursuit::RecheckGoal(const Cycle& cycle) {
  if (goal_->object != nullptr) {
    goal_->object = cycle.scene().Find(goal_->provider());
    if (goal_->object == nullptr || !SeemsAccessible(*goal_->object, cycle.scene()))
      return goal_.reset();
  }
  if (!HasRoom(*goal_, cycle)) return goal_.reset();
  if (cycle.mind.age > deadline_) Abandon(cycle.mind.age);
}

GoalPursuit::Progress GoalPursuit::Choose(const Cycle& cycle, const LoopPriority& priority,
                                          const GoalPredicate& wants) {
  const Age now = cycle.mind.age;
  if (!selection_) {
    std::erase_if(abandoned_, [&](const auto& each) { return each.second <= now; });
    if (abandoned_.size() >= kMaxAbandoned) return Progress::kNoGoal;
    selection_ = {priority.loop, GatherOptions(cycle.scene(), wants)};
    std::erase_if(selection_->options, [&](const GoalOption& option) {
      return std::ranges::count(abandoned_, KeyOf(*option.opportunity, option.provider()),
                                &std::pair<uint64_t, Age>::first) > 0;
    });
  }
  if (!RunFilters(*selection_, cycle)) {
    cycle.Propose(priority.Decide("consider"));
    return Progress::kUnderWay;
  }
  if (const GoalOption* goal = selection_->goal()) goal_ = *goal;
  step_ = Step::kNone;
  deadline_ = now + kTimeout;
  if (!selection_->options.empty()) KeepForOperators(std::move(*selection_), cycle.selections);
  selection_.reset();
  return Progress::kNoGoal;
}

Decision GoalPursuit::NextStep(const Cycle& cycle, LoopPriority priority,
                               const ArrivalAction& on_arrival) {
  const v1::Opportunity& opportunity = *goal_->opportunity;
  const Thing* object = goal_->object.get();
  // A goal that the creature has been warned of weighs less.
  const Beliefs& beliefs = cycle.mind.beliefs;
  priority.weight *= 1 - (std::max(beliefs.Suspicion(*cycle.scene().place),
                                   object != nullptr ? beliefs.Suspicion(*object) : 0) /
                          2);

  if (object != nullptr && !object->carried && cycle.mind.kind.speed() > 0) {
    const bool near =
        cycle.MetresTo(*object) <= std::min(cycle.world().settings().reach(),
                                            object->creature() ? kStrikeRange : kCloseMetres) &&
        SeemsOpenTo(cycle, object->motion.At(cycle.now));
    // The creature cannot tell how near it has come to something that it only smells or hears. On
    // ground, a thing may be too large to come near, and the end of the walk must do.
    const bool unsure = !object->seen() || (cycle.scene().ground != nullptr && !object->creature());
    const bool walked = unsure && step_ == Step::kWalked;
    if (walked && IsWalking(cycle) && !(near && object->seen())) return priority.Decide("walk");
    if (!near && !walked) {
      Decision walk = Approach(cycle, priority, *object);
      AddOnWin(walk, [this](const Cycle&) { step_ = Step::kWalked; });
      return walk;
    }
  }
  Decision decision = on_arrival && object != nullptr ? on_arrival(*object)
                                                      : DoVerb(cycle, priority, opportunity.verb(),
                                                               object, opportunity.words());
  decision.title = priority.Decide(opportunity.key()).title;
  decision.weight = priority.weight;
  decision.brain_intent.opportunity = &opportunity;
  decision.brain_intent.provider = goal_->provider();
  AddOnWin(decision, [this, given = decision.order.has_value()](const Cycle&) {
    step_ = Step::kTried;
    if (!given) goal_.reset();
  });
  return decision;
}

void GoalPursuit::Abandon(Age now) {
  abandoned_.emplace_back(KeyOf(*goal_->opportunity, goal_->provider()), now + kTimeout);
  goal_.reset();
}

}  // namespace umwelt
