// Ending instances, in SQL that both databases take. `db` is a connection to either. Each function
// needs a transaction, and throws sql::Error.
#pragma once

#include <algorithm>
#include <set>
#include <vector>

#include "actors/rules/core/hosting.h"
#include "services/store/core/revision.h"
#include "services/store/sql/rows.h"

namespace umwelt::sql {

// What is on its way in opens another copy, unless `for_good`.
void EndInstance(auto& db, const InstanceEnding& ending, bool for_good) {
  for (const EntityId place : ending.places) {
    // It takes turns with an operator's change to a parked character.
    db.Run("UPDATE entities SET kind = kind WHERE parent = $1 AND presence = $2", place,
           v1::PRESENCE_PARKED);
    for (v1::Row& row : ReadRows(db.Query("SELECT id, shard, parent, presence, state FROM entities "
                                          "WHERE parent = $1 ORDER BY id",
                                          place))) {
      if (row.presence() == v1::PRESENCE_ARRIVING && !for_good) continue;
      const EntityId id{row.id()};
      if (!IsCharacter(id)) {
        for (const v1::Row& gone : FindTree(db, id)) DeleteRow(db, EntityId{gone.id()});
        continue;
      }
      if (row.has_state()) {
        v1::EntityState& state = *row.mutable_state();
        state.clear_came_from();
        state.clear_motion();
        state.clear_seat();
        state.clear_instance();
        state.clear_destination();
        UpdateState(db, id, state);
      }
      db.Send("UPDATE entities SET parent = $2 WHERE id = $1", id, ending.wakes);
      const v1::Presence presence =
          row.presence() == v1::PRESENCE_PARKED ? row.presence() : v1::PRESENCE_ARRIVING;
      for (const v1::Row& held : FindTree(db, id))
        db.Send("UPDATE entities SET shard = $2, presence = $3 WHERE id = $1", held.id(),
                ending.wakes_shard, presence);
    }
    DeleteRow(db, place);
  }
}

// Ends the copies of each template that has lost a Place, or is a template no more. A copy that
// goes on gets any new Place as it is loaded.
void EndOutdatedInstances(auto& db, const v1::World& previous, const Revision& next) {
  const Templates before(previous);
  const Templates after(next.world);
  const std::map<EntityId, ShardId> shards = ShardsOfPlaces(next);
  for (const v1::Region& region : previous.regions()) {
    if (!region.has_instanced()) continue;
    const auto stays = [&](const v1::Place* place) {
      const std::optional<Templates::Copy> copy =
          after.FindCopy(IdInCopy(PlaceId(place->key()), 1));
      return copy && copy->place->key() == place->key() && copy->place->region() == region.key();
    };
    if (std::ranges::all_of(before.PlacesOf(region), stays)) continue;

    InstanceEnding ending{.wakes = PlaceId(region.instanced().wakes())};
    const auto fixed =
        std::ranges::find(next.world.places(), region.instanced().wakes(), &v1::Place::key);
    if (fixed == next.world.places().end() || after.InstancingOf(*fixed) != nullptr)
      ending.wakes = PlaceId(next.world.playable(0).start());
    ending.wakes_shard = shards.at(ending.wakes);
    for (const v1::Place* place : before.PlacesOf(region)) {
      const uint64_t first = Raw(PlaceId(place->key())) >> kCopyBits << kCopyBits;
      const uint64_t end = first + (uint64_t{1} << kCopyBits) - 1;
      for (auto cursor = db.Query("SELECT id FROM entities WHERE id BETWEEN $1 AND $2 UNION "
                                  "SELECT parent FROM entities WHERE parent BETWEEN $1 AND $2",
                                  first, end);
           cursor.Next();) {
        const auto id = static_cast<EntityId>(cursor.Get(0));
        if (before.FindCopy(id)) ending.places.push_back(id);
      }
    }
    EndInstance(db, ending, /*for_good=*/true);
  }
}

// No Place would run what is stored in one that has become a template.
void RefuseOccupiedTemplates(auto& db, const v1::World& next) {
  const Templates templates(next);
  for (const v1::Place& place : next.places()) {
    if (templates.InstancingOf(place) == nullptr) continue;
    if (db.Number("SELECT count(*) FROM entities WHERE parent = $1", PlaceId(place.key())) != 0) {
      throw Error(absl::FailedPreconditionError(fmt::format(
          R"(Place "{}" has stored entities, and its region is now `instanced`. Give the Place another )"
          "key, and say under `removed` where those go. The store is unchanged.",
          place.key())));
    }
    DeleteRow(db, PlaceId(place.key()));
  }
}

}  // namespace umwelt::sql
