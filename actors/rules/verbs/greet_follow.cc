#include <fmt/format.h>

#include "actors/rules/narration/noun_phrases.h"
#include "actors/rules/place/context/speech.h"
#include "actors/rules/verbs/verb_rules.h"

namespace umwelt::verbs {

VerbResult Greet(const VerbContext& context) {
  if (!context.target->kind->creature() || context.target.entity == &context.actor)
    return Refuse(v1::OUTCOME_IMPOSSIBLE, "That would be lost on {}.", context.target);
  EmitVisible(context.place, ActionOf(context));
  GlanceIfBrainless(context.place, *context.target, context.actor);
  return Answer{};
}

Answer Follow(const CommandIntent& intent, const EntityContext& self) {
  if (intent.target == nullptr) {
    const bool following = self.senses.disposition().following() != 0;
    self.senses.Follow(EntityId::kNone);
    return {v1::OUTCOME_OK, following ? "You stop following." : "You are following nobody."};
  }
  const Thing& leader = *intent.target;
  if (leader.identity == EntityId::kNone) {
    return Refuse(v1::OUTCOME_IMPOSSIBLE, "You cannot make out {} well enough to follow.",
                  Definite(leader, "that"));
  }
  if (leader.self || !leader.creature())
    return Refuse(v1::OUTCOME_IMPOSSIBLE, "You cannot follow {}.", Definite(leader, "that"));
  self.senses.Follow(leader.identity);
  return {v1::OUTCOME_OK, fmt::format("You will follow {}.", Definite(leader))};
}

}  // namespace umwelt::verbs
