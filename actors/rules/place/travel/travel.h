// How entities leave a Place and come into it.
#pragma once

#include <functional>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "actors/rules/place/context/place_context.h"
#include "actors/rules/place/travel/reservations.h"
#include "actors/rules/place/travel/state_collector.h"

namespace umwelt {

// Makes a creature's row arrive in a Place by no exit, at a random spot.
void Redirect(v1::Row& row, EntityId place);

// The Place that an entity leaves always writes its rows, as the last thing it does with them. So
// the store's order of writes is the order of events, and a row has one writer at any time.
class Travel {
 public:
  Travel(PlaceContext& place, StateCollector& collector)
      : place_(place), collector_(collector), reservations_(place) {}

  // Arrival cannot fail, so any reservation is made before this.
  void Leave(Entity& traveller, const v1::Exit& exit, const v1::Result& result);
  // Into a Place beyond a border. The traveller's tree has its `carryover`, and nobody perceives
  // anything of this. `then` has the result or the command, which go along only within the shard.
  void StepOver(Entity& traveller, const v1::Place& to, Traveller then);
  void Arrive(const Traveller& traveller);

  // Loads an entity from the store, if its rows are waiting for this Place. A lost or repeated call
  // is harmless. `done` is called in either case.
  void Claim(EntityId id, bool parked_too, std::function<void()> done);

  // Reserves room for a traveller, if there is any.
  v1::Outcome Reserve(const v1::RoomQuery& query);

  // These remove a creature at once, by way of the store, and call `done` once that is committed.
  void Teleport(Entity& traveller, EntityId to, std::function<void()> done);
  void Teleport(Entity& traveller, const v1::Place& to, std::function<void()> done) {
    Teleport(traveller, PlaceId(to.key()), std::move(done));
  }
  void Park(Entity& character, std::function<void()> done = {});

  // A character that stays disconnected for long enough is parked.
  void SetConnected(const Entity& character, bool connected);

 private:
  Departure Extract(Entity& traveller, std::string_view verb, const std::string& direction);
  void WriteDeparture(std::vector<v1::Row> rows, EntityId place, ShardId shard,
                      v1::Presence presence, std::function<void()> done = {});
  Entity& Enter(const std::vector<v1::Row>& rows);
  void GoOn(Entity& traveller);

  PlaceContext& place_;
  StateCollector& collector_;
  Reservations reservations_;
  // For each entity that has left, until its rows are written: the claims that wait for that.
  std::map<EntityId, std::vector<std::function<void()>>> after_departure_;
  // The entities whose claims are being written.
  std::set<EntityId> claiming_;
};

}  // namespace umwelt
