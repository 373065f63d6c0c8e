#include "services/store/state_reset.h"

namespace umwelt {

v1::EntityState DefaultState(const v1::Kind& kind, const v1::Kind* holder) {
  v1::EntityState state;
  state.set_kind(kind.key());
  state.set_closure(kind.closure());
  if (holder != nullptr) {
    state.set_holding(holder->creature() ? v1::HOLDING_CARRIED : v1::HOLDING_INSIDE);
  }
  state.mutable_script()->set_started(true);
  return state;
}

void DefaultPlaceStates::Add(const v1::Row& row) {
  const uint64_t origin = row.state().origin();
  unmatched_.emplace(Home(origin != 0 ? origin : row.parent(), origin != 0, row.state().kind()),
                     row.id());
}

v1::EntityState DefaultPlaceStates::Make(const v1::Place& place) {
  v1::EntityState state;
  v1::PlaceState& own = *state.mutable_place();
  own.set_key(place.key());
  own.mutable_script()->set_started(true);
  Match(place.population(), Raw(PlaceId(place.key())), own);
  return state;
}

void DefaultPlaceStates::Match(const google::protobuf::RepeatedPtrField<v1::Placement>& placements,
                               uint64_t holder, v1::PlaceState& state) {
  for (const v1::Placement& placement : placements) {
    uint64_t entity = 0;
    if (placement.respawn_ms() > 0) {
      entity = Take({Raw(PlaceId(state.key())), true, placement.kind()});
    }
    if (entity == 0 && holder != 0) entity = Take({holder, false, placement.kind()});
    v1::PlacementState& made = *state.add_placements();
    made.set_id(placement.id());
    made.set_entity(entity);
    Match(placement.contents(), entity, state);
  }
}

uint64_t DefaultPlaceStates::Take(const Home& home) {
  const auto found = unmatched_.lower_bound(home);
  if (found == unmatched_.end() || found->first != home) return 0;
  return unmatched_.extract(found).mapped();
}

}  // namespace umwelt
