#include "actors/rules/place/context/spots.h"

#include <algorithm>
#include <optional>

#include "actors/rules/ground/nearby.h"
#include "actors/rules/stimuli/media.h"

namespace umwelt {
namespace {

// How many spots are drawn before the nearest good one to the last is taken.
constexpr int kMaxDraws = 100;

Vec RandomBetween(Vec low, Vec high, Random& random) {
  const double x = random.Between(low.x, high.x);
  return {x, random.Between(low.y, high.y)};
}

bool IsInAnExit(const PlaceContext& place, Vec spot) {
  return std::ranges::any_of(place.exit_areas(),
                             [&](const ExitArea& area) { return area.outline.Covers(spot); });
}

}  // namespace

Vec NearestWalkableSpot(PlaceContext& place, Vec spot, double frontal_area) {
  spot = ClampToPlace(place.definition(), spot);
  if (place.ground() == nullptr) return spot;
  const Ground& ground = *place.ground();
  const Footing narrow(ground);
  const Footing footing(ground, frontal_area);
  if (footing.CanStandAt(spot)) return footing.Settle(spot);
  // A body that is only too wide for the spot stays on the same side of every wall.
  if (narrow.CanStandAt(spot)) {
    const Vec from = narrow.Settle(spot);
    return footing.Nearest(spot, [&](Vec to) { return narrow.IsClear(from, to); }).value_or(from);
  }
  if (const std::optional<Vec> nearest = footing.Nearest(spot)) return *nearest;
  if (const std::optional<Vec> nearest = narrow.Nearest(spot)) return *nearest;
  const std::optional<Cell> any = place.own_ground()->AnyWalkable();
  if (!any) return spot;
  return RandomSpotNear(place.definition(), &ground, 0, ground.CentreOf(*any), kNearbyMetres,
                        place.random());
}

Vec RandomWalkableSpot(PlaceContext& place, double frontal_area) {
  if (place.ground() == nullptr) return RandomSpot(place.definition(), place.random());
  const Footing footing(*place.ground(), frontal_area);
  const PlotBounds plot = BoundsOf(place.definition());
  Vec spot;
  for (int draws = 0; draws < kMaxDraws; ++draws) {
    spot = RandomBetween(plot.low, plot.high, place.random());
    if (footing.CanStandAt(spot) && !IsInAnExit(place, spot)) break;
  }
  return NearestWalkableSpot(place, spot, frontal_area);
}

Vec RandomWalkableSpotIn(PlaceContext& place, const v1::Area& area, double frontal_area) {
  const Outline outline(area);
  const PlotBounds plot = BoundsOf(place.definition());
  const Vec low = plot.Clamp(outline.low());
  const Vec high = plot.Clamp(outline.high());
  std::optional<Footing> footing;
  if (place.ground() != nullptr) footing.emplace(*place.ground(), frontal_area);
  Vec inside = plot.Clamp(FromProto(area.corners(0)));
  for (int draws = 0; draws < kMaxDraws; ++draws) {
    const Vec spot = RandomBetween(low, high, place.random());
    if (!outline.Covers(spot)) continue;
    if (!footing) return spot;
    if (footing->CanStandAt(spot)) return footing->Settle(spot);
    inside = spot;
  }
  const std::optional<Vec> nearest =
      footing ? footing->Nearest(inside, [&](Vec spot) { return outline.Covers(spot); })
              : std::nullopt;
  return NearestWalkableSpot(place, nearest.value_or(inside), frontal_area);
}

bool IsLineWalkable(const PlaceContext& place, Vec from, Vec to, double frontal_area) {
  if (!Contains(place.definition(), from) || !Contains(place.definition(), to)) return false;
  return place.ground() == nullptr || Footing(*place.ground(), frontal_area).CanWalk(from, to);
}

bool CanStepTo(const PlaceContext& place, const Entity& creature, Vec spot) {
  if (place.ground() == nullptr) return true;
  Vec here = place.SpotOf(creature);
  here.z = spot.z = 0;
  if (!IsLineWalkable(place, here, spot)) return false;
  const Footing footing = FootingOf(place, creature);
  if (footing.overhang() == 0) return true;
  return Distance(footing.EndOfWalk(here, spot), spot) <= 2 * footing.overhang();
}

double GainBetween(const PlaceContext& place, const LineEnd& from, const LineEnd& to,
                   std::string_view medium) {
  if (place.ground() == nullptr) return 1;
  return place.ground()->Trace(from, to, place.world().medium(medium)).gain;
}

bool CanTouch(const PlaceContext& place, const Entity& entity, const Entity& other) {
  return place.ground() == nullptr || GainBetween(place, entity.LineEndAt(place.now()),
                                                  other.LineEndAt(place.now()), kTouch) > 0;
}

}  // namespace umwelt
