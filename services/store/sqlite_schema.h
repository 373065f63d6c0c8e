// The tables of a SQLite store, and how they came to be. Both functions throw sql::Error.
#pragma once

#include "services/store/open.h"
#include "services/store/sql.h"

namespace umwelt {

// Refuses a database that is somebody else's, too new or damaged. It only reads.
void InspectSchema(sql::Connection& db, Access access);

// Brings an empty or older database up to date, in one transaction.
void MigrateSchema(sql::Connection& db);

}  // namespace umwelt
