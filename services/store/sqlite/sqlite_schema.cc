#include "services/store/sqlite/sqlite_schema.h"

#include <algorithm>
#include <array>

#include <fmt/format.h>

#include "actors/rules/language/text.h"
#include "services/store/sql/characters.h"

namespace umwelt {
namespace {

constexpr int64_t kApplicationId = 0x556D7774;  // "Umwt"

// No release wrote an earlier version.
constexpr int64_t kFirstVersion = 2;

// The first creates kFirstVersion, and each later one makes the next version. A migration that has
// been released never changes.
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
  CREATE INDEX tokens_by_account ON tokens (account);
  CREATE TABLE bans (
    account INTEGER PRIMARY KEY,
    until_ms INTEGER NOT NULL,
    reason TEXT NOT NULL
  );
  CREATE TABLE last_account (id INTEGER NOT NULL);
  INSERT INTO last_account VALUES (0);
)sql",
                                    R"sql(
  CREATE TABLE letters (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    recipient INTEGER NOT NULL,
    due_ms INTEGER NOT NULL,
    body BLOB NOT NULL,
    collected INTEGER NOT NULL DEFAULT 0
  );
  CREATE INDEX letters_by_recipient ON letters (recipient);
  CREATE INDEX letters_by_due ON letters (due_ms, recipient);
  CREATE TABLE letter_keys (
    key BLOB PRIMARY KEY,
    fingerprint INTEGER NOT NULL,
    expires_ms INTEGER NOT NULL
  ) WITHOUT ROWID;
  CREATE INDEX letter_keys_by_expiry ON letter_keys (expires_ms);

  CREATE TABLE characters (
    id INTEGER PRIMARY KEY,
    account INTEGER NOT NULL,
    name TEXT NOT NULL,
    name_key TEXT NOT NULL UNIQUE,
    skeleton TEXT NOT NULL,
    deleting INTEGER NOT NULL
  );
  INSERT INTO characters SELECT id, id, name, lowercase_name, '', 0 FROM accounts;
  CREATE INDEX characters_by_account ON characters (account);
  CREATE INDEX characters_by_skeleton ON characters (skeleton, id);
  -- SQLite cannot drop a unique column.
  ALTER TABLE accounts RENAME TO old_accounts;
  CREATE TABLE accounts (
    id INTEGER PRIMARY KEY,
    password_hash TEXT NOT NULL,
    generation INTEGER NOT NULL
  );
  INSERT INTO accounts SELECT id, password_hash, 0 FROM old_accounts;
  DROP TABLE old_accounts;
  ALTER TABLE tokens ADD COLUMN plays INTEGER NOT NULL DEFAULT 0;
  CREATE TABLE logins (
    key BLOB PRIMARY KEY,
    account INTEGER NOT NULL,
    issuer TEXT NOT NULL,
    subject TEXT NOT NULL,
    linked_ms INTEGER NOT NULL
  ) WITHOUT ROWID;
  CREATE INDEX logins_by_account ON logins (account);
  CREATE TABLE admin_tokens (
    hash BLOB PRIMARY KEY,
    name TEXT NOT NULL UNIQUE,
    scope TEXT NOT NULL,
    created_ms INTEGER NOT NULL,
    expires_ms INTEGER NOT NULL
  ) WITHOUT ROWID;
)sql"};

constexpr int64_t kSchemaVersion = kFirstVersion + std::ssize(kMigrations) - 1;
}  // namespace

void CheckSchema(sqlite::Connection& db, Access access) {
  sql::ThrowUnlessOk(db.Transact(sqlite::Connection::Kind::kRead, [&] {
    const int64_t application = db.Number("PRAGMA application_id");
    const int64_t version = db.Number("PRAGMA user_version");
    if (application == 0 && version == 0 && db.Number("SELECT count(*) FROM sqlite_master") == 0) {
      if (access != Access::kServe) sql::Refuse(db.name(), sql::kHasNoWorld);
      return;
    }
    if (application != kApplicationId || version < 1) {
      sql::Refuse(db.name(), "is another program's database, not an Umwelt store");
    }
    if (version < kFirstVersion) {
      sql::Refuse(db.name(), "has schema version 1; serve it once with release 0.1.0 to update it");
    }
    sql::RefuseNewer(db.name(), "schema version", version, kSchemaVersion);
    // PRAGMA quick_check would not compare the indexes with their tables.
    auto check = db.Query("PRAGMA integrity_check(1)");
    if (check.Next() && check.Bytes(0) != "ok") {
      sql::Refuse(db.name(), "is damaged (" + Sanitize(check.Bytes(0)) + "); restore a backup",
                  absl::StatusCode::kDataLoss);
    }
  }));
}

void ApplyMigrations(sqlite::Connection& db) {
  const int64_t first = std::max(db.Number("PRAGMA user_version") + 1, kFirstVersion);
  for (int64_t version = first; version <= kSchemaVersion; ++version) {
    db.Script(kMigrations.at(version - kFirstVersion));
    db.Script(fmt::format("PRAGMA application_id = {}; PRAGMA user_version = {}", kApplicationId,
                          version));
  }
  sql::FillSkeletons(db);
}

void MigrateSchema(sqlite::Connection& db) {
  sql::ThrowUnlessOk(db.Transact(sqlite::Connection::Kind::kWrite, [&] { ApplyMigrations(db); }));
}

}  // namespace umwelt
