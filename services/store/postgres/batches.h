// The table `batches`, where each writer keeps the number of its last commit. Each function throws
// sql::Error.
#pragma once

#include <cstdint>

#include "services/store/core/history.h"
#include "services/store/postgres/connection.h"

namespace umwelt::pg {

// No writer has this id. Its row tells of the last time that a node found the database gone back.
inline constexpr int64_t kRecoveryRow = -1;

// Queues the statement that gives the transaction its number.
void NumberCommit(Connection& db, int64_t writer, int64_t number);

// Whether the database has all that `history` knows of, in two steps, so that the question can
// share a round trip. It has to come before anything else in its transaction.
class HistoryCheck {
 public:
  // Queues one statement.
  HistoryCheck(Connection& db, History& history);
  void Judge(Rows& answer) const;

 private:
  Connection& db_;
  History& history_;
  const History::Known known_;
};

// Both steps.
void CheckHistory(Connection& db, History& history);

// Checks `history`, and adds to it what other nodes have committed.
void FollowHistory(Connection& db, History& history);

// Has the check of every other node fail too, unless one has seen to that since `lost` began. Such
// a node may have lost no commit of its own, yet depend on one that is gone. It needs a transaction
// that writes.
void AnnounceRecovery(Connection& db, const History& lost);

// Forgets the writers that stopped long ago.
void PruneBatches(Connection& db);

}  // namespace umwelt::pg
