// Applies a RemovalPlan, in SQL that both databases take. `db` is a connection to either. Each
// function needs a transaction, and throws sql::Error.
#pragma once

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "actors/rules/core/hosting.h"
#include "services/store/core/removal_plan.h"
#include "services/store/core/revision.h"
#include "services/store/sql/characters.h"
#include "services/store/sql/rows.h"

namespace umwelt::sql {

EntityCounts CountEntities(auto& db) {
  EntityCounts counts;
  auto places = db.Query("SELECT parent, count(*) FROM entities WHERE parent >= $1 GROUP BY parent",
                         EntityId{kPlaceBit});
  while (places.Next()) counts.by_place[static_cast<EntityId>(places.Get(0))] = places.Get(1);
  auto kinds = db.Query("SELECT kind, count(*) FROM entities WHERE kind <> '' GROUP BY kind");
  while (kinds.Next()) counts.by_kind[std::string(kinds.Bytes(0))] = kinds.Get(1);
  auto characters =
      db.Query(HasCharactersTable(db) ? "SELECT parent, kind, count(*) FROM entities JOIN "
                                        "characters USING (id) GROUP BY parent, kind"
                                      : "SELECT parent, kind, count(*) FROM entities JOIN accounts "
                                        "USING (id) GROUP BY parent, kind");
  while (characters.Next()) {
    counts.characters_by_place[static_cast<EntityId>(characters.Get(0))] += characters.Get(2);
    counts.characters_by_kind[std::string(characters.Bytes(1))] += characters.Get(2);
  }
  return counts;
}

// Only for use while no shard runs, since these writes have no fencing token.
template <typename Connection>
class RemovalApplier {
 public:
  RemovalApplier(Connection& db, const Revision& next)
      : db_(db), next_(next.world), shards_(ShardsOfPlaces(next)) {}

  void Apply(const RemovalPlan& plan) {
    for (const auto& [kind, successor] : plan.kinds) ReplaceKind(kind, successor);
    for (const RemovalPlan::RemovedPlace& removal : plan.places) {
      if (removal.renamed) RenamePlace(removal.place, *removal.successor);
    }
    for (const RemovalPlan::RemovedPlace& removal : plan.places) EmptyPlace(removal);
    if (plan.kinds.empty()) return;
    for (const v1::Place& place : next_.places()) {
      std::optional<v1::Row> row = Find(PlaceId(place.key()));
      if (row && RenamePlacements(plan.kinds, place, *row->mutable_state()->mutable_place()))
        UpdateRow(*row);
    }
  }

  // The id of a placed part of a relay is derived from its Place's key. A part left by an earlier
  // Place with this key must be deleted, or the new Place would create that id again.
  void DeleteLeftoverRelayParts(
      const v1::Place& place, const google::protobuf::RepeatedPtrField<v1::Placement>& placements) {
    for (const v1::Placement& placement : placements) {
      DeleteLeftoverRelayParts(place, placement.contents());
      if (placement.channel().empty() || Find(PlaceId(place.key()))) continue;
      if (const auto left = Find(FixedId(place.key(), placement.id())))
        DeleteAndDropContents(*left);
    }
  }

  // The entities that were deleted with their Places.
  const std::set<EntityId>& destroyed() const { return destroyed_; }

 private:
  std::optional<v1::Row> Find(EntityId id) {
    std::optional<v1::Row> row = FindRow(db_, id);
    if (row && !row->has_state()) ThrowDamaged(db_.name(), Raw(id), "cannot be decoded");
    return row;
  }

  std::vector<v1::Row> HeldBy(EntityId holder) {
    return RequireDecoded(
        db_.name(), ReadRows(db_.Query("SELECT id, shard, parent, presence, state FROM entities "
                                       "WHERE parent = $1 ORDER BY id",
                                       holder)));
  }

  void UpdateRow(const v1::Row& row) {
    const std::string state = ValueOrThrow(EncodeState(row));
    db_.Send("UPDATE entities SET parent = $2, kind = $3, state = $4 WHERE id = $1",
             EntityId{row.id()}, EntityId{row.parent()}, row.state().kind(), Blob{state});
  }

  void ReplaceKind(const std::string& kind, const std::string& successor) {
    constexpr const char* kSelectKind =
        "SELECT id, shard, parent, presence, state FROM entities WHERE kind = $1 ORDER BY id";
    for (v1::Row& row : RequireDecoded(db_.name(), ReadRows(db_.Query(kSelectKind, kind)))) {
      if (!successor.empty()) {
        row.mutable_state()->set_kind(successor);
        UpdateRow(row);
      } else if (kind.starts_with(kServiceKindPrefix)) {
        for (const v1::Row& gone : FindTree(db_, EntityId{row.id()}))
          DeleteRow(db_, EntityId{gone.id()});
      } else if (const auto current = Find(EntityId{row.id()})) {
        // The row is read again, since its holder may have been deleted meanwhile.
        DeleteAndDropContents(*current);
      }
    }
  }

  // The contents take the row's place, but a liquid or a gas is lost with its vessel.
  void DeleteAndDropContents(const v1::Row& row) {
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
      UpdateRow(held);
    }
    DeleteRow(db_, EntityId{row.id()});
  }

  // The Place keeps the state of its doors and placements.
  void RenamePlace(EntityId place, const v1::Place& to) {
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
      UpdateRow(*placed);
    }
  }

  void EmptyPlace(const RemovalPlan::RemovedPlace& removal) {
    for (v1::Row& row : HeldBy(removal.place)) {
      const EntityId id{row.id()};
      const EntityId to = removal.successor != nullptr ? PlaceId(removal.successor->key())
                                                       : FallbackPlace(row.state());
      if (to == EntityId::kNone) {
        for (const v1::Row& gone : FindTree(db_, id)) {
          DeleteRow(db_, EntityId{gone.id()});
          destroyed_.insert(EntityId{gone.id()});
        }
        continue;
      }
      row.set_parent(Raw(to));
      row.mutable_state()->clear_came_from();
      UpdateRow(row);
      MoveTree(db_, id, shards_.at(to));
    }
  }

  // Where an entity goes if its Place has no successor. A character goes to its start. A creature
  // that respawns is never replaced while it is away, so it goes back to where it was placed.
  EntityId FallbackPlace(const v1::EntityState& state) const {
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
