
#include <set>
#include <string>

#include "actors/rules/bulk/estimate.h"
#include "actors/rules/bulk/weight_words.h"
#include "actors/rules/entity/sensing_entity.h"
#include "actors/rules/entity/command_interpreter.h"
#include "actors/rules/place/context/action_stimuli.h"
#include "actors/rules/place/life/fluids.h"
#include "actors/rules/place/life/population.h"
#include "actors/rules/verbs/move_checks.h"
#include "actors/rules/verbs/verb_rules.h"

namespace umwelt::verbs {
namespace {

// Every verb that moves its object does it here. `other` is the event's target.
Answer Relocate(const Deed& deed, Entity* holder, Entity* other, bool worn = false) {
  Entity& thing = *deed.object;
  if (auto refusal = CheckMove(deed, deed.object, holder)) return *refusal;
  Vacate(deed.site, thing.id);
  deed.site.Move(thing, holder);
  Show(deed.site, {.verb = deed.act.verb->name,
                   .subject = &deed.actor,
                   .object = &thing,
                   .target = other,
                   .rapport = RapportOf(deed.act)});
  // Only now, as it may make its wearer invisible.
  if (worn) {
    thing.state.set_holding(v1::HOLDING_WORN);
    deed.site.scenery.Altered(*holder);
  }
  return {};
}

}  // namespace

Verdict Take(const Deed& deed) {
  if (deed.object->holder == &deed.actor) {
    return Refuse(v1::OUTCOME_ALREADY_SO, "You already have {}.", deed.object);
  }
  const bool fluid = bulk::IsFluid(deed.object->kind->bulk());
  if ((!deed.object->kind->portable() && !fluid) || deed.object->exit != nullptr) {
    return Refuse(v1::OUTCOME_IMPOSSIBLE, "You cannot pick up {}.", deed.object);
  }
  Answer answer = Relocate(deed, &deed.actor, deed.object->holder);
  if (answer.outcome != v1::OUTCOME_OK) return answer;
  const std::string heft = bulk::HeftOf(deed.object->body.size(), deed.actor.kind->bulk(),
                                        deed.site.world.settings().heavy());
  if (!heft.empty()) {
    const std::string_view subject = deed.act.objects.size() == 1 ? "it" : deed.object.phrase;
    answer.message = Capitalize(fmt::format("{} is {}.", subject, heft));
  }
  return answer;
}

// Of several things that feel alike, one is told.
Answer FeelTaken(const Intent& intent, const Self& self) {
  Findings findings;
  std::set<std::string> told;
  std::set<Handle> wanted;
  for (const ThingPtr& object : intent.objects) wanted.insert(object->handle);
  for (const ThingPtr& thing : self.scene().HeldBy(self.scene().self->handle)) {
    for (const Impression& impression : thing->impressions) {
      if (!wanted.contains(thing->handle) || impression.medium->key() != kTouch ||
          impression.what.empty())
        continue;
      if (told.insert(impression.what).second) findings.sensations.push_back({thing, impression});
    }
  }
  if (!findings.sensations.empty()) self.Tell(findings);
  return {};
}

Verdict Drop(const Deed& deed) {
  if (!deed.object->IsWithin(deed.actor)) return NotCarried(deed.object);
  return Relocate(deed, nullptr, nullptr);
}

Verdict Give(const Deed& deed) {
  if (!deed.object->IsWithin(deed.actor)) return NotCarried(deed.object);
  if (deed.target.entity == &deed.actor) {
    return Refuse(v1::OUTCOME_ALREADY_SO, "You already have {}.", deed.object);
  }
  if (!deed.target->kind->creature()) {
    return Refuse(v1::OUTCOME_IMPOSSIBLE, "{} cannot take anything.", deed.target);
  }
  return Relocate(deed, deed.target.entity, deed.target.entity);
}

Verdict Put(const Deed& deed) {
  if (bulk::IsFluid(deed.object->kind->bulk())) return Pour(deed);
  if (!deed.object->IsWithin(deed.actor)) return NotCarried(deed.object);
  if (!deed.target->kind->container()) {
    return Refuse(v1::OUTCOME_IMPOSSIBLE, "You cannot put anything in {}.", deed.target);
  }

  if (deed.object->holder == deed.target.entity) {
    return Refuse(v1::OUTCOME_ALREADY_SO, "{} is already in {}.", deed.object, deed.target);
  }
  return Relocate(deed, deed.target.entity, deed.target.entity);
}

Verdict Wear(const Deed& deed) {
  if (!deed.object->IsWithin(deed.actor)) return NotCarried(deed.object);
  if (!deed.object->kind->wearable())
    return Refuse(v1::OUTCOME_IMPOSSIBLE, "You cannot wear {}.", deed.object);
  if (deed.object->state.holding() == v1::HOLDING_WORN) {
    return Refuse(v1::OUTCOME_ALREADY_SO, "You are already wearing {}.", deed.object);
  }
  return Relocate(deed, &deed.actor, nullptr, true);
}

Verdict Remove(const Deed& deed) {
  if (deed.object->holder != &deed.actor || deed.object->state.holding() != v1::HOLDING_WORN) {
    return Refuse(v1::OUTCOME_ALREADY_SO, "You are not wearing {}.", deed.object);
  }
  return Relocate(deed, &deed.actor, nullptr);
}

Verdict Eat(const Deed& deed) {
  if (!deed.object->kind->edible() || deed.object->exit != nullptr) {
    return Refuse(v1::OUTCOME_IMPOSSIBLE, "You cannot eat {}.", deed.object);
  }
  if (deed.object->shut()) return Refuse(v1::OUTCOME_CLOSED, "Open {} first.", deed.object);
  if (auto refusal = CheckRemoval(deed, deed.object)) return *refusal;
  // A filling goes down with it. The rest is left behind, in the room that it frees.
  if (Entity* filling = FluidIn(*deed.object))
    DrawFluid(deed.site, *filling, filling->body.amount());
  while (!deed.object->contents.empty())
    deed.site.Move(*deed.object->contents.front(), deed.object->holder);
  Show(deed.site, {.verb = "eat", .subject = &deed.actor, .object = deed.object.entity});
  Vacate(deed.site, deed.object->id);
  deed.site.Destroy(*deed.object);
  return Answer{};
}

}  // namespace umwelt::verbs
