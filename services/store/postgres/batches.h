// Reads and prunes the table `batches`, which sql/commit_numbers.h writes. All throw sql::Error.
#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "services/store/core/commit_history.h"
#include "services/store/postgres/connection.h"

namespace umwelt::pg {

// Checks that the database has all that `history` expects, before a transaction does anything else.
// Statements that `queue_more` sends share the round trip. Returns all results, with theirs last.
std::vector<Rows> CheckHistory(Connection& db, CommitHistory& history,
                               const std::function<void()>& queue_more = nullptr);

// Checks `history`, and adds to it what other nodes have committed.
void RefreshHistory(Connection& db, CommitHistory& history);

// Deletes the rows of writers that stopped long ago.
void PruneBatches(Connection& db);

}  // namespace umwelt::pg
