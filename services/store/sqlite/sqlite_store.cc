#include "services/store/sqlite/sqlite_store.h"

#include <ctime>
#include <mutex>
#include <optional>
#include <system_error>

#include <fmt/chrono.h>

#include "services/store/sql/sql_store.h"
#include "services/store/sqlite/sqlite_file.h"
#include "services/store/sqlite/sqlite_guard.h"

namespace umwelt {
namespace {

class SqliteStore final : public SqlStore<sqlite::Connection> {
 public:
  SqliteStore(SqliteFile file, Access access) : file_(std::move(file)) {
    if (access == Access::kServe && !file_.path.empty()) guard_.emplace(file_, *history());
  }

  absl::StatusOr<LoadedShard> LoadShard(ShardId shard) override {
    return Writing([&] { return ReadShard(RaiseEpoch(shard)); });
  }

  absl::StatusOr<std::vector<WriteResult>> Commit(std::span<const Write> writes) override {
    return Writing([&] {
      WriteChecker checker([this](ShardId shard) {
        auto cursor = db().Query("SELECT epoch FROM shards WHERE id = ?", shard);
        return cursor.Next() ? std::optional(cursor.Get(0)) : std::nullopt;
      });
      std::vector<WriteResult> results;
      results.reserve(writes.size());
      for (const Write& write : writes) {
        const absl::StatusOr<std::vector<std::string>> states = checker.Check(write);
        results.push_back(states.ok() ? Apply(write, *states) : WriteResult{states.status()});
      }
      return results;
    });
  }

  absl::Status Backup(const std::filesystem::path& file) override {
    return sql::CatchAsStatus([&] {
      // If no path leads to this database, only the store's own connection can read it.
      if (file_.path.empty() || (guard_ && !guard_->FilesAreInPlace())) {
        const std::lock_guard lock(mutex());
        return CopySqliteFile(db(), file);
      }
      sql::ThrowUnlessOk(history()->status());
      sqlite::Connection reader = OpenReader(file_.path, file);
      CopySqliteFile(reader, file);
    });
  }

  absl::Status Verify() override {
    const std::lock_guard lock(mutex());
    return guard_ ? guard_->Verify() : absl::OkStatus();
  }

  absl::Status Recover(const CommitHistory& lost) override {
    return Writing([&] { sql::SkipIssuedIds(db(), lost.issued()); });
  }

  absl::StatusOr<std::filesystem::path> SaveIfDeleted() override {
    if (!guard_ || !guard_->IsDeleted()) return std::filesystem::path();
    std::filesystem::path file = fmt::format("{}.saved-{:%Y%m%d-%H%M%S}", file_.path.string(),
                                             fmt::gmtime(std::time(nullptr)));
    // The folder may have been deleted too. If it cannot be made, Backup reports that.
    std::error_code ignored;
    std::filesystem::create_directories(file.parent_path(), ignored);
    if (absl::Status saved = Backup(file); !saved.ok()) return saved;
    return file;
  }

 private:
  sqlite::Connection& db() override { return file_.db; }

  absl::Status Transact(Kind kind, const std::function<void()>& work) override {
    return kind == Kind::kWrite && guard_ ? guard_->Write(work) : db().Transact(kind, work);
  }

  WriteResult Apply(const Write& write, const std::vector<std::string>& states) {
    for (size_t i = 0; i < write.puts.size(); ++i) Put(write.puts[i], states[i]);
    for (const EntityId entity : write.deletes) sql::DeleteRow(db(), entity);
    if (!write.claim) return {};
    return {.claimed = ApplyClaim(write.fence.shard, *write.claim)};
  }

  void Put(const v1::Row& row, const std::string& state) {
    const auto run = [&](const char* sql) {
      return db().Run(sql, EntityId{row.id()}, ShardId{row.shard()}, EntityId{row.parent()},
                      row.presence(), row.state().kind(), sql::Blob{state});
    };
    // Most rows stay where they are. An indexed column in SET would rewrite its index anyway.
    if (run("UPDATE entities SET kind = ?5, state = ?6 "
            "WHERE id = ?1 AND shard = ?2 AND parent = ?3 AND presence = ?4") == 0) {
      run("REPLACE INTO entities (id, shard, parent, presence, kind, state) "
          "VALUES (?, ?, ?, ?, ?, ?)");
    }
  }

  std::vector<v1::Row> ApplyClaim(ShardId shard, const Claim& claim) {
    const std::optional<v1::Row> root = sql::FindRow(db(), claim.entity);
    if (!root || root->shard() != Raw(shard) || root->parent() != Raw(claim.place)) return {};
    const bool waiting = root->presence() == v1::PRESENCE_ARRIVING ||
                         (claim.parked_too && root->presence() == v1::PRESENCE_PARKED);
    if (!waiting) return {};

    std::vector<v1::Row> rows = sql::FindTree(db(), claim.entity);
    if (!IsClaimable(rows)) return {};
    for (v1::Row& row : rows) {
      row.set_presence(v1::PRESENCE_LIVE);
      db().Run("UPDATE entities SET presence = ? WHERE id = ?", row.presence(), EntityId{row.id()});
    }
    return rows;
  }

  SqliteFile file_;
  // Only for a file that is served.
  std::optional<SqliteGuard> guard_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Store>> OpenSqliteStore(const std::string& location, Access access) {
  return sql::CatchAsStatus<absl::StatusOr<std::unique_ptr<Store>>>(
      [&] { return std::make_unique<SqliteStore>(OpenSqliteFile(location, access), access); });
}

}  // namespace umwelt
