#include "services/store/postgres/schema.h"

#include <array>
#include <chrono>
#include <thread>

#include <fmt/format.h>

#include "services/store/postgres/batches.h"
#include "services/store/postgres/migration.h"

namespace umwelt::pg {
namespace {

constexpr std::string_view kWorldPart = "world";

// Each makes the next version from the one before. A released migration never changes. The
// columns are those of the SQLite store, in the same order.
constexpr std::array kWorldMigrations = {R"sql(
  CREATE TABLE revisions (
    number integer PRIMARY KEY,
    world bytea NOT NULL
  );
  CREATE TABLE shards (
    id integer PRIMARY KEY,
    region text NOT NULL UNIQUE,
    epoch integer NOT NULL DEFAULT 0
  ) WITH (fillfactor = 50);
  -- With room on its page, a row whose state changes is rewritten without touching an index.
  CREATE TABLE entities (
    id bigint PRIMARY KEY,
    shard integer NOT NULL,
    parent bigint NOT NULL,
    presence integer NOT NULL,
    kind text NOT NULL,
    state bytea NOT NULL
  ) WITH (fillfactor = 70);
  CREATE INDEX entities_by_shard ON entities (shard, presence, id);
  CREATE INDEX entities_by_parent ON entities (parent);
  CREATE TABLE accounts (
    id bigint PRIMARY KEY,
    name text NOT NULL,
    lowercase_name text COLLATE "C" NOT NULL UNIQUE,
    password_hash text NOT NULL
  );
  CREATE TABLE last_account (id bigint NOT NULL);
  INSERT INTO last_account VALUES (0);
  CREATE TABLE tokens (
    hash bytea PRIMARY KEY,
    account bigint NOT NULL,
    expires_ms bigint NOT NULL
  );
  CREATE INDEX tokens_by_expiry ON tokens (expires_ms);
  CREATE INDEX tokens_by_account ON tokens (account);
  CREATE TABLE bans (
    account bigint PRIMARY KEY,
    until_ms bigint NOT NULL,
    reason text NOT NULL
  );
  CREATE TABLE batches (
    writer bigint PRIMARY KEY,
    number bigint NOT NULL,
    made timestamptz NOT NULL DEFAULT now()
  ) WITH (fillfactor = 10);
)sql"};

void MigrateWorld(Connection& db) {
  if (db.Number("SELECT current_setting('server_encoding') IN ('UTF8', 'SQL_ASCII')") == 0) {
    sql::Refuse(db.name(), "cannot hold every name; create it with ENCODING 'UTF8'");
  }
  Migrate(db, kWorldPart, kWorldMigrations);
}

void RequireCurrentSchema(Connection& db) {
  const int64_t version = SchemaVersion(db, kWorldPart);
  if (version == 0) sql::Refuse(db.name(), sql::kHasNoWorld);
  if (version == std::ssize(kWorldMigrations)) return;
  sql::Refuse(db.name(),
              fmt::format("has schema version {}, and this umwelt reads only {}; use the "
                          "umwelt that serves it",
                          version, kWorldMigrations.size()));
}

// The sessions of a node that has just stopped take a moment to end.
void RequireNoNodes(Connection& db) {
  constexpr int kAttempts = 20;
  constexpr const char* kCountOthers = R"sql(
    SELECT count(*) FROM pg_stat_activity
    WHERE datname = current_database() AND application_name = 'umwelt' AND pid <> pg_backend_pid()
  )sql";
  for (int attempt = 0; attempt < kAttempts; ++attempt) {
    db.Send("SELECT pg_stat_clear_snapshot()");
    if (db.Number(kCountOthers) == 0) return;
    std::this_thread::sleep_for(std::chrono::milliseconds(50));
  }
  sql::Refuse(db.name(), "is in use; stop every node, or use `umwelt admin backup`");
}

}  // namespace

void RequireFullyRestored(Connection& db) {
  // A missing table is yet to be created, and without umwelt_schema no table is ours.
  Rows missing = db.Query(R"sql(
    WITH tables AS (
      SELECT oid, relname FROM pg_class
      WHERE relnamespace = (SELECT oid FROM pg_namespace WHERE nspname = current_schema()))
    SELECT relname FROM tables JOIN (VALUES
        ('accounts', 2), ('bans', 1), ('batches', 1), ('cluster_nodes', 1), ('cluster_shards', 3),
        ('entities', 1), ('revisions', 1), ('shards', 2), ('tokens', 1), ('umwelt_schema', 1)
      ) AS expected (name, keys) ON relname = name
    WHERE EXISTS (SELECT FROM tables WHERE relname = 'umwelt_schema') AND keys >
      (SELECT count(*) FROM pg_constraint WHERE conrelid = tables.oid AND contype IN ('p', 'u', 'f'))
    ORDER BY relname
  )sql");
  if (!missing.Next()) return;
  sql::Refuse(db.name(), fmt::format("is half restored: its table {} lacks a key; let the restore "
                                     "finish, or restore it again into an empty database",
                                     missing.Bytes(0)));
}

absl::Status OpenSchema(Connection& db, Access access) {
  const bool serve = access == Access::kServe;
  return db.Transact(serve ? Connection::Kind::kWrite : Connection::Kind::kRead, [&] {
    if (serve) {
      RequireFullyRestored(db);
      MigrateWorld(db);
      PruneBatches(db);
    } else {
      RequireCurrentSchema(db);
    }
    if (access == Access::kReadAlone) RequireNoNodes(db);
  });
}

void CreateEmptyWorld(Connection& db) {
  const auto require_empty = [&] {
    if (SchemaVersion(db, kWorldPart) != 0 && db.Number("SELECT count(*) FROM revisions") != 0) {
      sql::Refuse(db.name(), "already holds a world; copy into a new, empty database");
    }
  };
  // Also checked before the lock, which would block the nodes of a world that is running.
  require_empty();
  LockSchema(db);
  require_empty();
  RequireFullyRestored(db);
  MigrateWorld(db);
}

}  // namespace umwelt::pg
