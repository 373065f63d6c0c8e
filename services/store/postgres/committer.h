// Store::Commit, for a database that other nodes write to at the same time.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "services/store/core/store.h"
#include "services/store/postgres/connection.h"

namespace umwelt::pg {

// A group of writes takes two round trips, and a third if it claims anything.
//
// If the connection is lost during COMMIT, the group may have been made. Making it again could
// bring back a traveller that another node has claimed since, and skipping it could lose it. So
// each group writes its number in this writer's row of `batches`, where a retry can look it up.
class Committer {
 public:
  Committer(Connection& db, CommitHistory& history) : db_(db), history_(history) {}

  absl::StatusOr<std::vector<WriteResult>> Commit(std::span<const Write> writes);

 private:
  // A group whose COMMIT was sent but not confirmed, with its results if it was committed.
  struct UnconfirmedGroup {
    int64_t batch;
    uint64_t fingerprint;
    std::vector<WriteResult> results;
  };

  bool WasCommitted(int64_t batch);
  std::vector<WriteResult> SendWrites(std::span<const Write> writes);

  Connection& db_;
  CommitHistory& history_;
  const int64_t writer_ = CommitHistory::NewWriterId();
  int64_t batch_ = 0;
  std::optional<UnconfirmedGroup> unconfirmed_;
};

}  // namespace umwelt::pg
