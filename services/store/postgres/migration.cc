#include "services/store/postgres/migration.h"

#include <fmt/format.h>

namespace umwelt::pg {
namespace {

constexpr int64_t kSchemaLock = 0x556D7774;  // "Umwt"

}  // namespace

void LockSchema(Connection& db) {
  // Nodes that start together all take this lock, so the wait may be long.
  db.ExtendTimeout(kLongTimeout.lock);
  db.Send("SELECT set_config('lock_timeout', '0', true)");
  db.Run("SELECT pg_advisory_xact_lock($1)", kSchemaLock);
  db.Send("SET LOCAL lock_timeout = '5s'");
}

void LockSchemaShared(Connection& db) {
  db.Send("SELECT pg_advisory_xact_lock_shared($1)", kSchemaLock);
}

int64_t SchemaVersion(Connection& db, std::string_view part) {
  if (!db.HasTable("umwelt_schema")) return 0;
  return db.Number("SELECT version FROM umwelt_schema WHERE part = $1", part);
}

void Migrate(Connection& db, std::string_view part, std::span<const char* const> migrations) {
  const int64_t newest = std::ssize(migrations);
  if (SchemaVersion(db, part) == newest) return;
  LockSchema(db);
  const int64_t version = SchemaVersion(db, part);
  sql::RefuseNewer(db.name(), fmt::format("{} schema version", part), version, newest);
  db.Script("CREATE TABLE IF NOT EXISTS umwelt_schema (part text PRIMARY KEY, version integer)");
  for (const char* migration : migrations.subspan(version)) db.Script(migration);
  db.Run("INSERT INTO umwelt_schema VALUES ($1, $2) ON CONFLICT (part) DO UPDATE SET version = $2",
         part, newest);
}

}  // namespace umwelt::pg
