#include "actors/rules/mind/state/mind_state.h"

#include <algorithm>

namespace umwelt {

Psyche::Psyche(const World& world, const v1::Kind& kind, const v1::PsycheState& state)
    : world(world),
      kind(kind),
      age(state.age_ms()),
      relations(world, kind.mentality(), state),
      beliefs(world, kind.mentality(), state),
      fascinations(world.settings().minds(), state),
      atlas(world, kind.mentality(), state),
      mood_(FromProto(state.has_mood() ? state.mood() : kind.mentality().mood())),
      mood_since_(state.mood_ms()) {}

void Psyche::Live(Millis span) {
  age += span;
  beliefs.Expire(age);
  std::erase_if(appeals, [&](const Appeal& each) { return age - each.heard > kAppealPatience; });
}

Feeling Psyche::Mood() const {
  return Blend(FromProto(mentality().mood()), mood_,
               Remaining(mood_since_, age, world.settings().minds().mood_ms()));
}

void Psyche::SetMood(const Feeling& mood) {
  mood_ = mood;
  mood_since_ = age;
}

const Appeal* Psyche::FindAppeal(v1::Purpose purpose) const {
  const auto found =
      std::ranges::find(appeals, purpose, [](const Appeal& each) { return each.dialog.purpose(); });
  return found == appeals.end() ? nullptr : &*found;
}

void Psyche::Settle(const Appeal& appeal) {
  appeals.erase(appeals.begin() + (&appeal - appeals.data()));
}

v1::PsycheState Psyche::Save() const {
  v1::PsycheState state;
  state.set_age_ms(age.count());
  *state.mutable_mood() = ToProto(mood_);
  state.set_mood_ms(mood_since_.count());
  relations.Save(*state.mutable_bonds());
  state.mutable_beliefs()->Assign(beliefs.all().begin(), beliefs.all().end());
  fascinations.Save(state);
  atlas.Save(state);
  return state;
}

}  // namespace umwelt
