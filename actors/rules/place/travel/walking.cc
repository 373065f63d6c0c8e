#include "actors/rules/place/travel/walking.h"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <memory>
#include <optional>
#include <utility>

#include "actors/rules/place/context/action_stimuli.h"
#include "actors/rules/place/context/spots.h"
#include "actors/rules/place/travel/exit_areas.h"
#include "actors/rules/place/travel/foresight.h"
#include "actors/rules/place/travel/gait.h"
#include "actors/rules/place/travel/stretch.h"

namespace umwelt {
namespace {

// A walker that cannot go on feels so after this long, and so never before it has set off.
constexpr Millis kCastingAbout{250};

bool HasReached(const PlaceContext& place, const Entity& walker, const Entity& thing) {
  const Vec here = place.SpotOf(walker);
  const Ground* ground = place.ground();
  if (ground == nullptr) return Distance(here, place.SpotOf(thing)) <= 2 * kArmsLength;
  const LineEnd there = thing.LineEndAt(place.now());
  Vec nearest = there.spot;
  if (!there.footprint.empty()) {
    const Vec north_west = ground->CentreOf(there.footprint.first);
    const Vec south_east = ground->CentreOf(there.footprint.last);
    nearest = {std::clamp(here.x, north_west.x, south_east.x),
               std::clamp(here.y, south_east.y, north_west.y)};
  }
  const double most =
      std::max(2 * kArmsLength, 1.5 * ground->cell_size()) + FootingOf(place, walker).overhang();
  return std::hypot(here.x - nearest.x, here.y - nearest.y) <= most &&
         CanTouch(place, walker, thing);
}

void EndWalk(PlaceContext& place, Entity& walker, Vec spot, bool at_goal) {
  const Destination destination = walker.journey->destination;
  place.Halt(walker, spot);
  if (destination.exit != nullptr && IsAtExit(place, walker, *destination.exit))
    return PromptToTake(place, walker, *destination.exit);
  Entity* thing = place.contents().FindEvenGhost(destination.thing);
  if (thing != nullptr && HasReached(place, walker, *thing))
    return EmitFelt(place, {.verb = "reach", .subject = &walker, .object = thing});
  if (at_goal && destination.exit == nullptr) return;
  const char* what = place.ground() != nullptr ? "something in your way" : "a wall in your way";
  place.timers().Set({walker.handle, Timers::Purpose::kEndOfWalk}, place.now() + kCastingAbout,
                     [&place, &walker, what] {
                       EmitFelt(place, {.verb = "occur", .subject = &walker, .words = what});
                     });
}

void Follow(Journey& walk, Vec from, Path path) {
  const double short_by = walk.destination.thing != Handle::kNone ? kArmsLength : 0;
  const double excess = short_by - Distance(path.turns.back(), walk.destination.spot);
  if (excess > 0) {
    const Vec before = path.turns.size() > 1 ? path.turns[path.turns.size() - 2] : from;
    path.turns.back() = SpotToward(path.turns.back(), before, excess);
  }
  walk.turns.assign(path.turns.rbegin(), path.turns.rend());
  std::ranges::transform(walk.turns, walk.turns.begin(), AsStored);
  walk.end = path.end;
}

Millis TimeToSearch(int64_t cells) { return Millis(cells * 1000 / kPlayerSearchCellsPerSecond); }

int SearchAllowance(const Entity& walker, const SearchBudget& shared, Time now) {
  if (!walker.has_client() || shared.IsInDebt(now)) return kCreatureSearchCells;
  const int64_t owed =
      std::max(walker.searches_paid - now, Millis(0)).count() * kPlayerSearchCellsPerSecond / 1000;
  return static_cast<int>(std::clamp<int64_t>((int64_t{2} * kPlayerSearchCells) - owed,
                                              kCreatureSearchCells, kPlayerSearchCells));
}

void Search(PlaceContext& place, Entity& walker, const Footing& footing, Vec from) {
  Journey& walk = *walker.journey;
  const Vec goal = ClampToPlace(place.definition(), walk.destination.spot);
  Path path = FindPath(
      footing, {.from = from,
                .goal = goal,
                .effort = SearchAllowance(walker, place.search_budget(), place.now()),
                // So that wandering needs no search.
                .minds_terrain = walker.has_client() || Distance(from, goal) > kMaxStretchMetres,
                .avoid = AreasToAvoid(place, walker, from)});
  walker.searches_paid = std::max(walker.searches_paid, place.now()) + TimeToSearch(path.effort);
  // Short searches are free, or a crowd of creatures would keep the Place in debt for ever.
  if (path.effort > kCreatureSearchCells) place.search_budget().Spend(path.effort, place.now());
  if (path.end == Path::End::kGoal && goal != walk.destination.spot) path.end = Path::End::kNearest;
  Follow(walk, from, std::move(path));
}

// Where the next stretch toward a turn would end, if nothing were in the way.
Vec AimAt(PlaceContext& place, const Entity& walker, Vec from, Vec turn) {
  const Destination& destination = walker.journey->destination;
  const Vec aim =
      destination.blind || destination.secret
          ? SpotToward(from, turn, kGropingMetres)
          : FarthestForeseen(place, walker, from, SpotToward(from, turn, kMaxStretchMetres),
                             Bearing(from, turn));
  // What would be left is too short to have a heading.
  constexpr double kLeastMetres = 0.02;
  return Distance(aim, turn) < kLeastMetres ? turn : aim;
}

// An exit can always be found by touch.
bool CanFindWayRound(const PlaceContext& place, const Destination& destination) {
  const Entity* thing = place.contents().FindEvenGhost(destination.thing);
  return !destination.blind || destination.exit != nullptr ||
         (thing != nullptr && thing->exit != nullptr);
}

// Each stretch is checked as it begins, so a path that has been blocked since is never followed.
void WalkOverGround(PlaceContext& place, Entity& walker, Vec here, Time start) {
  Journey& walk = *walker.journey;
  const Footing footing = FootingOf(place, walker);
  const Vec from = NearestWalkableSpot(place, here, FrontalAreaOf(walker));
  if (!footing.CanStandAt(from)) return EndWalk(place, walker, from, false);
  for (;;) {
    while (!walk.turns.empty() && (walk.turns.back() == here || walk.turns.back() == from))
      walk.turns.pop_back();
    if (!walk.turns.empty()) {
      const Vec aim = AimAt(place, walker, from, walk.turns.back());
      if (footing.IsClear(from, aim)) {
        const double speed = walk.speed * footing.SpeedAt(from);
        return BeginStretch(place, walker,
                            PlanStretch(from, footing.EndOfTerrain(from, aim), speed, start),
                            WalkOn);
      }
    } else if (walk.end != Path::End::kPartWay) {
      return EndWalk(place, walker, from, walk.end == Path::End::kGoal);
    }
    if (!CanFindWayRound(place, walk.destination) || ++walk.searches > kMaxSearchesPerWalk)
      return EndWalk(place, walker, from, false);
    Search(place, walker, footing, from);
  }
}

// A player who cannot see may be bound for a spot outside the Place. The stretch then runs on
// through the wall, which would otherwise tell the Place's size, but the walk ends there.
void WalkStraight(PlaceContext& place, Entity& walker, Vec from, Time start) {
  const Vec goal = walker.journey->turns.back();
  if (from == goal || from == AsStored(ClampToPlace(place.definition(), goal)) ||
      ShareWithin(place.definition(), from, goal) == 0)
    return EndWalk(place, walker, from, from == goal);
  BeginStretch(place, walker, PlanStretch(from, goal, walker.journey->speed, start), WalkOn);
}

}  // namespace

void SetOff(PlaceContext& place, Entity& walker, const Destination& destination, double pace) {
  StandUp(place, walker);
  const Vec here = WhereaboutsOf(place, walker);
  walker.journey = std::make_unique<Journey>(Journey{.pace = pace, .destination = destination});
  Journey& walk = *walker.journey;
  if (place.ground() != nullptr) walk.destination.spot.z = here.z;
  if (place.ground() == nullptr || destination.blind)
    Follow(walk, here, {{walk.destination.spot}, Path::End::kGoal});

  v1::Walk& stored = *walker.state.mutable_walk();
  *stored.mutable_goal() = ToProto(walk.turns.empty() ? walk.destination.spot : walk.turns.front());
  stored.set_pace(static_cast<float>(pace));
  stored.set_exit(destination.exit != nullptr ? destination.exit->direction() : "");
  WalkOn(place, walker, here, place.now());
}

void WalkOn(PlaceContext& place, Entity& walker, Vec from, Time start) {
  walker.journey->speed = SpeedOf(place.world(), walker, walker.journey->pace);
  if (walker.journey->speed <= 0) {
    place.Halt(walker, WhereaboutsOf(place, walker));
  } else if (place.ground() != nullptr) {
    WalkOverGround(place, walker, from, start);
  } else {
    WalkStraight(place, walker, from, start);
  }
}

void ResumeWalk(PlaceContext& place, const Entity& walker) {
  const v1::Walk& stored = walker.state.walk();
  const Destination destination{.spot = FromProto(stored.goal()),
                                .exit = FindExit(place.definition(), stored.exit()),
                                .secret = walker.motion().resting()};
  place.timers().Set({walker.handle, Timers::Purpose::kEndOfWalk}, place.now(),
                     [&place, handle = walker.handle, destination, pace = stored.pace()] {
                       SetOff(place, *place.contents().Find(handle), destination, pace);
                     });
}

}  // namespace umwelt
