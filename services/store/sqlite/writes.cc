#include "services/store/sqlite/writes.h"

#include <optional>
#include <string>

#include "services/store/core/row_rules.h"
#include "services/store/sql/instances.h"
#include "services/store/sql/letters.h"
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
  sql::ApplyLetters(db, write);
  if (write.ending) sql::EndInstance(db, *write.ending, /*for_good=*/false);
  WriteResult result;
  if (write.claim) result.claimed = ApplyClaim(db, write.fence.shard, *write.claim);
  if (write.claim && write.claim->parked_too && !result.claimed.empty())
    sql::MakeLettersDue(db, write.claim->entity);
  for (const EntityId recipient : write.collect) {
    std::vector<v1::Row> letters =
        sql::ReadRows(db.Query(sql::kCollectLetters, recipient, kLettersAtOnce));
    sql::AddCollected(db, std::move(letters), result.claimed);
  }
  return result;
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
