#include "actors/rules/place/travel/disturbances.h"

#include <algorithm>
#include <optional>

#include "actors/rules/place/context/spots.h"
#include "actors/rules/place/travel/gait.h"
#include "actors/rules/place/travel/steering.h"
#include "actors/rules/place/travel/stretch.h"
#include "actors/rules/place/travel/walking.h"

namespace umwelt {
namespace {

Vec ProgressOf(const Journey& journey, Time now) {
  return journey.stretch.resting() || now < journey.until ? journey.stretch.At(now) : journey.stop;
}

void CarryOn(PlaceContext& place, Entity& walker, Vec from) {
  (walker.journey->course ? SteerOn : WalkOn)(place, walker, from, place.now());
}

// By a way that was open before, if there is one, so that nobody is pushed through a wall.
void GetOut(PlaceContext& place, Entity& creature, Vec here, const Ground& before) {
  const Footing was(before);
  const Vec from = was.Settle(here);
  const std::optional<Vec> beside =
      was.CanStandAt(here)
          ? Footing(*place.ground()).Nearest(here, [&](Vec to) { return was.IsClear(from, to); })
          : std::nullopt;
  const Vec spot = NearestWalkableSpot(place, beside.value_or(here), FrontalAreaOf(creature));
  if (creature.seat != nullptr) place.Seat(creature, nullptr);
  place.SetMotion(creature, Motion::Resting(spot));
  if (creature.journey != nullptr) CarryOn(place, creature, spot);
}

void AdaptToGround(PlaceContext& place, Entity& creature, const Ground& before) {
  const Vec here = WhereaboutsOf(place, creature);
  const Footing footing = FootingOf(place, creature);
  if (footing.SpeedAt(here) <= 0) return GetOut(place, creature, here, before);
  if (creature.journey == nullptr) return;
  const Motion& stretch = creature.journey->stretch;
  const Footing was(before, FrontalAreaOf(creature));
  if (stretch.resting() || !footing.CanStandAt(here) ||
      footing.Slide(here, stretch.to) != was.Slide(here, stretch.to) ||
      footing.Cost(here, stretch.to) != was.Cost(here, stretch.to)) {
    CarryOn(place, creature, here);
  }
}

}  // namespace

void AdaptToChanges(PlaceContext& place) {
  for (const Handle handle : place.TakeAlteredWalkers()) {
    Entity* walker = place.contents().Find(handle);
    if (walker == nullptr || walker->journey == nullptr) continue;
    const Journey& journey = *walker->journey;
    if (SpeedOf(place.world(), *walker, journey.pace) != journey.speed)
      CarryOn(place, *walker, ProgressOf(journey, place.now()));
  }

  if (place.ground() == nullptr) return;
  place.ShareGround();
  const std::optional<PlaceGround::Change> change = place.own_ground()->TakeChange();
  if (!change) return;
  const Ground& ground = *place.ground();
  const Vec first = ground.CentreOf(change->box.first);
  const Vec last = ground.CentreOf(change->box.last);
  const double metres = (Distance(first, last) / 2) + kMaxStretchMetres +
                        (Footing::kMaxSpan * ground.cell_size()) + place.definition().extent().z();
  for (Entity* near : place.lasting().Near((first + last) * 0.5, metres)) {
    if (NeedsFooting(*near)) AdaptToGround(place, *near, *change->before);
  }
}

}  // namespace umwelt
