#include "services/store/sqlite/writes.h"

#include <optional>
#include <string>

#include "services/store/core/row_rules.h"
#include "services/store/sql/rows.h"

namespace umwelt::sqlite {
namespace {

void PutRow(Connection& db, const v1::Row& row, const std::string& state) {
  const auto run = [&](const char* sql) {
    return db.Run(sql, EntityId{row.id()}, ShardId{row.shard()}, EntityId{row.parent()},
                  row.presence(), row.state().kind(), sql::Blob{state});
  };
  // Most rows stay where they are. An indexed column in SET would rewrite its index anyway.
  if (run("UPDATE entities SET kind = ?5, state = ?6 "
          "WHERE id = ?1 AND shard = ?2 AND parent = ?3 AND presence = ?4") == 0) {
    run("REPLACE INTO entities (id, shard, parent, presence, kind, state) "
        "VALUES (?, ?, ?, ?, ?, ?)");
  }
}

std::vector<v1::Row> ApplyClaim(Connection& db, ShardId shard, const Claim& claim) {
  const std::optional<v1::Row> root = sql::FindRow(db, claim.entity);
  if (!root || root->shard() != Raw(shard) || root->parent() != Raw(claim.place)) return {};
  const bool waiting = root->presence() == v1::PRESENCE_ARRIVING ||
                       (claim.parked_too && root->presence() == v1::PRESENCE_PARKED);
  if (!waiting) return {};
  std::vector<v1::Row> rows = sql::FindTree(db, claim.entity);
  if (!IsClaimable(rows)) return {};
  for (v1::Row& row : rows) {
    row.set_presence(v1::PRESENCE_LIVE);
    db.Run("UPDATE entities SET presence = ? WHERE id = ?", row.presence(), EntityId{row.id()});
  }
  return rows;
}

WriteResult ApplyWrite(Connection& db, const Write& write, const std::vector<std::string>& states) {
  for (size_t i = 0; i < write.puts.size(); ++i) PutRow(db, write.puts[i], states[i]);
  for (const EntityId entity : write.deletes) sql::DeleteRow(db, entity);
  if (!write.claim) return {};
  return {.claimed = ApplyClaim(db, write.fence.shard, *write.claim)};
}

}  // namespace

std::vector<WriteResult> ApplyWrites(Connection& db, std::span<const Write> writes) {
  WriteChecker checker([&db](ShardId shard) {
    auto cursor = db.Query("SELECT epoch FROM shards WHERE id = ?", shard);
    return cursor.Next() ? std::optional(cursor.Get(0)) : std::nullopt;
  });
  std::vector<WriteResult> results;
  results.reserve(writes.size());
  for (const Write& write : writes) {
    const absl::StatusOr<std::vector<std::string>> states = checker.Check(write);
    results.push_back(states.ok() ? ApplyWrite(db, write, *states) : WriteResult{states.status()});
  }
  return results;
}

}  // namespace umwelt::sqlite
