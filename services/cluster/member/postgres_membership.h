// The MembershipStore, in PostgreSQL.
#pragma once

#include <memory>
#include <mutex>
#include <string>
#include <utility>

#include "services/cluster/member/membership_store.h"
#include "services/store/core/commit_history.h"
#include "services/store/postgres/connection.h"

namespace umwelt::cluster {

class PostgresMembership final : public MembershipStore {
 public:
  // `history` is that of the node's store.
  PostgresMembership(const std::string& url, std::shared_ptr<CommitHistory> history)
      : history_(std::move(history)), db_(url) {}

  absl::Status ListShards() override;
  absl::Status AddNode(const peer::Contact& contact) override;
  absl::StatusOr<Renewal> Renew(const NodeReport& report, uint32_t revision) override;
  absl::Status Leave(NodeId node) override;
  absl::StatusOr<std::optional<std::string>> Evict(const Eviction& eviction) override;
  absl::StatusOr<ClusterView> Read() override;
  absl::Status Transfer(const std::vector<placement::Move>& moves) override;
  absl::Status ReportRates(const std::map<ShardId, double>& rates) override;
  absl::Status SetDraining(NodeId node, bool draining) override;
  absl::Status Pin(ShardId shard, NodeId node) override;

 private:
  absl::StatusOr<bool> TryLock() override;
  void Unlock() override;
  absl::Status MakeTables() override;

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
