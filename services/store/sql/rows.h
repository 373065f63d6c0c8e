// The entities of a store, in SQL that both databases take. `db` is a connection to either. Each
// function needs a transaction, and throws sql::Error.
#pragma once

#include <functional>
#include <limits>
#include <optional>
#include <set>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "services/store/core/row_rules.h"
#include "services/store/core/sql_error.h"
#include "services/store/core/store.h"

namespace umwelt::sql {

// From the columns id, shard, parent, presence and state.
std::vector<v1::Row> ReadRows(auto&& cursor) {
  std::vector<v1::Row> rows;
  while (cursor.Next()) {
    v1::Row& row = rows.emplace_back();
    row.set_id(cursor.Get(0));
    row.set_shard(cursor.Get(1));
    row.set_parent(cursor.Get(2));
    row.set_presence(static_cast<v1::Presence>(cursor.Get(3)));
    const std::string_view state = cursor.Bytes(4);
    if (!row.mutable_state()->ParseFromArray(state.data(), static_cast<int>(state.size()))) {
      row.clear_state();
    }
  }
  return rows;
}

inline Error NoSuchEntity(EntityId entity) {
  return Error(absl::NotFoundError(fmt::format("there is no entity {}", Raw(entity))));
}

std::optional<v1::Row> FindRow(auto& db, EntityId entity) {
  std::vector<v1::Row> rows = ReadRows(
      db.Query("SELECT id, shard, parent, presence, state FROM entities WHERE id = $1", entity));
  if (rows.empty()) return std::nullopt;
  return std::move(rows.front());
}

// Holders first. Empty if the root has no row.
std::vector<v1::Row> FindTree(auto& db, EntityId root) {
  constexpr const char* kSelectTree = R"sql(
    WITH RECURSIVE tree (id) AS (
      SELECT $1 UNION SELECT held.id FROM tree JOIN entities held ON held.parent = tree.id)
    SELECT id, shard, parent, presence, state FROM entities WHERE id IN (SELECT id FROM tree))sql";
  return HoldersFirst(root, ReadRows(db.Query(kSelectTree, root)));
}

// Gives a shard to an entity or a Place, and to all that it holds. A Place may hold things before
// it has a row.
void MoveTree(auto& db, EntityId root, ShardId shard) {
  constexpr const char* kMoveTree = R"sql(
    WITH RECURSIVE tree (id) AS (
      SELECT $1 UNION SELECT held.id FROM tree JOIN entities held ON held.parent = tree.id)
    UPDATE entities SET shard = $2 WHERE id IN (SELECT id FROM tree))sql";
  db.Send(kMoveTree, root, shard);
}

void DeleteRow(auto& db, EntityId entity) { db.Send("DELETE FROM entities WHERE id = $1", entity); }

// Needs no lease: it is for a character that no Place holds yet.
void InsertRow(auto& db, const v1::Row& row) {
  const absl::StatusOr<std::string> state = EncodeState(row);
  ThrowUnlessOk(state.status());
  if (FindRow(db, EntityId{row.id()})) {
    RefuseDamaged(db.name(), row.id(), "exists before its account, which `umwelt repair` mends");
  }
  db.Send("INSERT INTO entities VALUES ($1, $2, $3, $4, $5, $6)", EntityId{row.id()},
          ShardId{row.shard()}, EntityId{row.parent()}, row.presence(), row.state().kind(),
          Blob{*state});
}

// Keeps a parked character from being claimed until the transaction ends, and gives its tree.
std::vector<v1::Row> HoldParked(auto& db, EntityId character) {
  const int held = db.Run("UPDATE entities SET kind = kind WHERE id = $1 AND presence = $2",
                          character, v1::PRESENCE_PARKED);
  std::vector<v1::Row> tree = FindTree(db, character);
  if (held == 0 && !tree.empty()) {
    throw Error(absl::AbortedError(fmt::format("entity {} is not parked", Raw(character))));
  }
  return tree;
}

// Has new ids begin after these. Returns whether any would have been issued again.
bool SkipIssuedIds(auto& db, const History::Issued& issued) {
  int raised = db.Run("UPDATE last_account SET id = $1 WHERE id < $1", issued.last_account);
  for (const auto& [shard, epoch] : issued.epochs) {
    raised +=
        db.Run("UPDATE shards SET epoch = $2 WHERE id = $1 AND epoch < $2", shard, int64_t{epoch});
  }
  return raised > 0;
}

