#include "actors/rules/bulk/estimate.h"
#include "actors/rules/place/context/action_stimuli.h"
#include "actors/rules/place/exits/doors.h"
#include "actors/rules/place/life/population.h"
#include "actors/rules/verbs/move_checks.h"
#include "actors/rules/verbs/verb_rules.h"

namespace umwelt::verbs {
namespace {

// How many times what it can carry a creature can shove along the ground.
constexpr double kShoveFactor = 3;

std::optional<Answer> CheckShove(const Deed& deed, const v1::Exit& exit) {
  const Entity& thing = *deed.object;
  // That an elephant will not go through a mousehole is plain before any other objection.
  if (!bulk::PassesExit(thing.body.size(), exit.entrance())) return std::nullopt;
  if (bulk::IsFluid(thing.kind->bulk())) return CheckMove(deed, deed.object, nullptr);
  if (!thing.kind->portable() || thing.exit != nullptr) {
    return Refuse(v1::OUTCOME_IMPOSSIBLE, "You cannot push {} anywhere.", deed.object);
  }
  if (thing.body.size().kg() > kShoveFactor * deed.actor.kind->bulk().max_weight().value()) {
    return Refuse(v1::OUTCOME_TOO_HEAVY, "{} is too heavy for you to push.", deed.object);
  }
  return CheckRemoval(deed, deed.object);
}

}  // namespace

Verdict Push(const Deed& deed) {
  if (deed.target && deed.target->exit == nullptr) return Put(deed);
  Site& site = deed.site;
  const v1::Exit* exit =
      deed.target ? deed.target->exit : FindExit(site.place, Lowercase(deed.act.words));
  if (exit == nullptr || (exit->hidden() && IsShut(site, *exit))) {
    return Refuse(v1::OUTCOME_NO_EXIT, "There is no way through there.");
  }
  if (IsShut(site, *exit)) return Refuse(v1::OUTCOME_CLOSED, "That way is closed.");
  if (deed.object.entity == &deed.actor)
    return Refuse(v1::OUTCOME_IMPOSSIBLE, "You cannot push yourself.");
  if (auto refusal = CheckShove(deed, *exit)) return *refusal;
  if (auto verdict = CheckPassage(deed, deed.object, *exit)) return *verdict;

  Show(site, {.verb = "push",
              .subject = &deed.actor,
              .object = deed.object.entity,
              .direction = exit->direction()});
  Vacate(site, deed.object->id);
  site.Export(*deed.object, site.world.place(exit->to()));
  return Answer{};
}

}  // namespace umwelt::verbs
