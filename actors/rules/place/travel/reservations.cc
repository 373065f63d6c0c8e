#include "actors/rules/place/travel/reservations.h"

#include <algorithm>
#include <cmath>

#include "actors/rules/bulk/fit.h"

namespace umwelt {
namespace {

// A traveller that takes less than this share of a Place's capacity does not ask.
constexpr double kNegligibleShare = 0.005;

Timers::Key ReservationKey(EntityId traveller) {
  return {Handle::kNone, Timers::Purpose::kReservation, Raw(traveller)};
}

}  // namespace

bool MustAskForRoom(const v1::Place& place, const bulk::Size& traveller) {
  const v1::Bulk& bulk = place.bulk();
  return place.max_occupants() > 0 || place.max_players() > 0 || bulk.capacity().entered() ||
         bulk.max_weight().entered() || bulk.max_depth().entered() ||
         traveller.m3() > kNegligibleShare * bulk.capacity().value();
}

v1::PlaceMessage AskForRoom(const v1::Place& place, const Entity& traveller) {
  const bulk::Size& size = traveller.body.size();
  v1::PlaceMessage message;
  message.set_to(Raw(PlaceId(place.key())));
  v1::RoomQuery& query = *message.mutable_room_query();
  query.set_traveller(Raw(traveller.id));
  query.set_creature(traveller.kind->creature());
  query.set_player(traveller.player());
  query.set_mass(size.kg());
  query.set_volume(size.m3());
  query.set_length(std::max(size.length, traveller.body.load().longest()));
  return message;
}

v1::Outcome Reservations::Reserve(const v1::RoomQuery& query, Occupants departing) {
  const EntityId traveller{query.traveller()};
  Release(traveller);
  // The traveller is here already if its exit leads back here, or if the query is stale.
  const bool here = place_.contents().Find(traveller) != nullptr;
  if (query.creature() && IsCrowded(query, departing)) return v1::OUTCOME_NO_ROOM;
  if (here) return v1::OUTCOME_OK;

  const bulk::Size size{
      .mass = static_cast<bulk::Micrograms>(std::round(query.mass() * bulk::kMicrogramsPerKg)),
      .volume =
          static_cast<bulk::Microlitres>(std::round(query.volume() * bulk::kMicrolitresPerM3)),
      .length = query.length()};
  const bulk::Body& floor = place_.contents().BodyOf(nullptr);
  if (const auto failure = bulk::CheckFit(size, nullptr, floor)) {
    if (failure->limit == bulk::Limit::kWeight) return v1::OUTCOME_TOO_HEAVY;
    return failure->limit == bulk::Limit::kDepth ? v1::OUTCOME_TOO_LONG : v1::OUTCOME_NO_ROOM;
  }
  reservations_[traveller] = {query.creature(), query.player(), size};
  place_.Reserve(nullptr, size);
  place_.timers().Set(ReservationKey(traveller), place_.now() + kLifetime,
                      [this, traveller] { Release(traveller); });
  return v1::OUTCOME_OK;
}

void Reservations::Release(EntityId traveller) {
  if (const auto reservation = reservations_.extract(traveller)) {
    place_.Unreserve(nullptr, reservation.mapped().size);
    place_.timers().Cancel(ReservationKey(traveller));
  }
}

bool Reservations::IsCrowded(const v1::RoomQuery& query, Occupants departing) const {
  const size_t most_creatures = place_.definition().max_occupants();
  const size_t most_players = query.player() ? place_.definition().max_players() : 0;
  if (most_creatures == 0 && most_players == 0) return false;
  Occupants occupants = departing;
  const auto count = [&](bool creature, bool player) {
    occupants.creatures += creature ? 1 : 0;
    occupants.players += player ? 1 : 0;
  };
  for (const auto& [id, reservation] : reservations_)
    count(reservation.creature, reservation.player);
  for (const auto& [visit, entity] : place_.contents().all()) {
    if (Raw(entity.id) != query.traveller()) count(entity.kind->creature(), entity.player());
  }
  return (most_creatures > 0 && occupants.creatures >= most_creatures) ||
         (most_players > 0 && occupants.players >= most_players);
}

}  // namespace umwelt
