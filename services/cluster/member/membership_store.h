// The cluster's two tables: its nodes, and which of them owns each shard.
#pragma once

#include <atomic>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include <absl/status/statusor.h>

#include "services/cluster/mesh/contact.h"
#include "services/cluster/placement/placement.h"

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
  uint64_t renewals = 0;
  // By the database's clock, which may jump. So no eviction depends on it.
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

// What a node learns by renewing its lease, as of then or later.
struct Renewal {
  // Of the shards that it owns.
  std::map<ShardId, uint32_t> epochs;
  uint32_t newest_revision = 0;
  // How often each node has renewed.
  std::map<NodeId, uint64_t> counts;
};

struct Eviction {
  NodeId node = NodeId::kNone;
  // It is spared if it has renewed since.
  uint64_t renewals = 0;
  // It is also spared if the connection on which it last renewed is still open.
  bool only_if_disconnected = false;

  bool operator==(const Eviction&) const = default;
};

// These rows only keep nodes from competing for shards: the epoch is what keeps the data safe. Each
// change is one statement, so a frozen node holds no lock. An object is one connection, and is safe
// to call from any thread. Its calls block. Once the store has been rolled back, Renew and Read
// fail.
class MembershipStore {
 public:
  // The weight of each new measurement of a rate, so that it follows about the last half minute.
  static constexpr double kRateWeight = 0.2;
  // The database ends the session of a node that holds the join lock and is silent for this long.
  static constexpr Millis kFrozenJoinTimeout = std::chrono::seconds(20);

  virtual ~MembershipStore() = default;

  // Runs `work` while no other node is joining or reloading, having made the tables if need be.
  // It stops waiting for its turn once `stopping` is set, as the node ahead may be waiting for this
  // one.
  absl::Status WhileJoining(const std::function<absl::Status()>& work,
                            const std::atomic<bool>& stopping = false);
  // Gives a row to each shard that has none.
  virtual absl::Status ListShards() = 0;
  // The id must never have been used.
  virtual absl::Status AddNode(const peer::Contact& contact) = 0;
  // An evicted node rejoins, with no shards, but only if `revision` is the newest.
  virtual absl::StatusOr<Renewal> Renew(const NodeReport& report, uint32_t revision) = 0;
  // Both free the shards of the node that they remove. Evict returns its name, unless it is spared.
  virtual absl::Status Leave(NodeId node) = 0;
  virtual absl::StatusOr<std::optional<std::string>> Evict(const Eviction& eviction) = 0;

  virtual absl::StatusOr<ClusterView> Read() = 0;
  // Makes each move whose shard is still owned by its `from`. A shard whose destination has gone is
  // left with no owner.
  virtual absl::Status Transfer(const std::vector<placement::Move>& moves) = 0;
  virtual absl::Status ReportRates(const std::map<ShardId, double>& rates) = 0;
  virtual absl::Status SetDraining(NodeId node, bool draining) = 0;
  virtual absl::Status Pin(ShardId shard, NodeId node) = 0;

 protected:
  // The join lock, which also ends with the connection.
  virtual absl::StatusOr<bool> TryLock() = 0;
  virtual void Unlock() = 0;
  virtual absl::Status MakeTables() = 0;
};

}  // namespace umwelt::cluster
