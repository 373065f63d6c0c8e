#include "actors/rules/limits.h"
#include "actors/rules/place/actions.h"
#include "actors/rules/place/population.h"
#include "actors/rules/verbs/rules.h"

namespace umwelt::verbs {
namespace {

// Every verb that moves its object does it here. `other` is the event's target.
Answer Relocate(const Deed& deed, Entity* holder, Entity* other, bool worn = false) {
  Entity& thing = *deed.object;
  if (holder != nullptr) {
    if (holder == &thing || holder->IsWithin(thing)) {
      return Refuse(v1::OUTCOME_TOO_DEEP, "{} cannot go inside itself.", deed.object);
    }
    if (holder->Depth() + thing.Height() > kMaxContainmentDepth) {
      return Refuse(v1::OUTCOME_TOO_DEEP, "Things cannot be packed more than {} deep.",
                    kMaxContainmentDepth);
    }
  }
  Vacate(deed.site, thing);
  deed.site.Move(thing, holder);
  if (worn) {
    thing.state.set_holding(v1::HOLDING_WORN);
    deed.site.scenery.Altered(*holder);
  }
  Show(deed.site,
       {.verb = deed.act.verb->name, .subject = &deed.actor, .object = &thing, .target = other});
  return {};
}

}  // namespace

Verdict Take(const Deed& deed) {
  if (deed.object->holder == &deed.actor) {
    return Refuse(v1::OUTCOME_ALREADY_SO, "You already have {}.", deed.object);
  }
  if (!deed.object->kind->portable() || deed.object->exit != nullptr) {
    return Refuse(v1::OUTCOME_IMPOSSIBLE, "You cannot pick up {}.", deed.object);
  }
  return Relocate(deed, &deed.actor, deed.object->holder);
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
  if (!deed.object->IsWithin(deed.actor)) return NotCarried(deed.object);
  if (!deed.target->kind->container()) {
    return Refuse(v1::OUTCOME_IMPOSSIBLE, "You cannot put anything in {}.", deed.target);
  }
  if (deed.target->shut()) return Refuse(v1::OUTCOME_CLOSED, "{} is closed.", deed.target);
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
  // What was inside it is left behind.
  for (Entity* held : std::vector(deed.object->contents))
    deed.site.Move(*held, deed.object->holder);
  Show(deed.site, {.verb = "eat", .subject = &deed.actor, .object = deed.object.entity});
  Vacate(deed.site, *deed.object);
  deed.site.Destroy(*deed.object);
  return Answer{};
}

}  // namespace umwelt::verbs
