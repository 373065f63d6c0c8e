#include "actors/rules/mind/state/mind_state.h"

#include "actors/rules/core/find.h"

namespace umwelt {

MindState::MindState(const World& world, const v1::Kind& kind, const v1::MindState& state)
    : world(world),
      kind(kind),
      age(state.age_ms()),
      relations(world, kind.mentality(), state),
      beliefs(world, kind.mentality(), state),
      fascinations(world.settings().minds(), state),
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
               Remaining(mood_since_, age, world.settings().minds().mood_ms()));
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
