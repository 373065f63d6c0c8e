#include <algorithm>

#include "actors/rules/core/limits.h"
#include "actors/rules/place/context/speech.h"
#include "actors/rules/place/life/life.h"
#include "actors/rules/verbs/verb_rules.h"

namespace umwelt::verbs {
namespace {

// Shorter than a beat, so that a creature can strike on every beat.
constexpr Millis kStrikeCooldown(900);

// With equal might the chance is 1 in 2. With a tenth of the other's might it is 1 in 100.
double ChanceOfKilling(const v1::Kind& attacker, const v1::Kind& victim) {
  if (!victim.has_life()) return 0;
  const double own = attacker.has_life() ? attacker.life().might() : attacker.bulk().mass().value();
  const double other = victim.life().might();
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
  if (place.random().Chance(ChanceOfKilling(*context.actor.kind, *victim.kind)))
    return Kill{&victim};
  return Answer{};
}

VerbResult Graze(const VerbContext& context) {
  Entity& plant = *context.object;
  const double bite = plant.kind->life().bite();
  if (bite <= 0) return Refuse(v1::OUTCOME_IMPOSSIBLE, "You cannot graze on {}.", context.object);
  EmitVisible(context.place, ActionOf(context));
  if (plant.state.immaturity() + bite >= 1) return Kill{&plant};
  Resize(context.place, plant, -bite);
  return Answer{};
}

VerbResult Grow(const VerbContext& context) {
  Resize(context.place, context.actor, kGrowthStep);
  return Answer{};
}

VerbResult Seed(const VerbContext& context) {
  if (!context.actor.kind->has_life()) return Refuse(v1::OUTCOME_IMPOSSIBLE, "You have no seed.");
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
  GiveBirth(context.place, kind, context.place.SpotOf(context.actor));
  return Answer{};
}

VerbResult Perish(const VerbContext& context) {
  if (!context.actor.kind->has_life()) return Refuse(v1::OUTCOME_IMPOSSIBLE, "You cannot die.");
  return Kill{&context.actor};
}

}  // namespace umwelt::verbs
