// Keeps the state of removed Places for their return, in SQL that both databases take. `db` is a
// connection to either. Each function needs a transaction, and throws sql::Error.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <utility>

#include "services/store/core/removal_plan.h"
#include "services/store/core/revision.h"
#include "services/store/sql/rows.h"

namespace umwelt::sql {

// What a Place has created may have been carried off. Without a record of its placements and of its
// script's start, a Place that came back would create it all a second time.
template <typename Connection>
class RemovedPlaces {
 public:
  RemovedPlaces(Connection& db, const v1::StoreRecord& record) : db_(db) {
    for (const v1::PlaceState& state : record.removed_places()) states_[state.key()] = state;
  }

  // Call before the RemovalPlan is applied.
  void Save(const v1::World& previous, const Revision& next) {
    const std::map<EntityId, ShardId> remaining = ShardsOfPlaces(next);
    for (const v1::Place& place : previous.places()) {
      if (remaining.contains(PlaceId(place.key()))) continue;
      std::optional<v1::Row> row = FindRow(db_, PlaceId(place.key()));
      if (!row || !row->has_state()) continue;
      v1::PlaceState& state = states_[place.key()] = row->state().place();
      state.clear_lingering();
    }
  }

  // Forgets the placements whose entities were destroyed, so that the Place creates them again.
  void Update(const std::map<std::string, std::string>& kinds,
              const std::set<EntityId>& destroyed) {
    for (auto& [key, state] : states_) {
      v1::PlaceState before;
      before.mutable_placements()->Swap(state.mutable_placements());
      std::set<std::string> ids;
      for (const v1::PlacementState& made : before.placements()) ids.insert(made.id());
      for (const v1::PlacementState& made : before.placements()) {
        if (destroyed.contains(EntityId{made.entity()})) continue;
        *state.add_placements() = made;
        // The files that bring the Place back may name the kind by either key.
        const std::string renamed = PlacementIdWith(kinds, made.id());
        if (!ids.insert(renamed).second) continue;
        v1::PlacementState& alias = *state.add_placements() = made;
        alias.set_id(renamed);
      }
    }
  }

  // Gives each Place that is back its row, and leaves the others in the record of `next`.
  void Restore(Revision& next) {
    for (const v1::Place& place : next.world.places()) {
      auto kept = states_.extract(place.key());
      // A Place that already has a row was renamed from another, and keeps that one's state.
      if (kept.empty() || FindRow(db_, PlaceId(place.key()))) continue;
      for (v1::PlacementState& made : *kept.mapped().mutable_placements()) {
        // The Place did not hear of a creature that died meanwhile, and would never respawn it.
        if (made.entity() != 0 && !FindRow(db_, EntityId{made.entity()})) made.clear_entity();
      }
      v1::Row row;
      row.set_id(Raw(PlaceId(place.key())));
      row.set_shard(Raw(next.shards.at(place.region())));
      row.set_presence(v1::PRESENCE_LIVE);
      *row.mutable_state()->mutable_place() = std::move(kept.mapped());
      InsertRow(db_, row);
    }
    next.record.clear_removed_places();
    for (auto& [key, state] : states_) *next.record.add_removed_places() = std::move(state);
  }

 private:
  Connection& db_;
  std::map<std::string, v1::PlaceState> states_;
};

}  // namespace umwelt::sql
