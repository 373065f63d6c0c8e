// The tables of a SQLite store, and how they came to be. Each function throws sql::Error.
#pragma once

#include "services/store/core/store.h"
#include "services/store/sqlite/connection.h"

namespace umwelt {

// Refuses a database that is somebody else's, too new or damaged. It only reads.
void InspectSchema(sql::Connection& db, Access access);

// Makes an older database read as if it were up to date, and leaves its file as it is.
void StandInForMigrations(sql::Connection& db);

// Brings an empty or older database up to date, in one transaction.
void MigrateSchema(sql::Connection& db);

}  // namespace umwelt
