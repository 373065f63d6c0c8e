#include "services/store/sqlite/sqlite_schema.h"

#include <array>

#include <fmt/format.h>

#include "actors/rules/language/text.h"

namespace umwelt {
namespace {

constexpr int64_t kApplicationId = 0x556D7774;  // "Umwt"

// Each makes the next version from the one before. One that has been released never changes.
constexpr std::array kMigrations = {R"sql(
  CREATE TABLE revisions (
    number INTEGER PRIMARY KEY,
    world BLOB NOT NULL
  );
  CREATE TABLE shards (
    id INTEGER PRIMARY KEY,
    region TEXT NOT NULL UNIQUE,
    epoch INTEGER NOT NULL DEFAULT 0
  );
  CREATE TABLE entities (
    id INTEGER PRIMARY KEY,
    shard INTEGER NOT NULL,
    parent INTEGER NOT NULL,
    presence INTEGER NOT NULL,
    kind TEXT NOT NULL,
    state BLOB NOT NULL
  );
  CREATE INDEX entities_by_shard ON entities (shard, presence);
  CREATE INDEX entities_by_parent ON entities (parent);
  CREATE TABLE accounts (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL,
    lowercase_name TEXT NOT NULL UNIQUE,
    password_hash TEXT NOT NULL
  );
  CREATE TABLE tokens (
    hash BLOB PRIMARY KEY,
    account INTEGER NOT NULL,
    expires_ms INTEGER NOT NULL
  ) WITHOUT ROWID;
  CREATE INDEX tokens_by_expiry ON tokens (expires_ms);
)sql",
                                    R"sql(
  CREATE TABLE bans (
    account INTEGER PRIMARY KEY,
    until_ms INTEGER NOT NULL,
    reason TEXT NOT NULL
  );
  CREATE TABLE last_account (id INTEGER NOT NULL);
  INSERT INTO last_account SELECT coalesce(max(id), 0) FROM accounts;
  CREATE INDEX tokens_by_account ON tokens (account);
)sql"};

// Lets a reader take a store of version 1, such as an old backup, for one of today's.
constexpr const char* kStandInsForVersion1 = R"sql(
  PRAGMA temp_store = MEMORY;
  CREATE TEMP TABLE bans (account INTEGER PRIMARY KEY, until_ms, reason);
  CREATE TEMP VIEW last_account AS SELECT coalesce(max(id), 0) AS id FROM accounts;
)sql";

constexpr int64_t kSchemaVersion = std::ssize(kMigrations);

}  // namespace

void InspectSchema(sql::Connection& db, Access access) {
  const auto refuse = [&](const std::string& why) {
    return sql::Error(absl::FailedPreconditionError(db.name() + " " + why));
  };
  const sql::Transaction moment(db, sql::Transaction::Kind::kRead);
  const int64_t application = db.Number("PRAGMA application_id");
  const int64_t version = db.Number("PRAGMA user_version");
  if (application == 0 && version == 0 && db.Number("SELECT count(*) FROM sqlite_master") == 0) {
    if (access != Access::kServe) throw refuse("is empty: no world has been served from it");
    return;
  }
  if (application != kApplicationId || version < 1) {
    throw refuse("is another program's database, not an Umwelt store");
  }
  if (version > kSchemaVersion) {
    throw refuse(
        fmt::format("has schema version {}, and this umwelt knows only up to {}; use a "
                    "newer umwelt",
                    version, kSchemaVersion));
  }
  // The quick check would not compare the indexes with their tables.
  sql::Cursor check = db.Query("PRAGMA integrity_check(1)");
  if (check.Next() && check.Bytes(0) != "ok") {
    throw sql::Error(absl::DataLossError(
        fmt::format("{} is damaged ({}); restore a backup", db.name(), Sanitize(check.Bytes(0)))));
  }
}

void StandInForMigrations(sql::Connection& db) {
  static_assert(kSchemaVersion == 2, "give the new version's tables their stand-ins");
  if (db.Number("PRAGMA user_version") == 1) db.Script(kStandInsForVersion1);
}

void MigrateSchema(sql::Connection& db) {
  sql::Transaction transaction(db, sql::Transaction::Kind::kWrite);
  for (int64_t version = db.Number("PRAGMA user_version"); version < kSchemaVersion; ++version) {
    db.Script(kMigrations.at(version));
    db.Script(fmt::format("PRAGMA application_id = {}; PRAGMA user_version = {}", kApplicationId,
                          version + 1));
  }
  transaction.Commit();
}

}  // namespace umwelt
