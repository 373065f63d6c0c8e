#include <memory>
#include <optional>
#include <utility>

#include "actors/rules/bulk/units.h"
#include "actors/rules/place/exits/doors.h"
#include "actors/rules/place/travel/exit_areas.h"
#include "actors/rules/place/travel/gait.h"
#include "actors/rules/place/travel/stretch.h"
#include "actors/rules/place/travel/walking.h"
#include "actors/rules/verbs/move_checks.h"
#include "actors/rules/verbs/verb_rules.h"

namespace umwelt::verbs {
namespace {

// No Place is this large.
constexpr double kFarthestGoalMetres = 1e6;

// The verb may go by its spare name. See SpareNameOf.
double PaceOf(const Verb& verb) {
  if (verb.name.ends_with("run")) return kRunningPace;
  return verb.name.ends_with("sneak") ? kSneakingPace : kWalkingPace;
}

bool IsBlind(const VerbContext& context) {
  return context.actor.has_client() && !context.command.scene->sees;
}

// Null if there is none. A hidden exit that is shut feels like any other wall.
const v1::Exit* NamedExit(const VerbContext& context) {
  const v1::Exit* exit = FindExit(context.place.definition(), Lowercase(context.command.words));
  return exit == nullptr || (exit->hidden() && IsShut(context.place, *exit)) ? nullptr : exit;
}

Answer NoSuchExit() { return Refuse(v1::OUTCOME_NO_EXIT, "You cannot go that way."); }

// The object as the actor perceives it, or if it is unseen, the outermost thing that it seems to be
// in. Null for a hidden door.
ThingPtr PerceivedGoalOf(const VerbContext& context) {
  const Scene& scene = *context.command.scene;
  ThingPtr thing = scene.Find(context.object->handle);
  while (thing != nullptr && !thing->seen()) {
    ThingPtr holder = scene.Find(thing->holder);
    if (holder == nullptr) break;
    thing = std::move(holder);
  }
  return thing;
}

// The walk must tell no more of the goal than was perceived, and others learn nothing of it.
Answer WalkToThing(const VerbContext& context) {
  PlaceContext& place = context.place;
  Entity& actor = context.actor;
  const ThingPtr perceived = PerceivedGoalOf(context);
  const v1::Exit* exit = context.object->exit;
  const bool seen = perceived != nullptr && perceived->seen();
  // A door can always be found by touch.
  const bool exact = perceived == nullptr || perceived->self || perceived->carried ||
                     exit != nullptr || (!actor.has_client() && place.ground() == nullptr);
  const Vec here = WhereaboutsOf(place, actor);
  const Vec there = (exact ? context.object->motion() : perceived->motion).At(place.now());
  if (Distance(here, there) <= kArmsLength * 1.01 &&
      GainBetween(place, {here}, {there, context.object->outermost().footprint}, kTouch) > 0) {
    place.Halt(actor, here);
    return {v1::OUTCOME_OK,
            exact || seen ? fmt::format("You are right by {}.", context.object)
                          : fmt::format("You are as near to {} as you can tell.", context.object)};
  }
  StandUp(place, actor);
  EmitFelt(place, {context.command.verb->name, &actor, context.object.entity});
  const bool secret = actor.has_client() && exit != nullptr &&
                      (exit->hidden() || (!seen && place.ground() == nullptr));
  SetOff(
      place, actor,
      {.spot = there, .thing = context.object->handle, .blind = IsBlind(context), .secret = secret},
      PaceOf(*context.command.verb));
  return {};
}

// A player who cannot see may walk toward a spot outside the Place, since a refusal would reveal
// its size.
Answer WalkToSpot(const VerbContext& context, Vec goal) {
  PlaceContext& place = context.place;
  const bool blind = IsBlind(context);
  if (blind && Distance(place.SpotOf(context.actor), goal) > kFarthestGoalMetres)
    return Refuse(v1::OUTCOME_BAD_SYNTAX, "That is outside this Place.");
  if (!blind && !Contains(place.definition(), goal)) {
    const auto half = [&](double metres) {
      return FormatMeasure(metres / 2, Dimension::kLength, context.actor.state.character().units());
    };
    return Refuse(
        v1::OUTCOME_BAD_SYNTAX,
        "That is outside this Place, which reaches {} east and west, and {} north and south.",
        half(place.definition().extent().x()), half(place.definition().extent().y()));
  }
  SetOff(place, context.actor, {.spot = goal, .blind = blind}, PaceOf(*context.command.verb));
  return {v1::OUTCOME_OK, "You set off."};
}

// Whether the exit will let the actor through is not told until it gets there.
Answer WalkToExit(const VerbContext& context, const v1::Exit& exit) {
  PlaceContext& place = context.place;
  const bool blind = IsBlind(context);
  SetOff(place, context.actor,
         {.spot = DoorwayOf(place.definition(), exit),
          .exit = &exit,
          .blind = blind,
          .secret = context.actor.has_client() &&
                    (exit.hidden() || (blind && place.ground() == nullptr))},
         PaceOf(*context.command.verb));
  return {v1::OUTCOME_OK, fmt::format("You set off toward {}.", ExitPhrase(exit))};
}

bool CanMove(const VerbContext& context) {
  return SpeedOf(context.place.world(), context.actor) > 0;
}

}  // namespace

std::optional<Answer> ApproachExit(const VerbContext& context) {
  const v1::Exit* exit = NamedExit(context);
  if (exit == nullptr || IsAtExit(context.place, context.actor, *exit)) return std::nullopt;
  // The actor has turned away since its Place prompted it.
  if (context.command.prompted) return Answer{};
  return CanMove(context) ? WalkToExit(context, *exit) : CannotMove();
}

VerbResult Go(const VerbContext& context) {
  PlaceContext& place = context.place;
  const v1::Exit* exit = NamedExit(context);
  if (exit == nullptr) return NoSuchExit();
  if (!CanMove(context)) return CannotMove();
  if (IsShut(place, *exit)) return Refuse(v1::OUTCOME_CLOSED, "That way is closed.");

  const v1::Place& beyond = place.world().place(exit->to());
  if (beyond.players_only() && !context.actor.player()) {
    return Refuse(v1::OUTCOME_IMPOSSIBLE, "Something keeps you from going there.");
  }
  if (auto result = CheckPassage(context, {&context.actor, "you"}, *exit)) return *result;
  StandUp(place, context.actor);
  return Depart{exit};
}

VerbResult Walk(const VerbContext& context) {
  if (!CanMove(context)) return CannotMove();
  if (context.object) return WalkToThing(context);
  if (context.command.position) return WalkToSpot(context, *context.command.position);
  const v1::Exit* exit = NamedExit(context);
  return exit != nullptr ? WalkToExit(context, *exit) : NoSuchExit();
}

}  // namespace umwelt::verbs
