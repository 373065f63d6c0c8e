#include "actors/rules/mind/brain.h"

#include <algorithm>
#include <utility>

#include "actors/rules/mind/experience.h"

namespace umwelt {
namespace {

// Any longer between two cycles, and the world was paused. Nobody starves for that.
constexpr int kMostBeatsMissed = 30;

void RememberLoop(const Cycle& cycle) {
  const Scene& scene = cycle.scene();
  const std::string_view here = scene.sees ? scene.place->key() : std::string_view();
  if (cycle.memory.Text("here") != here) cycle.memory.Set("here", std::string(here));
  for (const Sensation& sensation : cycle.awareness.noticed) {
    if (!sensation.ended && !sensation.impression.what.empty())
      cycle.memory.Set("noticed", sensation.impression.what);
  }
  for (const EventPtr& event : cycle.awareness.events) {
    if (!event->words.empty() && !event->own()) cycle.memory.Set("heard", event->words);
  }
}

void DecisionLoop(const Cycle& cycle) {
  cycle.proposals.clear();
  cycle.Propose({.title = "do nothing"});
}

}  // namespace

Brain::Brain(const World& world, const v1::Kind& kind, const v1::BrainState& state)
    : psyche_(world, kind, state.psyche()) {
  left_.loops = right_.loops = {RememberLoop, DecisionLoop};
  for (const v1::Property& each : state.left()) left_.memory.Set(each.name(), ValueOf(each));
  for (const v1::Property& each : state.right()) right_.memory.Set(each.name(), ValueOf(each));
}

void Brain::Add(Side side, Loop loop) { hemisphere(side).loops.push_back(std::move(loop)); }

const Decision* Brain::Think(const Awareness& awareness, Time now, Random& random) {
  const Millis longest = kMostBeatsMissed * Millis(psyche_.world.settings().beat_ms());
  const Millis elapsed = cycles_++ == 0 ? Millis(0) : std::min(now - last_thought_, longest);
  last_thought_ = now;
  Absorb(awareness, elapsed, random);

  const auto cycle_of = [&](Hemisphere& side) {
    Memory& other = &side == &left_ ? right_.memory : left_.memory;
    return Cycle{awareness, now,         cycles_,        elapsed, last_verb_, random,
                 psyche_,   side.memory, side.proposals, other,   siftings_};
  };
  for (Hemisphere* side : {&right_, &left_}) {
    const Cycle cycle = cycle_of(*side);
    for (const Loop& loop : side->loops) {
      if (side->alive) loop(cycle);
    }
  }
  if (!left_.alive || !right_.alive) return winner_ = nullptr;

  // max_element gives the earliest of equals.
  const Decision& left = *std::ranges::max_element(left_.proposals, {}, &Decision::weight);
  const Decision& right = *std::ranges::max_element(right_.proposals, {}, &Decision::weight);
  winner_ = left.weight >= right.weight ? &left : &right;
  Hemisphere& winning = winner_ == &left ? left_ : right_;
  winning.memory.Set("last_action", winner_->title);
  if (winner_->then) winner_->then(cycle_of(winning));
  if (winner_->order) {
    last_verb_ = winner_->order->verb();
    ++stirred_;
  }
  return winner_;
}

void Brain::Absorb(const Awareness& awareness, Millis elapsed, Random& random) {
  scene_ = awareness.scene;
  psyche_.Live(elapsed);
  const v1::Exit* tried = std::exchange(psyche_.trying, nullptr);
  if (tried != nullptr && awareness.outcome.value_or(v1::OUTCOME_OK) != v1::OUTCOME_OK)
    psyche_.atlas.Bar(*tried, psyche_.age);
  stirred_ += psyche_.atlas.here() != scene_->place ? 1 : 0;
  psyche_.atlas.Visit(*scene_->place);
  for (const EventPtr& event : awareness.events) {
    if (event->dialog == nullptr && event->target == nullptr) continue;
    ++stirred_;
    if (auto trace = Experience(*event, psyche_, random)) traces_.push_back(std::move(*trace));
  }
}

v1::BrainState Brain::Save() const {
  v1::BrainState state;
  left_.memory.Save(*state.mutable_left());
  right_.memory.Save(*state.mutable_right());
  *state.mutable_psyche() = psyche_.Save();
  return state;
}

}  // namespace umwelt
