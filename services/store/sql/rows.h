// The entities of a store, in SQL that both databases take. `db` is a connection to either. Each
// function needs a transaction, and throws sql::Error.
#pragma once

#include <cstdint>
#include <functional>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "services/store/core/row_rules.h"
#include "services/store/core/sql_error.h"
#include "services/store/core/store.h"

namespace umwelt::sql {

// From the columns id, shard, parent, presence and state. A state that cannot be decoded is absent.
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

// Sets the shard of an entity or a Place, and of all that it holds. A Place may hold things before
// it has a row.
void MoveTree(auto& db, EntityId root, ShardId shard) {
  constexpr const char* kMoveTree = R"sql(
    WITH RECURSIVE tree (id) AS (
      SELECT $1 UNION SELECT held.id FROM tree JOIN entities held ON held.parent = tree.id)
    UPDATE entities SET shard = $2 WHERE id IN (SELECT id FROM tree))sql";
  db.Send(kMoveTree, root, shard);
}

void DeleteRow(auto& db, EntityId entity) { db.Send("DELETE FROM entities WHERE id = $1", entity); }

void UpdateState(auto& db, EntityId entity, const v1::EntityState& state) {
  db.Run("UPDATE entities SET state = $2 WHERE id = $1", entity, Blob{state.SerializeAsString()});
}

// Needs no fencing token, as it is for a row that no running Place has yet.
void InsertRow(auto& db, const v1::Row& row) {
  const std::string state = ValueOrThrow(EncodeState(row));
  if (FindRow(db, EntityId{row.id()})) {
    ThrowDamaged(db.name(), row.id(), "exists before its account, which `umwelt repair` fixes");
  }
  db.Send("INSERT INTO entities VALUES ($1, $2, $3, $4, $5, $6)", EntityId{row.id()},
          ShardId{row.shard()}, EntityId{row.parent()}, row.presence(), row.state().kind(),
          Blob{state});
}

// Keeps a parked character from being claimed until the transaction ends, and returns its tree.
std::vector<v1::Row> LockParked(auto& db, EntityId character) {
  const int locked = db.Run("UPDATE entities SET kind = kind WHERE id = $1 AND presence = $2",
                            character, v1::PRESENCE_PARKED);
  std::vector<v1::Row> tree = FindTree(db, character);
  if (locked == 0 && !tree.empty()) {
    throw Error(absl::AbortedError(fmt::format("entity {} is not parked", Raw(character))));
  }
  return tree;
}

// Raises the counters past `issued`. Returns whether any id would have been issued again.
bool SkipIssuedIds(auto& db, const CommitHistory::IssuedIds& issued) {
  int raised = db.Run("UPDATE last_account SET id = $1 WHERE id < $1", issued.last_account);
  for (const auto& [shard, epoch] : issued.epochs) {
    raised +=
        db.Run("UPDATE shards SET epoch = $2 WHERE id = $1 AND epoch < $2", shard, int64_t{epoch});
  }
  return raised > 0;
}

// By id, and in pages, so that memory is bounded.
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

}  // namespace umwelt::sql
