// The tables that hold a world in PostgreSQL.
#pragma once

#include <absl/status/status.h>

#include "services/store/core/store.h"
#include "services/store/postgres/connection.h"

namespace umwelt::pg {

// Creates or migrates the tables if `access` allows, and refuses a database that cannot be used so.
absl::Status OpenSchema(Connection& db, Access access);

// Refuses tables that lack a key. A restore adds the keys after all the rows, and a row that is
// written before then can make it fail. Throws sql::Error.
void RequireFullyRestored(Connection& db);

// Creates the tables, refuses them if they hold a world, and keeps nodes from filling them. Needs a
// write transaction, and throws sql::Error.
void CreateEmptyWorld(Connection& db);

// Brings the schema up to date. Needs a write transaction, and throws sql::Error.
void MigrateWorld(Connection& db);

}  // namespace umwelt::pg
