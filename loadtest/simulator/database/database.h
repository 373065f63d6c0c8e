// The simulator's stand-in for PostgreSQL: what it holds, and a connection to it.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <utility>

#include "services/cluster/member/membership_store.h"
#include "services/store/core/store.h"
#include "services/store/sqlite/sqlite_file.h"

namespace umwelt::sim {

// The database's end of a connection.
struct DatabaseSession {
  bool open = true;
  Time last_used;
};

// The tables of a MembershipStore.
struct ClusterTables {
  struct Node {
    cluster::NodeReport report;
    uint64_t renewals = 0;
    Time joined;
    Time renewed;
    std::shared_ptr<DatabaseSession> session;
  };

  struct Shard {
    NodeId owner = NodeId::kNone;
    double rate = 0;
    std::optional<Time> moved;
    NodeId pinned_to = NodeId::kNone;
    Time pinned_until;
  };

  std::map<NodeId, Node> nodes;
  std::map<ShardId, Shard> shards;
};

// Is told what the nodes do to the world. `writer` identifies one Store.
class DatabaseObserver {
 public:
  virtual ~DatabaseObserver() = default;
  virtual void Loaded(int /*writer*/, FencingToken /*fence*/) {}
  virtual void Committed(int /*writer*/, const Write& /*write*/, const WriteResult& /*result*/) {}
};

// The world's tables are in SQLite, so the store's own SQL runs on them. Transactions run one at a
// time, and take no time.
class Database {
 public:
  // All that a standby would have.
  struct Contents {
    std::shared_ptr<SqliteFile> world;
    ClusterTables cluster;
  };

  Database(std::function<Time()> clock, DatabaseObserver& observer);

  Time now() const { return clock_(); }
  DatabaseObserver& observer() { return observer_; }
  sqlite::Connection& sql() const { return contents_.world->db; }
  ClusterTables& cluster() { return contents_.cluster; }
  // Null if it has never been taken.
  std::shared_ptr<DatabaseSession>& join_lock() { return join_lock_; }
  int NewWriter() { return ++writers_; }

  // The table `batches`.
  const CommitHistory::LastCommits& LastCommits();
  // As pg::CheckHistory.
  void CheckHistory(CommitHistory& history);

  Contents Copy() const;
  void GoBackTo(Contents earlier);

 private:
  const std::function<Time()> clock_;
  DatabaseObserver& observer_;
  Contents contents_;
  std::shared_ptr<DatabaseSession> join_lock_;
  int writers_ = 0;
  // Every transaction reads that table, so it is kept until a row changes.
  CommitHistory::LastCommits last_commits_;
  std::optional<int> changes_when_read_;
};

// One connection, for one thread at a time. The default implementation has no network.
class DatabaseLink {
 public:
  using Statement = std::function<void(const std::shared_ptr<DatabaseSession>&)>;

  virtual ~DatabaseLink() { session_->open = false; }
  // Runs the statement in the database, and waits for the answer. After an error it may or may not
  // have run. If it `owns` all that it uses, it may even run later.
  virtual absl::Status Run(Statement statement, bool /*owns*/) {
    std::exchange(statement, nullptr)(session_);
    return absl::OkStatus();
  }

 private:
  const std::shared_ptr<DatabaseSession> session_ = std::make_shared<DatabaseSession>();
};

std::unique_ptr<Store> OpenSimulatedStore(Database& database, std::unique_ptr<DatabaseLink> link);

std::unique_ptr<cluster::MembershipStore> OpenSimulatedMembership(
    Database& database, std::unique_ptr<DatabaseLink> link, std::shared_ptr<CommitHistory> history);

}  // namespace umwelt::sim
