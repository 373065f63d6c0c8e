// The table `batches` of a store that nodes share, with the number of each writer's last commit.
// `db` is a connection to either database. Each function needs a write transaction, and throws
// sql::Error.
#pragma once

#include <algorithm>
#include <cstdint>

#include "actors/platform/clock.h"
#include "services/store/core/commit_history.h"

namespace umwelt::sql {

// A node learns of other nodes' loads and accounts up to one lease renewal late. These are more
// than the others can use in that time.
inline constexpr int64_t kEpochsSkipped = 16;
inline constexpr int64_t kAccountsSkipped = 10'000;

struct CommitNumber {
  int64_t writer = CommitHistory::NewWriterId();
  int64_t number = 0;
};

void NumberCommit(auto& db, CommitNumber commit) {
  db.Send(
      "INSERT INTO batches (writer, number) VALUES ($1, $2) "
      "ON CONFLICT (writer) DO UPDATE SET number = $2, made = CURRENT_TIMESTAMP",
      commit.writer, commit.number);
}

// The transaction locked this row before its COMMIT was sent. So if the server is still running
// that transaction, this statement waits for it to end.
bool WasCommitted(auto& db, CommitNumber commit) {
  return db.Number(
             "INSERT INTO batches (writer, number) VALUES ($1, 0) "
             "ON CONFLICT (writer) DO UPDATE SET made = CURRENT_TIMESTAMP RETURNING number",
             commit.writer) == commit.number;
}

// Makes every other node's check fail too, unless a node has done so since `lost` began. A node
// that lost no commit of its own may still depend on one that is gone.
void AnnounceRecovery(auto& db, const CommitHistory& lost) {
  constexpr int64_t kWriter = CommitHistory::kRecoveryWriter;
  const int64_t last_known = lost.expected().recovery.value_or(0);
  if (db.Number("SELECT number FROM batches WHERE writer = $1", kWriter) > last_known) return;
  // The number is the time, as a count would be rolled back with the database and be used twice.
  NumberCommit(db, {kWriter, std::max(last_known + 1, MillisOf(WallTime()))});
  db.Send("UPDATE shards SET epoch = epoch + $1", kEpochsSkipped);
  db.Send("UPDATE last_account SET id = id + $1", kAccountsSkipped);
}

}  // namespace umwelt::sql
