// Arrival cannot fail, so whoever sends something to a Place that may be full asks it first.
#pragma once

#include <map>

#include "actors/rules/place/context/place_context.h"
#include "umwelt/v1/peer.pb.h"

namespace umwelt {

// Asking costs a round trip, so it is skipped for a small traveller and a Place without limits.
bool MustAskForRoom(const v1::Place& place, const bulk::Size& traveller);

v1::PlaceMessage AskForRoom(const v1::Place& place, const Entity& traveller);

struct Occupants {
  // `creatures` includes the players.
  size_t creatures = 0;
  size_t players = 0;
};

// The room that a Place has reserved. It counts as taken until the traveller comes, or times out.
class Reservations {
 public:
  static constexpr Millis kLifetime = std::chrono::seconds(5);

  explicit Reservations(PlaceContext& place) : place_(place) {}

  // `departing` creatures have left, but a crash would still find them here.
  v1::Outcome Reserve(const v1::RoomQuery& query, Occupants departing);
  void Release(EntityId traveller);

 private:
  struct Reservation {
    bool creature;
    bool player;
    bulk::Size size;
  };

  bool IsCrowded(const v1::RoomQuery& query, Occupants departing) const;

  PlaceContext& place_;
  std::map<EntityId, Reservation> reservations_;
};

}  // namespace umwelt