// The first half of Store::LoadShard.
FencingToken RaiseEpoch(auto& db, ShardId shard) {
  constexpr int64_t kLastEpoch = (int64_t{1} << kEpochBits) - 1;
  const int64_t epoch =
      db.Number("UPDATE shards SET epoch = epoch + 1 WHERE id = $1 RETURNING epoch", shard);
  if (epoch == 0) throw Error(absl::NotFoundError(fmt::format("there is no shard {}", Raw(shard))));
  if (epoch > kLastEpoch) {
    throw Error(absl::ResourceExhaustedError(fmt::format(
        "shard {} has been loaded {} times, which is all that ids have room for; give its region a "
        "new key",
        Raw(shard), kLastEpoch)));
  }
  return {shard, static_cast<uint32_t>(epoch)};
}

// The second half.
std::vector<v1::Row> LiveRows(auto& db, ShardId shard) {
  constexpr const char* kSelectShard =
      "SELECT id, shard, parent, presence, state FROM entities "
      "WHERE shard = $1 AND presence = $2 ORDER BY id";
  return ReadRows(db.Query(kSelectShard, shard, v1::PRESENCE_LIVE));
}

// The rest do what their namesakes in Store do.

std::vector<Claim> Arrivals(auto& db, ShardId shard) {
  auto cursor =
      db.Query("SELECT id, parent FROM entities WHERE shard = $1 AND presence = $2 ORDER BY id",
               shard, v1::PRESENCE_ARRIVING);
  std::vector<Claim> claims;
  while (cursor.Next()) {
    const Claim claim{static_cast<EntityId>(cursor.Get(0)), static_cast<EntityId>(cursor.Get(1))};
    if (IsPlace(claim.place)) claims.push_back(claim);
  }
  return claims;
}

std::vector<v1::Row> Locate(auto& db, EntityId entity) {
  std::optional<v1::Row> first = FindRow(db, entity);
  if (!first) throw NoSuchEntity(entity);
  std::vector<v1::Row> chain = {*std::move(first)};
  std::set<EntityId> seen = {entity};
  while (!IsPlace(entity) && !IsPlace(EntityId{chain.back().parent()})) {
    const EntityId parent{chain.back().parent()};
    if (!seen.insert(parent).second) RefuseDamaged(db.name(), Raw(parent), "is inside itself");
    std::optional<v1::Row> holder = FindRow(db, parent);
    if (!holder) RefuseDamaged(db.name(), chain.back().id(), "has a holder that does not exist");
    chain.push_back(*std::move(holder));
  }
  return Decodable(db.name(), std::move(chain));
}

std::vector<v1::Row> Tree(auto& db, EntityId entity) {
  std::vector<v1::Row> tree = FindTree(db, entity);
  if (tree.empty()) throw NoSuchEntity(entity);
  return DecodablePart(db.name(), std::move(tree));
}

void ForEachRow(auto& db, const std::function<void(const v1::Row&)>& visit) {
  constexpr const char* kSelectPage =
      "SELECT id, shard, parent, presence, state FROM entities "
      "WHERE id > $1 ORDER BY id LIMIT 2000";
  for (int64_t after = std::numeric_limits<int64_t>::min();;) {
    const std::vector<v1::Row> page = ReadRows(db.Query(kSelectPage, after));
    if (page.empty()) return;
    for (const v1::Row& row : page) visit(row);
    after = static_cast<int64_t>(page.back().id());
  }
}

void AlterParked(auto& db, EntityId character, const std::function<void(v1::Row&)>& alter) {
  std::vector<v1::Row> tree = DecodablePart(db.name(), HoldParked(db, character));
  if (tree.empty()) throw NoSuchEntity(character);
  v1::Row& row = tree.front();
  alter(row);
  const absl::StatusOr<std::string> state = EncodeState(row);
  ThrowUnlessOk(state.status());
  db.Send("UPDATE entities SET parent = $2, state = $3 WHERE id = $1", character,
          EntityId{row.parent()}, Blob{*state});
  MoveTree(db, character, ShardId{row.shard()});
}

}  // namespace umwelt::sql
