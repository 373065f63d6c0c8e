#include <algorithm>
#include <array>

#include "actors/rules/core/causes_of_death.h"
#include "actors/rules/core/limits.h"
#include "actors/rules/place/context/speech.h"
#include "actors/rules/place/life/life.h"
#include "actors/rules/verbs/verb_rules.h"

namespace umwelt::verbs {
namespace {

// Shorter than a beat, so that a creature can strike on every beat.
constexpr Millis kStrikeCooldown(900);

// With equal might the chance is 1 in 2. With a tenth of the other's might it is 1 in 100.
double ChanceOfKilling(const Entity& attacker, const Entity& victim) {
  if (!victim.kind->has_life()) return 0;
  const auto might = [](const Entity& fighter) {
    const v1::Kind& kind = *fighter.kind;
    return (kind.has_life() ? kind.life().might() : kind.bulk().mass().value()) *
           TraitOf(fighter.state.traits(), kMightTrait);
  };
  const double own = might(attacker);
  const double other = might(victim);
  return own * own / ((own * own) + (other * other));
}

}  // namespace

VerbResult Attack(const VerbContext& context) {
  Entity& victim = *context.target;
  if (!victim.kind->creature() || &victim == &context.actor) {
    return Refuse(v1::OUTCOME_IMPOSSIBLE, "You cannot attack {}.", context.target);
  }
  if (auto refusal = CheckDistance(context, context.target, kStrikeRange)) return *refusal;
  PlaceContext& place = context.place;
  if (place.now() < context.actor.next_strike) {
    return Refuse(v1::OUTCOME_IMPOSSIBLE, "You have yet to recover from your last blow.");
  }
  context.actor.next_strike = place.now() + kStrikeCooldown;
  CutShort(place, victim);
  EmitVisible(place, ActionOf(context));
  if (place.random().Chance(ChanceOfKilling(context.actor, victim))) return Kill{&victim, kKilled};
  return Answer{};
}

VerbResult Graze(const VerbContext& context) {
  Entity& plant = *context.object;
  const double bite = plant.kind->life().bite();
  if (bite <= 0) return Refuse(v1::OUTCOME_IMPOSSIBLE, "You cannot graze on {}.", context.object);
  EmitVisible(context.place, ActionOf(context));
  const double taken = std::min(bite, 1.0 - plant.state.immaturity());
  context.actor.nutrition.Add({.eaten_kg = taken * FoodIn(*plant.kind)});
  if (plant.state.immaturity() + bite >= 1) return Kill{&plant, kGrazed};
  Resize(context.place, plant, -bite);
  return Answer{};
}

VerbResult Grow(const VerbContext& context) {
  context.actor.nutrition.spent += kGrowthStep;
  Resize(context.place, context.actor, kGrowthStep);
  return Answer{};
}

VerbResult Seed(const VerbContext& context) {
  if (!context.actor.kind->has_life()) return Refuse(v1::OUTCOME_IMPOSSIBLE, "You have no seed.");
  context.actor.nutrition.spent += kBirthCost;
  Sow(context.place, context.actor);
  return Answer{};
}

VerbResult Mate(const VerbContext& context) {
  const Entity& mate = *context.target;
  const v1::Kind& kind = *context.actor.kind;
  if (mate.kind != &kind || !kind.has_life() || &mate == &context.actor || mate.player() ||
      std::max(mate.state.immaturity(), context.actor.state.immaturity()) > 0) {
    return Refuse(v1::OUTCOME_IMPOSSIBLE, "{} is no mate for you.", context.target);
  }
  if (auto refusal = CheckDistance(context, context.target, kStrikeRange)) return *refusal;
  EmitVisible(context.place, ActionOf(context));
  const std::array<const Entity*, 2> parents = {&context.actor, &mate};
  if (GiveBirth(context.place, kind, context.place.SpotOf(context.actor), parents) != nullptr)
    context.actor.nutrition.spent += kBirthCost;
  return Answer{};
}

VerbResult Perish(const VerbContext& context) {
  if (!context.actor.kind->has_life()) return Refuse(v1::OUTCOME_IMPOSSIBLE, "You cannot die.");
  const std::string_view cause = context.command.brain_intent.cause_of_death;
  return Kill{&context.actor, cause.empty() ? kScriptedDeath : cause};
}

}  // namespace umwelt::verbs
