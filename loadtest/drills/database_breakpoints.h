// Triggers in a drill's own database. They halt the courier's crossing or a reload at a chosen
// step, and note who writes to each shard, so that the binary under test needs no hooks.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "services/store/postgres/connection.h"

namespace umwelt::load {

class DatabaseBreakpoints {
 public:
  enum class Step {
    kWritingDeparture = 1,
    kCommittingDeparture,
    kWritingClaim,
    kCommittingClaim,
    kWritingRevision,
    kCommittingRevision,
  };

  // The store must have its tables. Each node must connect with its name as `drill.node`.
  explicit DatabaseBreakpoints(const std::string& url);

  // A transaction that comes to this step waits there, until Release.
  void Arm(Step step);
  bool IsHit();
  // Rolls back the transaction that waits, which may already have sent its COMMIT.
  void Abort();
  void Release();

  // Reports each epoch of a shard in which more than one node has written.
  std::vector<std::string> StaleWrites();
  // How often each node has renewed its lease.
  std::map<std::string, int64_t> Renewals();

 private:
  // Each row's text and number. It waits for the database to answer.
  std::map<std::string, int64_t> Read(const char* sql);

  pg::Connection database_;
  // Its timeouts are short, so that it gives up on a frozen host.
  pg::Connection reader_;
};

}  // namespace umwelt::load
