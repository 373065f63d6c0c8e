#include "services/store/postgres/postgres_store.h"

#include <utility>

#include <fmt/format.h>

#include "services/store/postgres/batches.h"
#include "services/store/postgres/migration.h"
#include "services/store/postgres/schema.h"
#include "services/store/postgres/writes.h"
#include "services/store/sql/copy_tables.h"
#include "services/store/sql/shared_store.h"
#include "services/store/sqlite/sqlite_file.h"

namespace umwelt {
namespace {

constexpr Millis kShardReadTimeout = std::chrono::seconds(30);

class PostgresStore final : public SharedStore<pg::Connection> {
 public:
  PostgresStore(std::string url, Access access)
      : SharedStore(access),
        url_(std::move(url)),
        db_(url_, served() ? pg::Timeouts() : pg::kLongTimeout, use()) {}

  pg::Connection& db() override { return db_; }

  absl::Status Backup(const std::filesystem::path& file) override {
    pg::Connection own(url_, pg::kLongTimeout, use());
    return own.Transact(Kind::kRead, [&] {
      FillNewSqliteFile(file, [&](sqlite::Connection& copy) { sql::CopyTables(own, copy); });
    });
  }

 private:
  pg::Connection::Use use() const {
    return served() ? pg::Connection::Use::kWriting : pg::Connection::Use::kReading;
  }

  absl::Status TransactUnchecked(Kind kind, const std::function<void()>& work) override {
    return db_.Transact(kind, work);
  }

  bool in_transaction() const override { return db_.in_transaction(); }

  void CheckHistory(std::optional<sql::CommitNumber> commit) override {
    pg::CheckHistory(db_, *history(), [&] {
      if (commit) sql::NumberCommit(db_, *commit);
    });
  }

  std::vector<WriteResult> CheckAndWrite(sql::CommitNumber commit,
                                         std::span<const Write> writes) override {
    return pg::SendWrites(db_, *history(), commit, writes);
  }

  void LockOutPublishers() override { pg::LockSchema(db_); }
  void ShareRevisionLock() override { pg::LockSchemaShared(db_); }
  void LockAllShards() override { db_.Send("SELECT id FROM shards ORDER BY id FOR UPDATE"); }
  void AllowSlowRead() override { db_.ExtendTimeout(kShardReadTimeout); }

  const std::string url_;
  pg::Connection db_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Store>> OpenPostgresStore(const std::string& url, Access access) {
  auto store = std::make_unique<PostgresStore>(url, access);
  if (absl::Status opened = pg::OpenSchema(store->db(), access); !opened.ok()) return opened;
  return store;
}

}  // namespace umwelt
