// A group of writes, in a database that other nodes write to at the same time.
#pragma once

#include <span>
#include <vector>

#include "services/store/core/store.h"
#include "services/store/postgres/connection.h"
#include "services/store/sql/commit_numbers.h"

namespace umwelt::pg {

// See SharedStore::CheckAndWrite. With the COMMIT, a group takes two round trips, and a third if it
// claims anything. Throws sql::Error.
std::vector<WriteResult> SendWrites(Connection& db, CommitHistory& history,
                                    sql::CommitNumber commit, std::span<const Write> writes);

}  // namespace umwelt::pg
