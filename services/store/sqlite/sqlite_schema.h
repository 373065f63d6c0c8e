// The tables of a SQLite store, and their migrations. Each function throws sql::Error.
#pragma once

#include "services/store/core/store.h"
#include "services/store/sqlite/connection.h"

namespace umwelt {

// Refuses a database that is another program's, of an unknown version, or damaged. Only reads.
void CheckSchema(sqlite::Connection& db, Access access);

// Brings an empty or older database up to date, within the caller's transaction.
void ApplyMigrations(sqlite::Connection& db);
// The same, in a transaction of its own.
void MigrateSchema(sqlite::Connection& db);

}  // namespace umwelt
