#include "services/store/sqlite_store.h"

#include <mutex>

#include "services/store/sql_store.h"
#include "services/store/sqlite_file.h"

namespace umwelt {
namespace {

class SqliteStore final : public SqlStore<sql::Connection> {
 public:
  explicit SqliteStore(SqliteFile file) : file_(std::move(file)) {}

  absl::StatusOr<LoadedShard> LoadShard(ShardId shard) override {
    return Writing([&] { return sql::ReadShard(db(), sql::RaiseEpoch(db(), shard)); });
  }

  absl::StatusOr<std::vector<WriteResult>> Commit(std::span<const Write> writes) override {
    return Writing([&] {
      WriteChecker checker([this](ShardId shard) { return EpochOf(shard); });
      std::vector<WriteResult> results;
      results.reserve(writes.size());
      for (const Write& write : writes) {
        const absl::StatusOr<std::vector<std::string>> states = checker.Check(write);
        results.push_back(states.ok() ? Make(write, *states) : WriteResult{states.status()});
      }
      return results;
    });
  }

  absl::Status Backup(const std::filesystem::path& file) override {
    std::unique_lock guard(mutex(), std::defer_lock);
    if (file_.path.empty()) guard.lock();
    return sql::Caught<absl::Status>([&] {
      CopySqliteFile(file_, file);
      return absl::OkStatus();
    });
  }

 private:
  sql::Connection& db() override { return file_.db; }

  std::optional<int64_t> EpochOf(ShardId shard) {
    sql::Cursor cursor = db().Query("SELECT epoch FROM shards WHERE id = ?", shard);
    if (!cursor.Next()) return std::nullopt;
    return cursor.Get(0);
  }

  WriteResult Make(const Write& write, const std::vector<std::string>& states) {
    for (size_t i = 0; i < write.puts.size(); ++i) Put(write.puts[i], states[i]);
    for (const EntityId entity : write.deletes) sql::DeleteRow(db(), entity);
    if (!write.claim) return {};
    return {.claimed = Take(write.lease.shard, *write.claim)};
  }

  void Put(const v1::Row& row, const std::string& state) {
    const auto run = [&](const char* sql) {
      return db().Run(sql, EntityId{row.id()}, ShardId{row.shard()}, EntityId{row.parent()},
                      row.presence(), row.state().kind(), sql::Blob{state});
    };
    // Most rows stay where they are. Naming an indexed column in SET rewrites its index regardless.
    if (run("UPDATE entities SET kind = ?5, state = ?6 "
            "WHERE id = ?1 AND shard = ?2 AND parent = ?3 AND presence = ?4") == 0) {
      run("REPLACE INTO entities (id, shard, parent, presence, kind, state) "
          "VALUES (?, ?, ?, ?, ?, ?)");
    }
  }

  std::vector<v1::Row> Take(ShardId shard, const Claim& claim) {
    const std::optional<v1::Row> root = sql::FindRow(db(), claim.entity);
    if (!root || root->shard() != Raw(shard) || root->parent() != Raw(claim.place)) return {};
    const bool waiting = root->presence() == v1::PRESENCE_ARRIVING ||
                         (claim.parked_too && root->presence() == v1::PRESENCE_PARKED);
    if (!waiting) return {};

    std::vector<v1::Row> rows = sql::FindTree(db(), claim.entity);
    if (!FitToClaim(rows)) return {};
    for (v1::Row& row : rows) {
      row.set_presence(v1::PRESENCE_LIVE);
      db().Run("UPDATE entities SET presence = ? WHERE id = ?", row.presence(), EntityId{row.id()});
    }
    return rows;
  }

  SqliteFile file_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Store>> OpenSqliteStore(const std::string& location, Access access) {
  return sql::Caught<absl::StatusOr<std::unique_ptr<Store>>>(
      [&] { return std::make_unique<SqliteStore>(OpenSqliteFile(location, access)); });
}

}  // namespace umwelt
