#include "actors/rules/place/context/spots.h"
#include "actors/rules/place/travel/gait.h"
#include "actors/rules/place/travel/stretch.h"
#include "actors/rules/place/travel/walking.h"
#include "actors/rules/verbs/move_checks.h"
#include "actors/rules/verbs/verb_rules.h"

namespace umwelt::verbs {

// How far off a seat may be for a creature that cannot walk.
constexpr double kLeanMetres = 1;

VerbResult Sit(const VerbContext& context) {
  if (!context.object) return Refuse(v1::OUTCOME_BAD_SYNTAX, R"(Try "sit on <thing>".)");
  Entity& seat = *context.object;
  if (seat.body.role() != v1::Bulk::ROLE_SEAT || seat.exit != nullptr) {
    return Refuse(v1::OUTCOME_IMPOSSIBLE, "You cannot sit on {}.", context.object);
  }
  if (context.actor.seat == &seat) {
    return Refuse(v1::OUTCOME_ALREADY_SO, "You are already sitting on {}.", context.object);
  }
  if (seat.holder != nullptr) {
    return Refuse(v1::OUTCOME_IMPOSSIBLE, "Set {} on the ground first.", context.object);
  }
  if (SpeedOf(context.place.world(), context.actor) <= 0 &&
      context.place.MetresBetween(context.actor, seat) > kLeanMetres)
    return CannotMove();
  if (!CanStepTo(context.place, context.actor, context.place.SpotOf(seat)))
    return CannotGetAt(context.object);
  // Sitting down moves a creature at once, so on ground it must have walked up to the seat.
  if (context.place.ground() != nullptr) {
    const double metres = (2 * kArmsLength) + FootingOf(context.place, context.actor).overhang();
    if (auto refusal = CheckDistance(context, context.object, metres)) return *refusal;
  }
  if (auto refusal = CheckMove(context, {&context.actor, "you"}, &seat)) return *refusal;
  context.place.Seat(context.actor, &seat);
  EmitVerb(context, &seat);
  return Answer{};
}

VerbResult Stand(const VerbContext& context) {
  if (context.actor.seat == nullptr) return Refuse(v1::OUTCOME_ALREADY_SO, "You are not sitting.");
  StandUp(context.place, context.actor);
  return Answer{};
}

}  // namespace umwelt::verbs
