// The table `batches`, with the number of each writer's last commit. All throw sql::Error.
#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "services/store/core/commit_history.h"
#include "services/store/postgres/connection.h"

namespace umwelt::pg {

// No writer has this id. Its row records the last time that a node found the database rolled back.
inline constexpr int64_t kRecoveryRow = -1;

// Queues the statement that gives the transaction its number.
void NumberCommit(Connection& db, int64_t writer, int64_t number);

// Checks that the database has all that `history` expects, before a transaction does anything else.
// Statements that `queue_more` sends share the round trip. Returns all results, with theirs last.
std::vector<Rows> CheckHistory(Connection& db, CommitHistory& history,
                               const std::function<void()>& queue_more = nullptr);

// Checks `history`, and adds to it what other nodes have committed.
void RefreshHistory(Connection& db, CommitHistory& history);

// In a write transaction, makes every other node's check fail too, unless a node has done so since
// `lost` began. A node that lost no commit of its own may still depend on one that is gone.
void AnnounceRecovery(Connection& db, const CommitHistory& lost);

// Deletes the rows of writers that stopped long ago.
void PruneBatches(Connection& db);

}  // namespace umwelt::pg
