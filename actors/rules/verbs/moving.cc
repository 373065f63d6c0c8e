#include <algorithm>
#include <cmath>
#include <utility>

#include "actors/rules/bulk/units.h"
#include "actors/rules/place/context/action_stimuli.h"
#include "actors/rules/place/exits/doors.h"
#include "actors/rules/place/travel/walking.h"
#include "actors/rules/verbs/move_checks.h"
#include "actors/rules/verbs/verb_rules.h"

namespace umwelt::verbs {
namespace {

// No Place is this large.
constexpr double kFarthestGoalMetres = 1e6;

// One who cannot see sets off for a spot outside the Place as for any other, since a refusal would
// tell how large it is. This ends the walk early.
void StopAtTheWall(Site& site, const Entity& walker) {
  const Motion walk = walker.motion();
  Time inside = walk.start;
  for (Time outside = walk.end; outside - inside > Millis(1);) {
    const Time middle = inside + ((outside - inside) / 2);
    (Contains(site.place, walk.At(middle)) ? inside : outside) = middle;
  }
  site.timers.Set({walker.handle, Timers::Purpose::kEndOfWalk}, inside,
                  [&site, walk, inside, handle = walker.handle] {
                    Entity* found = site.contents.Find(handle);
                    if (found == nullptr || found->motion() != walk) return;
                    site.SetMotion(*found, Motion::Resting(Confine(site.place, walk.At(inside))));
                    Feel(site, {.verb = "occur", .subject = found, .words = "a wall in your way"});
                  });
}

// In a straight line from where the walker is.
Motion PlanWalk(const Deed& deed, Vec goal) {
  // A speed may be next to nothing, and the actors' clock ends within three centuries.
  constexpr double kLongestWalkSeconds = 3650.0 * 86400;
  const Time now = deed.site.now;
  const Vec here = deed.actor.motion().At(now);
  const double seconds =
      std::min(Distance(here, goal) / deed.actor.kind->speed(), kLongestWalkSeconds);
  return {here, goal, now, now + Millis(std::max<int64_t>(1, std::llround(seconds * 1000)))};
}

// The object, or the outermost thing that it is perceived to be in. Null if any of those is seen.
ThingPtr UnseenGoalOf(const Deed& deed) {
  const Scene& scene = *deed.act.scene;
  ThingPtr thing = scene.Find(deed.object->handle);
  while (thing != nullptr && !thing->seen()) {
    ThingPtr holder = scene.Find(thing->holder);
    if (holder == nullptr) return thing;
    thing = std::move(holder);
  }
  return nullptr;
}

// A player is sent the walk, so it must tell no more of the goal than was perceived.
Answer WalkToThing(const Deed& deed) {
  Site& site = deed.site;
  const bool player = deed.actor.player();
  const ThingPtr unseen = player ? UnseenGoalOf(deed) : nullptr;
  const v1::Exit* exit = deed.object->exit;
  const bool gropes = player && exit != nullptr && (unseen != nullptr || exit->hidden());
  const bool guesses = unseen != nullptr && !gropes && !unseen->self;
  const Vec here = deed.actor.motion().At(site.now);
  const Vec there = (guesses ? unseen->motion : deed.object->motion()).At(site.now);
  const double metres = Distance(here, there);
  if (metres <= kArmsLength * 1.01) {
    site.timers.Cancel({deed.actor.handle, Timers::Purpose::kEndOfWalk});
    site.SetMotion(deed.actor, Motion::Resting(here));
    return {v1::OUTCOME_OK, guesses
                                ? fmt::format("You are as near to {} as you can tell.", deed.object)
                                : fmt::format("You are right by {}.", deed.object)};
  }
  Rise(deed);
  Show(site, {.verb = "walk", .subject = &deed.actor, .object = deed.object.entity});
  const Motion walk = PlanWalk(deed, there + (here - there) * (kArmsLength / metres));
  if (gropes) {
    Grope(site, deed.actor, walk, deed.object->handle);
  } else {
    site.SetMotion(deed.actor, walk);
    FollowWalk(site, deed.actor, deed.object->handle);
  }
  return {};
}

Answer WalkToSpot(const Deed& deed, Vec goal) {
  Site& site = deed.site;
  const bool gropes = deed.actor.player() && !deed.act.scene->sees;
  if (gropes && Distance(deed.actor.motion().At(site.now), goal) > kFarthestGoalMetres)
    return Refuse(v1::OUTCOME_BAD_SYNTAX, "That is outside this Place.");
  if (!gropes && !Contains(site.place, goal)) {
    const auto half = [&](double metres) {
      return Spell(metres / 2, Dimension::kLength, deed.actor.state.character().units());
    };
    return Refuse(
        v1::OUTCOME_BAD_SYNTAX,
        "That is outside this Place, which reaches {} east and west, and {} north and south.",
        half(site.place.extent().x()), half(site.place.extent().y()));
  }
  Rise(deed);
  site.SetMotion(deed.actor, PlanWalk(deed, goal));
  FollowWalk(site, deed.actor, Handle::kNone);
  if (!Contains(site.place, goal)) StopAtTheWall(site, deed.actor);
  return {v1::OUTCOME_OK, "You set off."};
}

}  // namespace

Verdict Go(const Deed& deed) {
  const Site& site = deed.site;
  const v1::Exit* exit = FindExit(site.place, Lowercase(deed.act.words));
  // A hidden exit that is shut feels like any other wall.
  if (exit == nullptr || (exit->hidden() && IsShut(site, *exit))) {
    return Refuse(v1::OUTCOME_NO_EXIT, "You cannot go that way.");
  }
  if (deed.actor.kind->speed() <= 0) return CannotMove();
  if (IsShut(site, *exit)) return Refuse(v1::OUTCOME_CLOSED, "That way is closed.");

  const v1::Place& beyond = site.world.place(exit->to());
  if (beyond.players_only() && !deed.actor.player()) {
    return Refuse(v1::OUTCOME_IMPOSSIBLE, "Something keeps you from going there.");
  }
  if (auto verdict = CheckPassage(deed, {&deed.actor, "you"}, *exit)) return *verdict;
  Rise(deed);
  return Depart{exit};
}

Verdict Walk(const Deed& deed) {
  if (deed.actor.kind->speed() <= 0) return CannotMove();
  return deed.object ? WalkToThing(deed) : WalkToSpot(deed, *deed.act.position);
}

}  // namespace umwelt::verbs
