#include "actors/rules/mind/goal_pursuit.h"

#include <algorithm>
#include <utility>

#include "actors/rules/core/limits.h"

namespace umwelt {
namespace {

// How close it comes to a thing before it acts, in metres.
constexpr double kCloseMetres = 1.5;
// How many options of one choice are kept for operators.
constexpr size_t kMaxReportedOptions = 64;

uint64_t KeyOf(const v1::Opportunity& opportunity, Handle provider) {
  return Mix(StableHash(opportunity.key()), Raw(provider));
}

void KeepForOperators(Sifting sifting, std::vector<Sifting>& kept) {
  size_t count = 0;
  std::erase_if(sifting.options, [&](const Option& option) {
    return option.removed_by && ++count > kMaxReportedOptions;
  });
  sifting.options.shrink_to_fit();
  std::erase_if(kept, [&](const Sifting& old) { return old.loop == sifting.loop; });
  kept.push_back(std::move(sifting));
}

}  // namespace

void Also(Decision& decision, std::function<void(const Cycle&)> then) {
  if (!decision.then) {
    decision.then = std::move(then);
    return;
  }
  decision.then = [first = std::move(decision.then), second = std::move(then)](const Cycle& won) {
    first(won);
    second(won);
  };
}

Pursuit::Progress Pursuit::Advance(const Cycle& cycle, const Urge& urge, const Wants& wants,
                                   const Deed& deed) {
  if (std::exchange(last_cycle_, cycle.number) + 1 != cycle.number) {
    sifting_.reset();
    goal_.reset();
  }
  if (goal_ && step_ == Step::kTried) NoteOutcome(cycle);
  if (goal_ && step_ == Step::kTaken) return Linger(cycle, urge);
  if (goal_) Review(cycle);
  if (!goal_) {
    const Progress progress = Choose(cycle, urge, wants);
    if (!goal_) return progress;
  }
  cycle.Propose(NextStep(cycle, urge, deed));
  return Progress::kUnderWay;
}

void Pursuit::NoteOutcome(const Cycle& cycle) {
  Psyche& psyche = cycle.psyche;
  const std::optional<v1::Outcome> outcome = cycle.awareness.outcome;
  const bool lively = goal_->object != nullptr && goal_->object->creature();
  if (!outcome || (outcome == v1::OUTCOME_OUT_OF_REACH && lively)) {
    step_ = Step::kNone;  // The body never got the command, or the other has moved on a little.
  } else if (outcome != v1::OUTCOME_OK) {
    Forsake(psyche.age);
  } else {
    const v1::Opportunity& taken = *goal_->opportunity;
    psyche.fascinations.Wear(Fascinations::KeyOf(taken.key(), goal_->object.get(), cycle.scene()),
                             psyche.age);
    step_ = Step::kTaken;
    deadline_ =
        std::max(psyche.age - cycle.elapsed + Millis(taken.lasts_ms()), psyche.speaking_until);
  }
}

Pursuit::Progress Pursuit::Linger(const Cycle& cycle, const Urge& urge) {
  if (cycle.psyche.age < deadline_) {
    cycle.Propose(urge.To(goal_->opportunity->key()));
    return Progress::kUnderWay;
  }
  if (goal_->opportunity->verb() == "sit" && cycle.scene().seated) {
    cycle.Propose(Do(cycle, urge, "stand"));
    return Progress::kUnderWay;
  }
  goal_.reset();
  return Progress::kDone;
}

void Pursuit::Review(const Cycle& cycle) {
  if (goal_->object != nullptr) {
    goal_->object = cycle.scene().Find(goal_->provider());
    if (goal_->object == nullptr || !SeemsAccessible(*goal_->object, cycle.scene()))
      return goal_.reset();
  }
  if (!HasRoom(*goal_, cycle)) return goal_.reset();
  if (cycle.psyche.age > deadline_) Forsake(cycle.psyche.age);
}

Pursuit::Progress Pursuit::Choose(const Cycle& cycle, const Urge& urge, const Wants& wants) {
  const Age now = cycle.psyche.age;
  if (!sifting_) {
    std::erase_if(forsaken_, [&](const auto& each) { return each.second <= now; });
    if (forsaken_.size() >= kMaxForsaken) return Progress::kNothingToHand;
    sifting_ = {urge.loop, GatherOptions(cycle.scene(), wants)};
    std::erase_if(sifting_->options, [&](const Option& option) {
      return std::ranges::count(forsaken_, KeyOf(*option.opportunity, option.provider()),
                                &std::pair<uint64_t, Age>::first) > 0;
    });
  }
  if (!Sift(*sifting_, cycle)) {
    cycle.Propose(urge.To("consider"));
    return Progress::kUnderWay;
  }
  if (const Option* goal = sifting_->goal()) goal_ = *goal;
  step_ = Step::kNone;
  deadline_ = now + kPatience;
  if (!sifting_->options.empty()) KeepForOperators(std::move(*sifting_), cycle.siftings);
  sifting_.reset();
  return Progress::kNothingToHand;
}

Decision Pursuit::NextStep(const Cycle& cycle, Urge urge, const Deed& deed) {
  const v1::Opportunity& opportunity = *goal_->opportunity;
  const Thing* object = goal_->object.get();
  // What it has been warned of tempts it less.
  const Beliefs& beliefs = cycle.psyche.beliefs;
  urge.weight *= 1 - (std::max(beliefs.Suspicion(*cycle.scene().place),
                               object != nullptr ? beliefs.Suspicion(*object) : 0) /
                      2);

  if (object != nullptr && !object->borne && cycle.psyche.kind.speed() > 0) {
    const bool near =
        cycle.MetresTo(*object) <=
        std::min(cycle.world().settings().reach(), object->creature() ? kLunge : kCloseMetres);
    // Of what it only smells or hears, it cannot tell how near it has come.
    const bool groping = !object->seen() && step_ == Step::kWalked;
    if (groping && cycle.scene().self->motion.end > cycle.now) return urge.To("walk");
    if (!near && !groping) {
      Decision walk = Approach(cycle, urge, *object);
      walk.then = [this](const Cycle&) { step_ = Step::kWalked; };
      return walk;
    }
  }
  Decision decision = deed && object != nullptr
                          ? deed(*object)
                          : Do(cycle, urge, opportunity.verb(), object, opportunity.words());
  decision.title = urge.To(opportunity.key()).title;
  decision.weight = urge.weight;
  decision.purport.opportunity = &opportunity;
  decision.purport.provider = goal_->provider();
  Also(decision, [this, given = decision.order.has_value()](const Cycle&) {
    step_ = Step::kTried;
    if (!given) goal_.reset();
  });
  return decision;
}

void Pursuit::Forsake(Age now) {
  forsaken_.emplace_back(KeyOf(*goal_->opportunity, goal_->provider()), now + kPatience);
  goal_.reset();
}

}  // namespace umwelt
