#include "services/store/postgres/postgres_store.h"

#include <utility>

#include <fmt/format.h>

#include "services/store/postgres/batches.h"
#include "services/store/postgres/committer.h"
#include "services/store/postgres/migration.h"
#include "services/store/postgres/schema.h"
#include "services/store/sql/copy_tables.h"
#include "services/store/sql/sql_store.h"
#include "services/store/sqlite/sqlite_file.h"

namespace umwelt {
namespace {

constexpr Millis kShardReadTimeout = std::chrono::seconds(30);

class PostgresStore final : public SqlStore<pg::Connection> {
 public:
  PostgresStore(std::string url, Access access)
      : url_(std::move(url)),
        served_(access == Access::kServe),
        db_(url_, served_ ? pg::Timeouts() : pg::kLongTimeout, use()) {}

  pg::Connection& db() override { return db_; }

  // The rows are read only after the new epoch is committed. So they hold all that the last owner
  // wrote, and a slow read keeps nobody waiting.
  absl::StatusOr<LoadedShard> LoadShard(ShardId shard) override {
    const absl::StatusOr<FencingToken> fence = Writing([&] {
      const FencingToken raised = RaiseEpoch(shard);
      RequireSameRevision();
      return raised;
    });
    if (!fence.ok()) return fence.status();
    return Reading([&] {
      db_.ExtendTimeout(kShardReadTimeout);
      return ReadShard(*fence);
    });
  }

  absl::StatusOr<std::vector<WriteResult>> Commit(std::span<const Write> writes) override {
    return committer_.Commit(writes);
  }

  absl::Status Backup(const std::filesystem::path& file) override {
    pg::Connection own(url_, pg::kLongTimeout, use());
    return own.Transact(Kind::kRead, [&] {
      FillNewSqliteFile(file, [&](sqlite::Connection& copy) { sql::CopyTables(own, copy); });
    });
  }

  absl::Status Verify() override {
    return Reading([] {});
  }

  absl::Status Recover(const CommitHistory& lost) override {
    // Not through Writing, whose check would record the recovery that this replaces.
    return db_.Transact(Kind::kWrite, [&] {
      pg::LockSchema(db_);
      db_.Send("SELECT id FROM shards ORDER BY id FOR UPDATE");
      sql::SkipIssuedIds(db_, lost.issued());
      pg::AnnounceRecovery(db_, lost);
    });
  }

  absl::StatusOr<std::filesystem::path> SaveIfDeleted() override { return std::filesystem::path(); }

 private:
  pg::Connection::Use use() const {
    return served_ ? pg::Connection::Use::kWriting : pg::Connection::Use::kReading;
  }

  absl::Status Transact(Kind kind, const std::function<void()>& work) override {
    if (!served_ || db_.in_transaction()) return db_.Transact(kind, work);
    absl::Status status = db_.Transact(kind, [&] {
      pg::CheckHistory(db_, *history(), [&] {
        if (kind == Kind::kWrite) pg::NumberCommit(db_, writer_, ++commits_);
      });
      work();
    });
    if (status.ok() && kind == Kind::kWrite) history()->NoteCommit(writer_, commits_);
    return status;
  }

  void LockOutPublishers() override { pg::LockSchema(db_); }

  // A node that still runs the old revision could send a traveller to a Place that has moved or
  // gone, from any shard. So every epoch is raised.
  void FenceOffAllShards() override {
    db_.Send("SELECT id FROM shards ORDER BY id FOR UPDATE");
    db_.Send("UPDATE shards SET epoch = epoch + 1");
  }

  void LockRevision() override {
    pg::LockSchemaShared(db_);
    RequireSameRevision();
  }

  void RequireSameRevision() {
    const uint32_t newest = sql::NewestRevisionNumber(db_);
    if (revision() == 0 || newest == revision()) return;
    sql::Refuse(db_.name(),
                fmt::format("has revision {} of the world, and this node still runs {}; try again",
                            newest, revision()));
  }

  const std::string url_;
  const bool served_;
  pg::Connection db_;
  pg::Committer committer_{db_, *history()};
  // Writes other than Commit have their own numbers, as they may come between it and its retry.
  const int64_t writer_ = CommitHistory::NewWriterId();
  int64_t commits_ = 0;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Store>> OpenPostgresStore(const std::string& url, Access access) {
  auto store = std::make_unique<PostgresStore>(url, access);
  if (absl::Status opened = pg::OpenSchema(store->db(), access); !opened.ok()) return opened;
  return store;
}

}  // namespace umwelt
