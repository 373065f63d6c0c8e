#include "services/store/sqlite_store.h"

#include <mutex>
#include <type_traits>

#include <fmt/format.h>

#include "actors/rules/language/text.h"
#include "services/store/sqlite_file.h"
#include "services/store/sqlite_revisions.h"
#include "services/store/sqlite_rows.h"

namespace umwelt {
namespace {

Account AccountAt(const sql::Cursor& cursor) {
  return {.name = std::string(cursor.Bytes(1)),
          .password_hash = std::string(cursor.Bytes(2)),
          .character = CharacterId(cursor.Get<uint64_t>(0))};
}

// Gives each call its transaction, and turns what is thrown within into a status.
class SqliteStore final : public Store {
  template <typename Work>
  auto Within(sql::Transaction::Kind kind, const Work& work) {
    using Value = std::invoke_result_t<Work>;
    using Result = std::conditional_t<std::is_same_v<Value, absl::Status>, absl::Status,
                                      absl::StatusOr<Value>>;
    const std::lock_guard guard(mutex_);
    return sql::Caught<Result>([&]() -> Result {
      sql::Transaction transaction(db_, kind);
      Result result = work();
      if (result.ok()) transaction.Commit();
      return result;
    });
  }
  auto Reading(const auto& work) { return Within(sql::Transaction::Kind::kRead, work); }
  auto Writing(const auto& work) { return Within(sql::Transaction::Kind::kWrite, work); }

 public:
  explicit SqliteStore(SqliteFile file) : file_(std::move(file)) {}

  absl::StatusOr<Revision> Publish(const v1::World& world) override {
    return Writing([&] { return sqlite::Publish(db_, world); });
  }

  absl::StatusOr<std::optional<Revision>> NewestRevision() override {
    return Reading([&] { return sqlite::NewestRevision(db_); });
  }

  absl::StatusOr<LoadedShard> LoadShard(ShardId shard) override {
    return Writing([&] { return sqlite::LoadShard(db_, shard); });
  }

  absl::StatusOr<std::vector<WriteResult>> Commit(std::span<const Write> writes) override {
    return Writing([&] { return sqlite::Commit(db_, writes); });
  }

  absl::StatusOr<std::vector<Claim>> Arrivals(ShardId shard) override {
    return Reading([&] { return sqlite::Arrivals(db_, shard); });
  }

  absl::StatusOr<std::vector<v1::Row>> Locate(EntityId entity) override {
    return Reading([&] { return sqlite::Locate(db_, entity); });
  }

  absl::StatusOr<std::vector<v1::Row>> Tree(EntityId entity) override {
    return Reading([&] { return sqlite::Tree(db_, entity); });
  }

  absl::Status ForEachRow(const std::function<void(const v1::Row&)>& visit) override {
    return Reading([&] {
      sqlite::ForEachRow(db_, visit);
      return absl::OkStatus();
    });
  }

  absl::Status AtOneMoment(const std::function<absl::Status()>& reads) override {
    return Reading(reads);
  }

  absl::StatusOr<Account> CreateAccount(const std::string& name, const std::string& password_hash,
                                        v1::Row character) override {
    return Writing([&] {
      if (db_.Run("INSERT OR IGNORE INTO accounts (name, lowercase_name, password_hash) "
                  "VALUES (?, ?, ?)",
                  name, Lowercase(name), password_hash) == 0) {
        throw sql::Error(
            absl::AlreadyExistsError(fmt::format("the name {} is taken", Sanitize(name))));
      }
      const EntityId id = CharacterId(db_.Number("SELECT last_insert_rowid()"));
      character.set_id(Raw(id));
      sqlite::InsertRow(db_, character);
      return Account{.name = name, .password_hash = password_hash, .character = id};
    });
  }

  absl::StatusOr<Account> FindAccount(const std::string& name) override {
    return Reading([&] {
      sql::Cursor cursor = db_.Query(
          "SELECT id, name, password_hash FROM accounts WHERE lowercase_name = ?", Lowercase(name));
      if (cursor.Next()) return AccountAt(cursor);
      throw sql::Error(absl::NotFoundError(fmt::format("there is no account {}", Sanitize(name))));
    });
  }

  absl::StatusOr<Account> FindAccountByToken(const std::string& token_hash, Time now) override {
    return Reading([&] {
      sql::Cursor cursor = db_.Query(
          "SELECT id, name, password_hash FROM tokens JOIN accounts ON id = account "
          "WHERE hash = ? AND expires_ms > ?",
          sql::Blob{token_hash}, MillisOf(now));
      if (cursor.Next()) return AccountAt(cursor);
      throw sql::Error(absl::NotFoundError("the token is unknown or has expired"));
    });
  }

  absl::StatusOr<std::vector<Account>> Accounts() override {
    return Reading([&] {
      sql::Cursor cursor = db_.Query("SELECT id, name, password_hash FROM accounts ORDER BY id");
      std::vector<Account> accounts;
      while (cursor.Next()) accounts.push_back(AccountAt(cursor));
      return accounts;
    });
  }

  absl::Status AddToken(const std::string& token_hash, EntityId character, Time now,
                        Time expires) override {
    return Writing([&] {
      db_.Run("DELETE FROM tokens WHERE expires_ms <= ?", MillisOf(now));
      const int added = db_.Run(
          "REPLACE INTO tokens (hash, account, expires_ms) SELECT ?, id, ? FROM accounts WHERE id "
          "= ?",
          sql::Blob{token_hash}, MillisOf(expires), character);
      return added == 0 ? absl::NotFoundError("that character has no account") : absl::OkStatus();
    });
  }

  absl::Status Backup(const std::filesystem::path& file) override {
    std::unique_lock guard(mutex_, std::defer_lock);
    if (file_.path.empty()) guard.lock();
    return sql::Caught<absl::Status>([&] {
      CopySqliteFile(file_, file);
      return absl::OkStatus();
    });
  }

 private:
  SqliteFile file_;
  sql::Connection& db_ = file_.db;
  // For a store in memory, whose backup has to share the one connection.
  std::recursive_mutex mutex_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Store>> OpenSqliteStore(const std::string& location, Access access) {
  return sql::Caught<absl::StatusOr<std::unique_ptr<Store>>>(
      [&] { return std::make_unique<SqliteStore>(OpenSqliteFile(location, access)); });
}

}  // namespace umwelt
