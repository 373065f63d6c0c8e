// How entities leave a Place and come into it.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <vector>

#include "actors/rules/place/context/place_context.h"
#include "actors/rules/place/travel/reservations.h"
#include "actors/rules/place/travel/state_collector.h"

namespace umwelt {

// Has a creature's row appear in a Place, by no exit and at no spot in particular.
void Redirect(v1::Row& row, EntityId place);

// The Place that an entity leaves always writes its rows, as the last thing it does with them. So
// the store's order of writes is the order of events, and a row has one writer at any time.
class Travel {
 public:
  Travel(PlaceContext& place, StateCollector& collector)
      : place_(place), collector_(collector), reservations_(place) {}

  // Arrival cannot fail, so any asking comes before this.
  void Leave(Entity& traveller, const v1::Exit& exit, const v1::Result& result);
  void Arrive(const Traveller& traveller);

  // Brings an entity to life from the store, if its rows wait for this Place. A lost or doubled
  // call is harmless. `done` comes after either outcome.
  void Claim(EntityId id, bool parked_too, std::function<void()> done);

  // Promises room to a traveller, if there is any.
  v1::Outcome Reserve(const v1::RoomQuery& query);

  // For an operator. Both take a creature out of this Place at once, by way of the store, and call
  // `done` when that is committed.
  void Teleport(Entity& traveller, const v1::Place& to, std::function<void()> done);
  void Park(Entity& character, std::function<void()> done = {});

  // A character that goes unattended for long enough is parked.
  void SetConnected(const Entity& character, bool connected);

 private:
  struct Departure {
    std::vector<v1::Row> rows;
    // Those that the store is behind on, the traveller's among them.
    std::vector<v1::Row> changed;
  };

  Departure Extract(Entity& traveller, std::string_view verb, const std::string& direction);
  void Store(std::vector<v1::Row> rows, EntityId place, ShardId shard, v1::Presence presence,
             std::function<void()> done = {});
  Entity& Enter(const std::vector<v1::Row>& rows);

  PlaceContext& place_;
  StateCollector& collector_;
  Reservations reservations_;
  // For each that has left and whose rows are yet to be written: the claims that wait for that.
  std::map<EntityId, std::vector<std::function<void()>>> after_departure_;
};

}  // namespace umwelt
