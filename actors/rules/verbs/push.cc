#include "actors/rules/bulk/estimate.h"
#include "actors/rules/place/exits/doors.h"
#include "actors/rules/place/life/population.h"
#include "actors/rules/verbs/move_checks.h"
#include "actors/rules/verbs/verb_rules.h"

namespace umwelt::verbs {
namespace {

// How many times what it can carry a creature can shove along the ground.
constexpr double kPushFactor = 3;

std::optional<Answer> CheckPushable(const VerbContext& context, const v1::Exit& exit) {
  const Entity& thing = *context.object;
  // Being too wide comes before any other refusal, and CheckPassage reports it.
  if (!bulk::PassesExit(thing.body.size(), exit.entrance())) return std::nullopt;
  if (bulk::IsFluid(thing.kind->bulk())) return CheckMove(context, context.object, nullptr);
  if (!thing.kind->portable() || thing.exit != nullptr) {
    return Refuse(v1::OUTCOME_IMPOSSIBLE, "You cannot push {} anywhere.", context.object);
  }
  if (thing.body.size().kg() > kPushFactor * context.actor.kind->bulk().max_weight().value()) {
    return Refuse(v1::OUTCOME_TOO_HEAVY, "{} is too heavy for you to push.", context.object);
  }
  return CheckRemoval(context, context.object);
}

}  // namespace

VerbResult Push(const VerbContext& context) {
  if (context.target && context.target->exit == nullptr) return Put(context);
  PlaceContext& place = context.place;
  const v1::Exit* exit = context.target
                             ? context.target->exit
                             : FindExit(place.definition(), Lowercase(context.command.words));
  if (exit == nullptr || (exit->hidden() && IsShut(place, *exit))) {
    return Refuse(v1::OUTCOME_NO_EXIT, "There is no way through there.");
  }
  if (place.ground() != nullptr) {
    const Entity& opening = EntityOfExit(place, *exit);
    if (place.MetresBetween(context.actor, opening) > place.world().settings().reach() ||
        !CanTouch(place, context.actor, opening)) {
      return CannotGetAt(ExitPhrase(*exit));
    }
  }
  if (IsShut(place, *exit)) return Refuse(v1::OUTCOME_CLOSED, "That way is closed.");
  if (context.object.entity == &context.actor)
    return Refuse(v1::OUTCOME_IMPOSSIBLE, "You cannot push yourself.");
  if (auto refusal = CheckPushable(context, *exit)) return *refusal;
  if (auto result = CheckPassage(context, context.object, *exit)) return *result;

  EmitVisible(place, {.verb = "push",
                      .subject = &context.actor,
                      .object = context.object.entity,
                      .direction = exit->direction()});
  BeginRespawn(place, context.object->id);
  place.Export(*context.object, place.world().place(exit->to()), exit);
  return Answer{};
}

}  // namespace umwelt::verbs
