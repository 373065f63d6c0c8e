#include <algorithm>
#include <cmath>
#include <utility>

#include "actors/rules/bulk/units.h"
#include "actors/rules/place/exits/doors.h"
#include "actors/rules/place/travel/walking.h"
#include "actors/rules/verbs/move_checks.h"
#include "actors/rules/verbs/verb_rules.h"

namespace umwelt::verbs {
namespace {

// No Place is this large.
constexpr double kFarthestGoalMetres = 1e6;

// A player who cannot see may walk toward a spot outside the Place, since a refusal would reveal
// its size. This ends such a walk at the wall.
void StopAtTheWall(PlaceContext& place, const Entity& walker) {
  const Motion walk = walker.motion();
  Time inside = walk.start;
  for (Time outside = walk.end; outside - inside > Millis(1);) {
    const Time middle = inside + ((outside - inside) / 2);
    (Contains(place.definition(), walk.At(middle)) ? inside : outside) = middle;
  }
  place.timers().Set(
      {walker.handle, Timers::Purpose::kEndOfWalk}, inside,
      [&place, walk, inside, handle = walker.handle] {
        Entity* found = place.contents().Find(handle);
        if (found == nullptr || found->motion() != walk) return;
        place.SetMotion(*found, Motion::Resting(ClampToPlace(place.definition(), walk.At(inside))));
        EmitFelt(place, {.verb = "occur", .subject = found, .words = "a wall in your way"});
      });
}

// In a straight line from where the walker is.
Motion PlanWalk(const VerbContext& context, Vec goal) {
  // A speed may be next to nothing, and the actors' clock ends within three centuries.
  constexpr double kLongestWalkSeconds = 3650.0 * 86400;
  const Time now = context.place.now();
  const Vec here = context.actor.motion().At(now);
  const double seconds =
      std::min(Distance(here, goal) / context.actor.kind->speed(), kLongestWalkSeconds);
  return {here, goal, now, now + Millis(std::max<int64_t>(1, std::llround(seconds * 1000)))};
}

// The object, or the outermost thing that it is perceived to be in. Null if any of those is seen.
ThingPtr UnseenGoalOf(const VerbContext& context) {
  const Scene& scene = *context.command.scene;
  ThingPtr thing = scene.Find(context.object->handle);
  while (thing != nullptr && !thing->seen()) {
    ThingPtr holder = scene.Find(thing->holder);
    if (holder == nullptr) return thing;
    thing = std::move(holder);
  }
  return nullptr;
}

// A player is sent the walk, so it must tell no more of the goal than was perceived.
Answer WalkToThing(const VerbContext& context) {
  PlaceContext& place = context.place;
  const bool player = context.actor.player();
  const ThingPtr unseen = player ? UnseenGoalOf(context) : nullptr;
  const v1::Exit* exit = context.object->exit;
  const bool unsighted = player && exit != nullptr && (unseen != nullptr || exit->hidden());
  const bool guesses = unseen != nullptr && !unsighted && !unseen->self;
  const Vec here = place.SpotOf(context.actor);
  const Vec there = (guesses ? unseen->motion : context.object->motion()).At(place.now());
  const double metres = Distance(here, there);
  if (metres <= kArmsLength * 1.01) {
    place.timers().Cancel({context.actor.handle, Timers::Purpose::kEndOfWalk});
    place.SetMotion(context.actor, Motion::Resting(here));
    return {v1::OUTCOME_OK,
            guesses ? fmt::format("You are as near to {} as you can tell.", context.object)
                    : fmt::format("You are right by {}.", context.object)};
  }
  StandUp(context);
  EmitVerb(context, context.object.entity);
  const Motion walk = PlanWalk(context, there + (here - there) * (kArmsLength / metres));
  if (unsighted) {
    WalkUnsighted(place, context.actor, walk, context.object->handle);
  } else {
    place.SetMotion(context.actor, walk);
    FollowWalk(place, context.actor, context.object->handle);
  }
  return {};
}

Answer WalkToSpot(const VerbContext& context, Vec goal) {
  PlaceContext& place = context.place;
  const bool unsighted = context.actor.player() && !context.command.scene->sees;
  if (unsighted && Distance(place.SpotOf(context.actor), goal) > kFarthestGoalMetres)
    return Refuse(v1::OUTCOME_BAD_SYNTAX, "That is outside this Place.");
  if (!unsighted && !Contains(place.definition(), goal)) {
    const auto half = [&](double metres) {
      return FormatMeasure(metres / 2, Dimension::kLength, context.actor.state.character().units());
    };
    return Refuse(
        v1::OUTCOME_BAD_SYNTAX,
        "That is outside this Place, which reaches {} east and west, and {} north and south.",
        half(place.definition().extent().x()), half(place.definition().extent().y()));
  }
  StandUp(context);
  place.SetMotion(context.actor, PlanWalk(context, goal));
  FollowWalk(place, context.actor, Handle::kNone);
  if (!Contains(place.definition(), goal)) StopAtTheWall(place, context.actor);
  return {v1::OUTCOME_OK, "You set off."};
}

}  // namespace

VerbResult Go(const VerbContext& context) {
  const PlaceContext& place = context.place;
  const v1::Exit* exit = FindExit(place.definition(), Lowercase(context.command.words));
  // A hidden exit that is shut feels like any other wall.
  if (exit == nullptr || (exit->hidden() && IsShut(place, *exit))) {
    return Refuse(v1::OUTCOME_NO_EXIT, "You cannot go that way.");
  }
  if (context.actor.kind->speed() <= 0) return CannotMove();
  if (IsShut(place, *exit)) return Refuse(v1::OUTCOME_CLOSED, "That way is closed.");

  const v1::Place& beyond = place.world().place(exit->to());
  if (beyond.players_only() && !context.actor.player()) {
    return Refuse(v1::OUTCOME_IMPOSSIBLE, "Something keeps you from going there.");
  }
  if (auto result = CheckPassage(context, {&context.actor, "you"}, *exit)) return *result;
  StandUp(context);
  return Depart{exit};
}

VerbResult Walk(const VerbContext& context) {
  if (context.actor.kind->speed() <= 0) return CannotMove();
  return context.object ? WalkToThing(context) : WalkToSpot(context, *context.command.position);
}

}  // namespace umwelt::verbs
