// The cluster's two tables: its nodes, and which of them owns each shard.
#pragma once

#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <utility>
#include <vector>

#include <absl/status/statusor.h>

#include "services/cluster/mesh/contact.h"
#include "services/cluster/placement/placement.h"
#include "services/store/core/commit_history.h"
#include "services/store/postgres/connection.h"

namespace umwelt::cluster {

// What a node says of itself when it renews its lease.
struct NodeReport {
  peer::Contact contact;
  // Set by an operator. The node's own value is used only if its row must be recreated.
  bool draining = false;
  bool stopping = false;
  uint32_t players = 0;
  std::string problem;
};

struct NodeRow : NodeReport {
  Millis age{};
  // By the database's clock.
  Time expires;
  Millis since_renewal{};
};

struct ShardRow {
  NodeId owner = NodeId::kNone;
  uint32_t epoch = 0;
  // Its actors' messages in a second, smoothed.
  double rate = 0;
  NodeId pinned_to = NodeId::kNone;
  Millis since_move = Millis::max();
};

struct ClusterView {
  std::map<NodeId, NodeRow> nodes;
  std::map<ShardId, ShardRow> shards;
  // The newest.
  uint32_t revision = 0;
};

// The shards that a node owns, as of its renewal or later.
struct OwnedShards {
  std::map<ShardId, uint32_t> epochs;
  uint32_t newest_revision = 0;
};

// These rows only keep nodes from competing for shards: the epoch is what keeps the data safe. Each
// change is one statement, so a frozen node holds no lock. It has its own connection, and is safe
// to call from any thread. Its calls block.
class MembershipStore {
 public:
  // `history` is that of the node's store. Once that has been rolled back, Renew and Read fail.
  MembershipStore(const std::string& url, std::shared_ptr<CommitHistory> history)
      : history_(std::move(history)), db_(url) {}

  // Runs `work` while no other node is joining or reloading, having made the tables if need be.
  absl::Status WhileJoining(const std::function<absl::Status()>& work);
  // Gives a row to each shard that has none.
  absl::Status ListShards();
  absl::StatusOr<NodeId> AddNode(const peer::Contact& contact);
  // An evicted node rejoins, with no shards, but only if `revision` is the newest.
  absl::StatusOr<OwnedShards> Renew(const NodeReport& report, uint32_t revision);
  // Both free the shards of the nodes that they remove. Evict returns those nodes' names.
  absl::Status Leave(NodeId node);
  absl::StatusOr<std::vector<std::string>> Evict();

  absl::StatusOr<ClusterView> Read();
  // Makes each move whose shard is still owned by its `from`.
  absl::Status Transfer(const std::vector<placement::Move>& moves);
  absl::Status ReportRates(const std::map<ShardId, double>& rates);
  absl::Status SetDraining(NodeId node, bool draining);
  absl::Status Pin(ShardId shard, NodeId node);

 private:
  template <typename Work>
  sql::Outcome<Work> Locked(const Work& work) {
    const std::scoped_lock lock(mutex_);
    return sql::CatchAsStatus<sql::Outcome<Work>>(work);
  }

  template <typename... Values>
  absl::Status Run(const char* sql, const Values&... values) {
    return Locked([&] { return db_.Run(sql, values...); }).status();
  }

  const std::shared_ptr<CommitHistory> history_;
  std::mutex mutex_;
  pg::Connection db_;
};

}  // namespace umwelt::cluster
