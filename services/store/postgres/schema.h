// The tables that hold a world in PostgreSQL.
#pragma once

#include <absl/status/status.h>

#include "services/store/open.h"
#include "services/store/postgres/connection.h"

namespace umwelt::pg {

// Makes or updates the tables if `access` allows, and refuses a database that is unfit for it.
absl::Status OpenSchema(Connection& db, Access access);

// Makes the tables, refuses them if they hold a world, and keeps nodes from seeding them. It needs
// a transaction that writes, and throws sql::Error.
void BeginEmptyWorld(Connection& db);

}  // namespace umwelt::pg
