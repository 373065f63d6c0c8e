#include <algorithm>
#include <optional>

#include "actors/rules/bulk/fit.h"
#include "actors/rules/place/exits/doors.h"
#include "actors/rules/verbs/verb_rules.h"

namespace umwelt::verbs {
namespace {

// A key in a closed container does not count.
bool HoldsKey(const Entity& holder, const std::string& key) {
  return std::ranges::any_of(holder.contents, [&](const Entity* held) {
    return IsA(*held->kind, key) || (!held->shut() && HoldsKey(*held, key));
  });
}

bool HasKey(const VerbContext& context) {
  const std::string& key = context.object->kind->lock_key();
  if (!context.target) return HoldsKey(context.actor, key);
  return context.target->IsWithin(context.actor) && IsA(*context.target->kind, key);
}

Answer RefuseClosure(const VerbContext& context, v1::Outcome outcome) {
  const std::string_view verb = context.command.verb->name;
  if (outcome == v1::OUTCOME_LOCKED) return Refuse(outcome, "{} is locked.", context.object);
  if (outcome == v1::OUTCOME_IMPOSSIBLE) return Refuse(outcome, "Close {} first.", context.object);
  if (outcome == v1::OUTCOME_ALREADY_SO) {
    const char* ending = verb == "open" ? "" : verb == "close" ? "d" : "ed";
    return Refuse(outcome, "{} is already {}{}.", context.object, verb, ending);
  }
  if (!context.target) return Refuse(outcome, "You have no key to {}.", context.object);
  if (context.target->IsWithin(context.actor))
    return Refuse(outcome, "{} does not fit.", context.target);
  return NotCarried(context.target);
}

// Whoever stands in the cells that the door would block. Null if nobody does.
const Entity* WhoIsInTheWay(PlaceContext& place, const Entity& door) {
  const Ground* ground = place.ground();
  if (ground == nullptr || door.holder != nullptr || !door.footprint.empty()) return nullptr;
  const std::optional<Blocker> shut = BlockerAt(place.world(), *ground, door, place.SpotOf(door));
  if (!shut) return nullptr;
  const double metres =
      Distance(ground->CentreOf(shut->box.first), ground->CentreOf(shut->box.last)) +
      (2 * ground->cell_size()) + place.definition().extent().z();
  std::vector<Entity*> all = place.lasting().Near(place.SpotOf(door), metres);
  for (Entity* ghost : place.lasting().GhostsNear(place.SpotOf(door), metres)) all.push_back(ghost);
  for (const Entity* near : all) {
    if (NeedsFooting(*near) && shut->Covers(*ground, ground->CellAt(place.SpotOf(*near))))
      return near;
  }
  return nullptr;
}

}  // namespace

VerbResult OpenOrClose(const VerbContext& context) {
  const std::string_view verb = context.command.verb->name;
  Entity& thing = *context.object;
  v1::Closure closure = thing.state.closure();
  if (closure == v1::CLOSURE_UNSPECIFIED) {
    return Refuse(v1::OUTCOME_IMPOSSIBLE, "You cannot {} {}.", verb, context.object);
  }
  if (verb.ends_with("lock") && thing.kind->lock_key().empty()) {
    return Refuse(v1::OUTCOME_IMPOSSIBLE, "{} has no keyhole.", context.object);
  }

  if (verb == "close" && !thing.shut() && bulk::Protrudes(thing.body)) {
    return Refuse(v1::OUTCOME_TOO_LONG, "Something sticks out of {}.", context.object);
  }
  // Once the door's owner has answered, it is too late to refuse.
  if (verb == "close" && context.reply == nullptr) {
    if (const Entity* blocker = WhoIsInTheWay(context.place, thing)) {
      return Refuse(v1::OUTCOME_OCCUPIED, "{} in the way.",
                    blocker == &context.actor ? "You are" : "Something is");
    }
  }

  const bool owned_elsewhere = thing.exit != nullptr && !OwnsDoor(context.place, thing);
  if (owned_elsewhere && context.reply == nullptr) {
    return AskOtherPlace{RequestFromOwner(context.place, thing, verb, HasKey(context))};
  }
  const v1::Outcome outcome =
      owned_elsewhere ? context.reply->answer() : OperateClosure(verb, HasKey(context), closure);
  if (outcome != v1::OUTCOME_OK) return RefuseClosure(context, outcome);
  if (!owned_elsewhere) SetClosure(context.place, thing, closure, verb);
  EmitVerb(context, &thing);
  return Answer{};
}

}  // namespace umwelt::verbs
