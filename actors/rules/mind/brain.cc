#include "actors/rules/mind/brain.h"

#include <algorithm>
#include <functional>

#include "actors/rules/core/prefetch.h"
#include "actors/rules/mind/state/event_effects.h"
#include "actors/rules/mind/state/judgement.h"
#include "actors/rules/mind/state/signs.h"
#include "actors/rules/stimuli/media.h"

namespace umwelt {
namespace {

// A longer gap between cycles means that the world was paused, which must not starve anybody.
constexpr int kMaxBeatsMissed = 30;

void RememberLoop(const Cycle& cycle) {
  const Scene& scene = cycle.scene();
  const std::string_view here = scene.sees ? WholeKeyOf(*scene.place) : std::string_view();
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
  cycle.Propose({.title = "do nothing", .involuntary = true});
}

}  // namespace

Brain::Brain(const World& world, const v1::Kind& kind, const v1::BrainState& state,
             ScriptCondition script_holds)
    : mind_(world, kind, state.mind()),
      script_holds_(script_holds),
      feelings_show_(std::ranges::count(world.sensed_media(), kFeelingMedium, &v1::Medium::key) >
                     0) {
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
    if (input.driven) std::erase_if(cycle.proposals, std::not_fn(&Decision::involuntary));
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
    if (!decided->motive.empty()) Explain(*decided);
    if (decided->order) {
      last_verb_ = decided->order->verb();
      ++mind_version_;
      if (last_verb_ == "say") mind_.addressed = {.when = mind_.age};
    }
  }
  if (!mind_.owed_signs.empty()) GiveSigns(mind_);
  if (feelings_show_) ShowFeeling();
  RecordProposals(left, winner, left_);
  RecordProposals(right, winner, right_);
  return decided;
}

void Brain::Explain(Decision& decision) {
  constexpr Millis kSameResolve = std::chrono::minutes(1);
  constexpr double kOwnIdeaWeight = 0.02;
  constexpr double kPromptedWeight = 0.1;
  const uint64_t hash = Mix(StableHash(decision.motive), decision.cause);
  if (std::exchange(motive_.hash, hash) != hash || mind_.age - motive_.acted_on > kSameResolve) {
    motive_.entry =
        mind_.Chronicle(v1::ChronicleEntry::TYPE_ACT, decision.motive,
                        decision.cause != 0 ? kPromptedWeight : kOwnIdeaWeight, decision.cause);
  }
  motive_.acted_on = mind_.age;
  decision.brain_intent.because = motive_.entry;
}

// Its mood, and for a while its feeling toward whoever it has spoken to.
void Brain::ShowFeeling() {
  constexpr Millis kLingers = std::chrono::seconds(10);
  const Addressee& addressed = mind_.addressed;
  Feeling felt = mind_.Mood();
  if (addressed.who != nullptr && mind_.age - addressed.when <= kLingers)
    felt = Sum(felt, mind_.relations.Toward(*addressed.who, mind_.age).feeling);
  if (const std::string_view noun = NounOf(felt); std::exchange(feeling_, noun) != noun)
    mind_.news.feeling = noun;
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
  const bool same_scene = std::exchange(scene_, input.scene) == input.scene;
  mind_.Advance(elapsed);
  mind_.nutrition.Add(input.nutrition);
  if (mind_.traits != scene_->traits) {
    mind_.traits = scene_->traits;
    mind_.relations.SetTraits(mind_.traits.get());
  }
  if (!same_scene) mind_.handle = scene_->self->handle;
  const v1::Exit* tried = std::exchange(mind_.trying, nullptr);
  if (tried != nullptr && input.outcome.value_or(v1::OUTCOME_OK) != v1::OUTCOME_OK)
    mind_.routes.MarkBlocked(*tried, mind_.age);
  mind_version_ += mind_.routes.here() != scene_->place ? 1 : 0;
  mind_.routes.Visit(*scene_->place);
  for (const EventPtr& event : input.events) {
    if (event->dialog != nullptr || event->target != nullptr) {
      ++mind_version_;
    } else if (event->object == nullptr && event->verb != kDeathVerb && event->verb != "birth") {
      continue;
    }
    if (auto trace = ApplyEvent(event, *scene_, mind_, random))
      traces_.push_back(std::move(*trace));
  }
  if (!same_scene || mind_.company == 0) JudgeCompany(*scene_, mind_);
  mind_version_ += mind_.news.entries.size();
}

v1::BrainState Brain::Save() const {
  v1::BrainState state;
  left_.memory.Save(*state.mutable_left());
  right_.memory.Save(*state.mutable_right());
  *state.mutable_mind() = mind_.Save();
  return state;
}

}  // namespace umwelt
