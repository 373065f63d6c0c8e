#include "services/store/sqlite/sqlite_store.h"

#include <ctime>
#include <mutex>
#include <optional>
#include <system_error>

#include <fmt/chrono.h>

#include "services/store/sql/sql_store.h"
#include "services/store/sqlite/sqlite_file.h"
#include "services/store/sqlite/sqlite_guard.h"
#include "services/store/sqlite/writes.h"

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
    return Writing([&] { return sqlite::ApplyWrites(db(), writes); });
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
