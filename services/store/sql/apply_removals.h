// Carries out a Resettlement, in SQL that both databases take. `db` is a connection to either. Each
// function needs a transaction, and throws sql::Error.
#pragma once

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "services/store/core/content_change.h"
#include "services/store/core/removal_plan.h"
#include "services/store/sql/rows.h"

namespace umwelt::sql {

StoredCensus TakeCensus(auto& db) {
  StoredCensus census;
  auto places = db.Query("SELECT parent, count(*) FROM entities WHERE parent >= $1 GROUP BY parent",
                         EntityId{kPlaceBit});
  while (places.Next()) census.by_place[static_cast<EntityId>(places.Get(0))] = places.Get(1);
  auto kinds = db.Query("SELECT kind, count(*) FROM entities WHERE kind <> '' GROUP BY kind");
  while (kinds.Next()) census.by_kind[std::string(kinds.Bytes(0))] = kinds.Get(1);
  auto characters = db.Query(
      "SELECT parent, kind, count(*) FROM entities JOIN accounts USING (id) GROUP BY parent, kind");
  while (characters.Next()) {
    census.characters_by_place[static_cast<EntityId>(characters.Get(0))] += characters.Get(2);
    census.characters_by_kind[std::string(characters.Bytes(1))] += characters.Get(2);
  }
  return census;
}

Resettlement PlanResettlement(auto& db, const v1::World& previous, const v1::World& next) {
  absl::StatusOr<Resettlement> plan = Resettle(TakeCensus(db), previous, next);
  ThrowUnlessOk(plan.status());
  return *std::move(plan);
}

// Only while no shard runs, since it has no lease.
template <typename Connection>
class Remover {
 public:
  Remover(Connection& db, const Revision& next)
      : db_(db), next_(next.world), shards_(ShardsOfPlaces(next)) {}

  void CarryOut(const Resettlement& plan) {
    for (const auto& [kind, successor] : plan.kinds) Replace(kind, successor);
    for (const Resettlement::Removal& removal : plan.places) {
      if (removal.renamed) Rename(removal.place, *removal.successor);
    }
    for (const Resettlement::Removal& removal : plan.places) Empty(removal);
    if (plan.kinds.empty()) return;
    for (const v1::Place& place : next_.places()) {
      std::optional<v1::Row> row = Find(PlaceId(place.key()));
      if (row && RenamePlacements(plan.kinds, place, *row->mutable_state()->mutable_place()))
        Put(*row);
    }
  }

  // A placed part of a relay has an id that follows from its Place's key. One that is left from an
  // earlier Place with this key has to go, or it would soon exist twice.
  void MakeWayFor(const v1::Place& place,
                  const google::protobuf::RepeatedPtrField<v1::Placement>& placements) {
    for (const v1::Placement& placement : placements) {
      MakeWayFor(place, placement.contents());
      if (placement.channel().empty() || Find(PlaceId(place.key()))) continue;
      if (const auto left = Find(FixedId(place.key(), placement.id()))) Dissolve(*left);
    }
  }

  // The entities that have gone with their Places.
  const std::set<EntityId>& destroyed() const { return destroyed_; }

 private:
  std::optional<v1::Row> Find(EntityId id) {
    std::optional<v1::Row> row = FindRow(db_, id);
    if (row && !row->has_state()) RefuseDamaged(db_.name(), Raw(id), "cannot be decoded");
    return row;
  }

  std::vector<v1::Row> HeldBy(EntityId holder) {
    return Decodable(db_.name(),
                     ReadRows(db_.Query("SELECT id, shard, parent, presence, state FROM entities "
                                        "WHERE parent = $1 ORDER BY id",
                                        holder)));
  }

  void Put(const v1::Row& row) {
    const absl::StatusOr<std::string> state = EncodeState(row);
    ThrowUnlessOk(state.status());
    db_.Send("UPDATE entities SET parent = $2, kind = $3, state = $4 WHERE id = $1",
             EntityId{row.id()}, EntityId{row.parent()}, row.state().kind(), Blob{*state});
  }

  void Replace(const std::string& kind, const std::string& successor) {
    constexpr const char* kSelectKind =
        "SELECT id, shard, parent, presence, state FROM entities WHERE kind = $1 ORDER BY id";
    for (v1::Row& row : Decodable(db_.name(), ReadRows(db_.Query(kSelectKind, kind)))) {
      if (!successor.empty()) {
        row.mutable_state()->set_kind(successor);
        Put(row);
      } else if (const auto now = Find(EntityId{row.id()})) {
        // Its holder may have been dissolved since it was read.
        Dissolve(*now);
      }
    }
  }

  // What it held is left where it was, but a liquid or a gas is lost with its vessel.
  void Dissolve(const v1::Row& row) {
    for (v1::Row& held : HeldBy(EntityId{row.id()})) {
      v1::EntityState& state = *held.mutable_state();
      if (state.amount() > 0) {
        DeleteRow(db_, EntityId{held.id()});
        continue;
      }
      held.set_parent(row.parent());
      const v1::Holding holding = row.state().holding();
      state.set_holding(holding == v1::HOLDING_WORN ? v1::HOLDING_CARRIED : holding);
      if (row.state().has_motion()) *state.mutable_motion() = row.state().motion();
      Put(held);
    }
    DeleteRow(db_, EntityId{row.id()});
  }

  // It keeps its doors, and what it has placed.
  void Rename(EntityId place, const v1::Place& to) {
    std::optional<v1::Row> row = Find(place);
    if (!row) return;
    const EntityId id = PlaceId(to.key());
    row->set_id(Raw(id));
    row->set_shard(Raw(shards_.at(id)));
    row->mutable_state()->mutable_place()->set_key(to.key());
    InsertRow(db_, *row);
    for (const v1::PlacementState& placement : row->state().place().placements()) {
      std::optional<v1::Row> placed = Find(EntityId{placement.entity()});
      if (!placed || placed->state().origin() != Raw(place)) continue;
      placed->mutable_state()->set_origin(Raw(id));
      Put(*placed);
    }
  }

  void Empty(const Resettlement::Removal& removal) {
    for (v1::Row& row : HeldBy(removal.place)) {
      const EntityId id{row.id()};
      const EntityId to =
          removal.successor != nullptr ? PlaceId(removal.successor->key()) : HomeOf(row.state());
      if (to == EntityId::kNone) {
        for (const v1::Row& gone : FindTree(db_, id)) {
          DeleteRow(db_, EntityId{gone.id()});
          destroyed_.insert(EntityId{gone.id()});
        }
        continue;
      }
      row.set_parent(Raw(to));
      row.mutable_state()->clear_came_from();
      Put(row);
      MoveTree(db_, id, shards_.at(to));
    }
  }

  // A character's is its start. A creature that respawns is never replaced while it is away, so it
  // goes back to where it was placed.
  EntityId HomeOf(const v1::EntityState& state) const {
    if (!state.has_character()) {
      const EntityId origin{state.origin()};
      return shards_.contains(origin) ? origin : EntityId::kNone;
    }
    const auto own = std::ranges::find(next_.playable(), state.kind(), &v1::Playable::kind);
    return PlaceId((own != next_.playable().end() ? *own : next_.playable(0)).start());
  }

  Connection& db_;
  const v1::World& next_;
  const std::map<EntityId, ShardId> shards_;
  std::set<EntityId> destroyed_;
};

}  // namespace umwelt::sql
