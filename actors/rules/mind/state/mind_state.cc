#include "actors/rules/mind/state/mind_state.h"

#include <algorithm>
#include <utility>

#include "actors/rules/core/find.h"

namespace umwelt {

MindState::MindState(const World& world, const v1::Kind& kind, const v1::MindState& state)
    : world(world),
      kind(kind),
      age(state.age_ms()),
      relations(world, kind.mentality(), state),
      beliefs(world, kind.mentality(), state),
      fascinations(world.mind_settings(), state),
      routes(world, kind.mentality(), state),
      mood_(FromProto(state.has_mood() ? state.mood() : kind.mentality().mood())),
      mood_since_(state.mood_ms()) {}

void MindState::Advance(Millis span) {
  age += span;
  beliefs.Expire(age);
  std::erase_if(requests,
                [&](const HeardRequest& each) { return age - each.heard > kRequestTimeout; });
}

Feeling MindState::Mood() const {
  return Blend(FromProto(mentality().mood()), mood_,
               Remaining(mood_since_, age, world.mind_settings().mood_ms()));
}

void MindState::SetMood(const Feeling& mood) {
  mood_ = mood;
  mood_since_ = age;
}

const HeardRequest* MindState::FindRequest(v1::Purpose purpose) const {
  return FindBy(requests, purpose, [](const HeardRequest& each) { return each.dialog.purpose(); });
}

void MindState::RemoveRequest(const HeardRequest& request) {
  requests.erase(requests.begin() + (&request - requests.data()));
}

double MindState::Courage() const {
  return std::min(1.0, CourageOf(mentality()) * TraitOf(traits.get(), kCourageTrait));
}

// An id takes nothing from the brain's generator, so the chronicle changes no outcome.
uint64_t MindState::Chronicle(v1::ChronicleEntry::Type type, std::string text, double weight,
                              uint64_t cause) {
  v1::ChronicleEntry& entry = news.entries.emplace_back();
  entry.set_id(Mix(Mix(Raw(handle), age.count()), ++entries_));
  entry.set_type(type);
  entry.set_text(std::move(text));
  entry.set_weight(weight);
  if (cause != 0) entry.add_causes(cause);
  return entry.id();
}

v1::MindState MindState::Save() const {
  v1::MindState state;
  state.set_age_ms(age.count());
  *state.mutable_mood() = ToProto(mood_);
  state.set_mood_ms(mood_since_.count());
  relations.Save(*state.mutable_bonds());
  state.mutable_beliefs()->Assign(beliefs.all().begin(), beliefs.all().end());
  fascinations.Save(state);
  routes.Save(state);
  return state;
}

}  // namespace umwelt
