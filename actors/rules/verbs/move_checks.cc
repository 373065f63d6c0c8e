#include "actors/rules/verbs/move_checks.h"

#include <algorithm>
#include <string>

#include "actors/rules/core/limits.h"
#include "actors/rules/place/context/place_context.h"
#include "actors/rules/place/travel/reservations.h"

namespace umwelt::verbs {
namespace {

using enum bulk::Limit;

// What the actor would call the holder whose limit it is.
std::string HolderPhrase(const VerbContext& context, const NamedEntity& thing,
                         const bulk::Body& holder) {
  if (&holder == &context.actor.body) return "you";
  for (const NamedEntity* named : {&context.target, &context.object}) {
    if (*named && &holder == &(*named)->body) return std::string(named->phrase);
  }
  if (holder.role() == v1::Bulk::ROLE_PLACE) return "this place";
  if (holder.role() == v1::Bulk::ROLE_SEAT) return "the seat";
  for (const NamedEntity* named : {&context.target, &thing, &context.object}) {
    for (const bulk::Body* outer = *named ? &(*named)->body : nullptr; outer != nullptr;
         outer = outer->holder()) {
      if (outer == &holder) return fmt::format("what holds {}", *named);
    }
  }
  return "its container";
}

Answer RefuseOverload(const VerbContext& context, const NamedEntity& thing, bool weight) {
  const v1::Outcome outcome = weight ? v1::OUTCOME_TOO_HEAVY : v1::OUTCOME_TOO_BULKY;
  const bulk::Body unladen(context.actor.kind->bulk());
  const bool alone = thing->body.size().fluid == nullptr &&
                     bulk::CheckFit(thing->body.size(), nullptr, unladen).has_value();
  return Refuse(outcome, "{} is too {} for you to carry{}.", thing, weight ? "heavy" : "bulky",
                alone ? "" : " with all that you have");
}

bool PerceivesSitter(const VerbContext& context, const bulk::Body& seat) {
  return std::ranges::any_of(context.command.scene->things, [&](const ThingPtr& thing) {
    if (!thing->Seems(kPostureAttribute, "sitting")) return false;
    const Entity* sitter = context.place.contents().Find(thing->handle);
    return sitter != nullptr && sitter->body.holder() == &seat;
  });
}

Answer RefuseDestination(const VerbContext& context, const std::string& who) {
  const v1::Outcome outcome = context.reply->answer();
  if (outcome == v1::OUTCOME_TOO_HEAVY)
    return Refuse(outcome, "The place beyond would not bear {}.", who);
  if (outcome == v1::OUTCOME_TOO_LONG)
    return Refuse(outcome, "The place beyond is too short for {}.", who);
  return Refuse(outcome, "There is no room for {} there.", who);
}

}  // namespace

Answer RefuseFitFailure(const VerbContext& context, const NamedEntity& thing,
                        const bulk::FitFailure& failure) {
  const std::string holder = HolderPhrase(context, thing, *failure.at);
  const bool own = failure.at == &context.actor.body;
  const v1::Bulk::Role role = failure.at->role();
  switch (failure.limit) {
    case kItself:
      return Refuse(v1::OUTCOME_TOO_DEEP, "{} cannot go inside itself.", thing);
    case kNesting:
      return Refuse(v1::OUTCOME_TOO_DEEP, "Things cannot be packed more than {} deep.",
                    kMaxContainmentDepth);
    case kShut:
      return Refuse(v1::OUTCOME_CLOSED, "{} is closed.", holder);
    case kTightness:
      if (role == v1::Bulk::ROLE_CONTAINER)
        return Refuse(v1::OUTCOME_NOT_TIGHT, "{} would leak.", holder);
      return Refuse(v1::OUTCOME_NOT_TIGHT, "You need a tight container for {}.", thing);
    case kMixing:
      return Refuse(v1::OUTCOME_WOULD_MIX, "That would mix with what is in {}.", holder);
    case kCapacity:
      if (own) return RefuseOverload(context, thing, false);
      if (role == v1::Bulk::ROLE_CREATURE)
        return Refuse(v1::OUTCOME_TOO_BULKY, "{} is too bulky for {}.", thing, holder);
      return Refuse(v1::OUTCOME_TOO_BULKY, "There is not enough room {} {} for {}.",
                    role == v1::Bulk::ROLE_SEAT ? "on" : "in", holder, thing);
    case kWeight:
      if (own) return RefuseOverload(context, thing, true);
      return Refuse(v1::OUTCOME_TOO_HEAVY, "{} would be too heavy for {}.", thing, holder);
    case kDepth:
      return Refuse(v1::OUTCOME_TOO_LONG, "{} would be too long for {}.", thing, holder);
    case kEntrance:
      return Refuse(v1::OUTCOME_TOO_WIDE, "{} is too wide for any opening in {}.", thing, holder);
    case kLoose:
      return Refuse(v1::OUTCOME_TOO_LOOSE, "{} is too small to stay in {} without packing.", thing,
                    holder);
    case kWedged:
      return Refuse(v1::OUTCOME_WEDGED, "{} is wedged in by something else. Take that out first.",
                    thing);
    case kOccupied:
      break;
  }
  const bool own_seat = context.actor.seat != nullptr && failure.at == &context.actor.seat->body;
  if (!own_seat && !PerceivesSitter(context, *failure.at))
    return Refuse(v1::OUTCOME_TOO_HEAVY, "{} will not move.", thing);
  return Refuse(v1::OUTCOME_OCCUPIED, "{} sitting on {}.", own_seat ? "You are" : "Somebody is",
                thing);
}

std::optional<Answer> CheckMove(const VerbContext& context, const NamedEntity& thing,
                                Entity* holder) {
  const auto failure = bulk::CheckFit(thing->body, context.place.contents().BodyOf(holder));
  return failure ? std::optional(RefuseFitFailure(context, thing, *failure)) : std::nullopt;
}

std::optional<Answer> CheckRemoval(const VerbContext& context, const NamedEntity& thing) {
  const auto failure = bulk::CheckRemoval(thing->body);
  return failure ? std::optional(RefuseFitFailure(context, thing, *failure)) : std::nullopt;
}

std::optional<VerbResult> CheckPassage(const VerbContext& context, const NamedEntity& traveller,
                                       const v1::Exit& exit) {
  const bulk::Size& size = traveller->body.size();
  const bool self = traveller.entity == &context.actor;
  if (!bulk::PassesExit(size, exit.entrance())) {
    if (!self) return Refuse(v1::OUTCOME_TOO_WIDE, "{} is too wide to go through.", traveller);
    const bool burden = bulk::PassesExit({.widest = size.frontal_area}, exit.entrance());
    return Refuse(v1::OUTCOME_TOO_WIDE, "{} too wide to go that way.",
                  burden ? "Something that you carry is" : "You are");
  }
  const v1::Place& beyond = context.place.world().place(exit.to());
  if (context.reply == nullptr && (!self || MustAskForRoom(beyond, size)))
    return AskOtherPlace{AskForRoom(beyond, *traveller)};
  if (context.reply == nullptr || context.reply->answer() == v1::OUTCOME_OK) return std::nullopt;
  return RefuseDestination(context, std::string(traveller.phrase));
}

}  // namespace umwelt::verbs
