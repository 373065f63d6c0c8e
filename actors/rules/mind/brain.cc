#include "actors/rules/mind/brain.h"

#include <algorithm>

#include "actors/rules/core/prefetch.h"
#include "actors/rules/mind/state/event_effects.h"

namespace umwelt {
namespace {

// A longer gap between cycles means that the world was paused, which must not starve anybody.
constexpr int kMaxBeatsMissed = 30;

void RememberLoop(const Cycle& cycle) {
  const Scene& scene = cycle.scene();
  const std::string_view here = scene.sees ? scene.place->key() : std::string_view();
  if (cycle.memory.Text("here") != here) cycle.memory.Set("here", std::string(here));
  for (const Sensation& sensation : cycle.input.noticed) {
    if (!sensation.ended && !sensation.impression.what.empty())
      cycle.memory.Set("noticed", sensation.impression.what);
  }
  for (const EventPtr& event : cycle.input.events) {
    if (!event->words.empty() && !event->own()) cycle.memory.Set("heard", event->words);
  }
}

void DecisionLoop(const Cycle& cycle) {
  cycle.proposals.clear();
  cycle.Propose({.title = "do nothing"});
}

}  // namespace

Brain::Brain(const World& world, const v1::Kind& kind, const v1::BrainState& state,
             ScriptCondition script_holds)
    : mind_(world, kind, state.mind()), script_holds_(script_holds) {
  left_.loops = right_.loops = {RememberLoop, DecisionLoop};
  for (const v1::Property& each : state.left()) left_.memory.Set(each.name(), StoredValueOf(each));
  for (const v1::Property& each : state.right())
    right_.memory.Set(each.name(), StoredValueOf(each));
}

void Brain::Add(Side side, Loop loop) {
  std::vector<Loop>& loops = hemisphere(side).loops;
  loops.reserve(loops.size() + 1);  // Spare capacity would be wasted in every creature.
  loops.push_back(std::move(loop));
}

std::optional<Decision> Brain::Think(const BrainInput& input, Time now, Random& random) {
  for (const Hemisphere* side : {&right_, &left_}) {
    Prefetch(side->loops);
    side->memory.FetchAhead();
    Prefetch(side->proposals);
  }
  Prefetch(input.scene.get(), sizeof(Scene));
  const Millis longest = kMaxBeatsMissed * Millis(mind_.world.settings().beat_ms());
  const Millis elapsed = cycles_++ == 0 ? Millis(0) : std::min(now - last_cycle_time_, longest);
  last_cycle_time_ = now;
  TakeInput(input, elapsed, random);

  std::vector<Decision> left, right;
  left.reserve(left_.loops.size());
  right.reserve(right_.loops.size());
  const auto cycle_of = [&](Hemisphere& side) {
    const bool is_left = &side == &left_;
    return Cycle{input,
                 now,
                 cycles_,
                 elapsed,
                 last_verb_,
                 random,
                 mind_,
                 side.memory,
                 is_left ? left : right,
                 (is_left ? right_ : left_).memory,
                 selections_,
                 script_holds_};
  };
  for (Hemisphere* side : {&right_, &left_}) {
    const Cycle cycle = cycle_of(*side);
    for (const Loop& loop : side->loops) {
      if (side->alive) loop(cycle);
    }
  }

  const Decision* winner = nullptr;
  std::optional<Decision> decided;
  if (left_.alive && right_.alive) {
    // max_element gives the earliest of equals.
    const Decision& best_left = *std::ranges::max_element(left, {}, &Decision::weight);
    const Decision& best_right = *std::ranges::max_element(right, {}, &Decision::weight);
    winner = best_left.weight >= best_right.weight ? &best_left : &best_right;
    decided = *winner;
    Hemisphere& winning = winner == &best_left ? left_ : right_;
    winning.memory.Set("last_action", decided->title);
    if (decided->on_win) decided->on_win(cycle_of(winning));
    if (decided->order) {
      last_verb_ = decided->order->verb();
      ++mind_version_;
    }
  }
  RecordProposals(left, winner, left_);
  RecordProposals(right, winner, right_);
  return decided;
}

void Brain::RecordProposals(std::vector<Decision>& decisions, const Decision* winner,
                            Hemisphere& side) {
  side.proposals.clear();
  side.proposals.reserve(decisions.size());
  for (Decision& each : decisions) {
    side.proposals.push_back(
        {std::move(each.title), each.weight, &each == winner,
         each.order ? std::make_unique<const v1::Order>(std::move(*each.order)) : nullptr});
  }
}

void Brain::TakeInput(const BrainInput& input, Millis elapsed, Random& random) {
  scene_ = input.scene;
  mind_.Advance(elapsed);
  const v1::Exit* tried = std::exchange(mind_.trying, nullptr);
  if (tried != nullptr && input.outcome.value_or(v1::OUTCOME_OK) != v1::OUTCOME_OK)
    mind_.routes.MarkBlocked(*tried, mind_.age);
  mind_version_ += mind_.routes.here() != scene_->place ? 1 : 0;
  mind_.routes.Visit(*scene_->place);
  for (const EventPtr& event : input.events) {
    if (event->dialog == nullptr && event->target == nullptr) continue;
    ++mind_version_;
    if (auto trace = ApplyEvent(*event, mind_, random)) traces_.push_back(std::move(*trace));
  }
}

v1::BrainState Brain::Save() const {
  v1::BrainState state;
  left_.memory.Save(*state.mutable_left());
  right_.memory.Save(*state.mutable_right());
  *state.mutable_mind() = mind_.Save();
  return state;
}

}  // namespace umwelt
