// The tables that hold a world in PostgreSQL.
#pragma once

#include <absl/status/status.h>

#include "services/store/core/store.h"
#include "services/store/postgres/connection.h"

namespace umwelt::pg {

// Makes or updates the tables if `access` allows, and refuses a database that is unfit for it.
absl::Status OpenSchema(Connection& db, Access access);

// Refuses tables that lack a key. A restore adds the keys after all the rows, and a row that is
// written before then can make it fail. It throws sql::Error.
void RequireFullyRestored(Connection& db);

// Makes the tables, refuses them if they hold a world, and keeps nodes from seeding them. It needs
// a transaction that writes, and throws sql::Error.
void BeginEmptyWorld(Connection& db);

}  // namespace umwelt::pg
