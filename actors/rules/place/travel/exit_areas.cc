#include "actors/rules/place/travel/exit_areas.h"

#include <algorithm>

#include "actors/rules/place/context/spots.h"
#include "actors/rules/place/exits/doors.h"

namespace umwelt {
namespace {

// A walker stops this far outside an area. So if it is refused, walking on meets the area again.
constexpr double kThresholdMetres = 0.01;

bool IsTakenBy(const PlaceContext& place, const Entity& walker, const ExitArea& area) {
  const Destination& destination = walker.journey->destination;
  if (area.exit->hidden() && IsShut(place, *area.exit)) return false;
  // Without ground a walk is a straight line, which cannot keep out of other exits' areas.
  if (destination.exit != nullptr)
    return destination.exit == area.exit || (walker.has_client() && place.ground() != nullptr);
  return walker.has_client() ||
         (destination.thing == Handle::kNone && area.outline.Covers(destination.spot));
}

}  // namespace

Vec DoorwayOf(const v1::Place& place, const v1::Exit& exit) {
  return ClampToPlace(place, PositionOf(place, exit));
}

bool IsAtExit(const PlaceContext& place, const Entity& creature, const v1::Exit& exit) {
  const Vec here = place.SpotOf(creature);
  const Vec doorway = DoorwayOf(place.definition(), exit);
  const double slack = (2 * kThresholdMetres) +
                       (place.ground() != nullptr ? FootingOf(place, creature).overhang() : 0);
  if (exit.has_area() && Outline(exit.area()).MetresFrom(here) <= slack) return true;

  const bool near = Distance(here, doorway) <= place.world().settings().reach() + slack;
  if (!near || place.ground() == nullptr) return near;
  if (IsShut(place, exit)) return CanTouch(place, creature, EntityOfExit(place, exit));
  return !exit.has_area() && CanStepTo(place, creature, doorway);
}

std::optional<ExitAhead> FindExitAhead(const PlaceContext& place, const Entity& walker, Vec from,
                                       Vec to) {
  std::optional<ExitAhead> first;
  for (const ExitArea& area : place.exit_areas()) {
    if (!area.outline.IsNear(from, to, 0) || !IsTakenBy(place, walker, area)) continue;
    const std::optional<double> entry = area.outline.Entry(from, to);
    if (entry && (!first || *entry < first->share)) first = {area.exit, *entry};
  }
  if (first) first->share = std::max(first->share - (kThresholdMetres / Distance(from, to)), 0.0);
  return first;
}

std::vector<const Outline*> AreasToAvoid(const PlaceContext& place, const Entity& walker,
                                         Vec from) {
  std::vector<const Outline*> areas;
  if (!walker.has_client()) return areas;
  for (const ExitArea& area : place.exit_areas()) {
    if (!area.exit->hidden() && !area.outline.Covers(from) &&
        !area.outline.Covers(walker.journey->destination.spot)) {
      areas.push_back(&area.outline);
    }
  }
  return areas;
}

void PromptToTake(PlaceContext& place, Entity& creature, const v1::Exit& exit) {
  place.timers().Set({creature.handle, Timers::Purpose::kEndOfWalk},
                     std::max(place.now(), creature.next_exit_prompt), [&place, &creature, &exit] {
                       creature.next_exit_prompt = place.now() + kExitRetryInterval;
                       place.dispatcher().SendExitPrompt(creature.handle, exit);
                     });
}

}  // namespace umwelt
