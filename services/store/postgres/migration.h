// Bringing a part of the database's schema up to date. Each function throws sql::Error.
#pragma once

#include <cstdint>
#include <span>
#include <string_view>

#include "services/store/postgres/connection.h"

namespace umwelt::pg {

// Until the transaction ends, nobody else migrates, publishes or fills this database.
void LockSchema(Connection& db);

// Until the transaction ends, LockSchema waits.
void LockSchemaShared(Connection& db);

// Zero if the part has no tables yet.
int64_t SchemaVersion(Connection& db, std::string_view part);

// Runs those of `migrations` that `part` has not had: each makes the next version from the one
// before. Refuses a version newer than they know. Needs a write transaction.
void Migrate(Connection& db, std::string_view part, std::span<const char* const> migrations);

}  // namespace umwelt::pg
