#include "actors/rules/place/travel/positioning.h"

#include "actors/rules/place/context/spots.h"

namespace umwelt {

void SetPosition(PlaceContext& place, Entity& entity, Vec spot) {
  if (entity.holder != nullptr) place.Move(entity, nullptr);
  if (entity.seat != nullptr) place.Seat(entity, nullptr);
  if (entity.body.role() == v1::Bulk::ROLE_SEAT) {
    for (Entity* near : place.lasting().Near(place.SpotOf(entity), 1)) {
      if (near->seat == &entity) place.Seat(*near, nullptr);
    }
  }
  place.Halt(entity, NeedsFooting(entity) ? NearestWalkableSpot(place, spot, FrontalAreaOf(entity))
                                          : ClampToPlace(place.definition(), spot));
  place.MarkDirty(entity.id, Durability::kHard);
}

void SetFacing(PlaceContext& place, Entity& entity, double degrees) {
  place.SetFacing(entity, degrees);
  place.MarkDirty(entity.id, Durability::kHard);
}

void SetSpeed(PlaceContext& place, Entity& entity, std::optional<double> speed) {
  if (speed) {
    entity.state.set_speed(*speed);
  } else {
    entity.state.clear_speed();
  }
  place.MarkChanged(entity, Durability::kHard);
}

}  // namespace umwelt
