// The MembershipStore on the simulator's Database.
#include <utility>

#include "actors/platform/threads.h"
#include "loadtest/simulator/database/database.h"
#include "services/cluster/member/timing.h"
#include "services/store/sql/revisions.h"

namespace umwelt::sim {
namespace {

using SessionPtr = std::shared_ptr<DatabaseSession>;

void RemoveNode(ClusterTables& tables, NodeId node) {
  tables.nodes.erase(node);
  for (auto& [id, shard] : tables.shards) {
    if (shard.owner == node) shard.owner = NodeId::kNone;
    if (shard.pinned_to == node) shard.pinned_to = NodeId::kNone;
  }
}

std::map<ShardId, uint32_t> EpochsIn(const Database& database) {
  std::map<ShardId, uint32_t> epochs;
  for (auto rows = database.sql().Query("SELECT id, epoch FROM shards"); rows.Next();)
    epochs[static_cast<ShardId>(rows.Get(0))] = rows.Get(1);
  return epochs;
}

class SimulatedMembership final : public cluster::MembershipStore {
 public:
  SimulatedMembership(Database& database, std::unique_ptr<DatabaseLink> link,
                      std::shared_ptr<CommitHistory> history)
      : database_(database), link_(std::move(link)), history_(std::move(history)) {}

  absl::Status ListShards() override {
    return Change([](Database& database) {
      for (const auto& [id, epoch] : EpochsIn(database)) database.cluster().shards[id];
    });
  }

  absl::Status AddNode(const peer::Contact& contact) override {
    return Ask([&](const SessionPtr& session) {
             tables().nodes[contact.id] = {{contact}, 0, database_.now(), database_.now(), session};
             return true;
           })
        .status();
  }

  absl::StatusOr<cluster::Renewal> Renew(const cluster::NodeReport& report,
                                         uint32_t revision) override {
    const auto refreshed = Ask([this](const SessionPtr& /*session*/) {
      RefreshHistory();
      return true;
    });
    if (!refreshed.ok()) return refreshed.status();
    return Ask([&](const SessionPtr& session) {
      cluster::Renewal renewal{.newest_revision = sql::NewestRevisionNumber(database_.sql())};
      const NodeId self = report.contact.id;
      const Time now = database_.now();
      if (const auto own = tables().nodes.find(self); own != tables().nodes.end()) {
        ClusterTables::Node& node = own->second;
        const bool draining = node.report.draining;
        node = {report, node.renewals + 1, node.joined, now, session};
        node.report.draining = draining;
      } else if (revision == renewal.newest_revision) {
        tables().nodes[self] = {report, static_cast<uint64_t>(MillisOf(now)), now, now, session};
      }
      for (const auto& [id, epoch] : EpochsIn(database_)) {
        const auto shard = tables().shards.find(id);
        if (shard != tables().shards.end() && shard->second.owner == self)
          renewal.epochs[id] = epoch;
      }
      for (const auto& [id, node] : tables().nodes) renewal.counts[id] = node.renewals;
      return renewal;
    });
  }

  absl::Status Leave(NodeId node) override {
    return Change([node](Database& database) { RemoveNode(database.cluster(), node); });
  }

  absl::StatusOr<std::optional<std::string>> Evict(const cluster::Eviction& eviction) override {
    return Ask([&](const SessionPtr& /*session*/) -> std::optional<std::string> {
      const auto found = tables().nodes.find(eviction.node);
      if (found == tables().nodes.end()) return std::nullopt;
      const ClusterTables::Node node = found->second;
      if (node.renewals != eviction.renewals) return std::nullopt;
      if (eviction.only_if_disconnected && node.session->open) return std::nullopt;
      RemoveNode(tables(), eviction.node);
      return node.report.contact.name;
    });
  }

  absl::StatusOr<cluster::ClusterView> Read() override {
    return Ask([this](const SessionPtr& /*session*/) {
      database_.CheckHistory(*history_);
      const Time now = database_.now();
      cluster::ClusterView view{.revision = sql::NewestRevisionNumber(database_.sql())};
      for (const auto& [id, node] : tables().nodes)
        view.nodes[id] = {node.report, now - node.joined, node.renewals, now - node.renewed};
      const std::map<ShardId, uint32_t> epochs = EpochsIn(database_);
      for (const auto& [id, shard] : tables().shards) {
        view.shards[id] = {.owner = shard.owner,
                           .epoch = epochs.at(id),
                           .rate = shard.rate,
                           .pinned_to = shard.pinned_until > now ? shard.pinned_to : NodeId::kNone,
                           .since_move = shard.moved ? now - *shard.moved : Millis::max()};
        history_->NoteEpoch({id, epochs.at(id)});
      }
      return view;
    });
  }

  absl::Status Transfer(const std::vector<placement::Move>& moves) override {
    return Change([moves](Database& database) {
      ClusterTables& tables = database.cluster();
      for (const placement::Move& move : moves) {
        const auto shard = tables.shards.find(move.shard);
        if (shard == tables.shards.end() || shard->second.owner != move.from) continue;
        shard->second.owner = tables.nodes.contains(move.to) ? move.to : NodeId::kNone;
        if (move.from != NodeId::kNone) shard->second.moved = database.now();
      }
    });
  }

  absl::Status ReportRates(const std::map<ShardId, double>& rates) override {
    return Change([rates](Database& database) {
      for (auto& [id, shard] : database.cluster().shards) {
        if (rates.contains(id)) shard.rate += (rates.at(id) - shard.rate) * kRateWeight;
      }
    });
  }

  absl::Status SetDraining(NodeId node, bool draining) override {
    return Change([=](Database& database) {
      auto& nodes = database.cluster().nodes;
      if (nodes.contains(node)) nodes.at(node).report.draining = draining;
    });
  }

  absl::Status Pin(ShardId shard, NodeId node) override {
    return Change([=](Database& database) {
      ClusterTables& tables = database.cluster();
      if (!tables.shards.contains(shard) || !tables.nodes.contains(node)) return;
      tables.shards.at(shard).pinned_to = node;
      tables.shards.at(shard).pinned_until = database.now() + cluster::kPinTime;
    });
  }

 private:
  absl::StatusOr<bool> TryLock() override {
    return Ask([this](const SessionPtr& session) {
      SessionPtr& holder = database_.join_lock();
      if (holder == nullptr || !holder->open ||
          database_.now() - holder->last_used > kFrozenJoinTimeout) {
        holder = session;
      }
      return holder == session;
    });
  }

  void Unlock() override {
    Ask([this](const SessionPtr& session) {
      if (database_.join_lock() == session) database_.join_lock() = nullptr;
      return true;
    }).IgnoreError();
  }

  absl::Status MakeTables() override { return absl::OkStatus(); }

  ClusterTables& tables() { return database_.cluster(); }

  // As pg::RefreshHistory.
  void RefreshHistory() {
    database_.CheckHistory(*history_);
    CommitHistory::LastCommits others = database_.LastCommits();
    others.erase(CommitHistory::kRecoveryWriter);
    for (const auto& [writer, number] : history_->expected().own) others.erase(writer);
    history_->NoteOthersCommits(std::move(others));
    history_->NoteAccount(database_.sql().Number("SELECT id FROM last_account"));
  }

  template <typename Question, typename Answer = std::invoke_result_t<Question, SessionPtr>>
  absl::StatusOr<Answer> Ask(const Question& question) {
    const std::scoped_lock lock(mutex_);
    absl::StatusOr<Answer> answer;
    const auto ask = [&](const SessionPtr& session) {
      session->last_used = database_.now();
      answer = sql::CatchAsStatus<absl::StatusOr<Answer>>([&] { return question(session); });
    };
    if (absl::Status answered = link_->Run(ask, /*owns=*/false); !answered.ok()) return answered;
    return answer;
  }

  // One statement with no result, which may be delayed until after its sender has given up.
  absl::Status Change(std::function<void(Database&)> change) {
    const std::scoped_lock lock(mutex_);
    return link_->Run(
        [&database = database_, change = std::move(change)](const SessionPtr& session) {
          session->last_used = database.now();
          change(database);
        },
        /*owns=*/true);
  }

  Database& database_;
  const std::unique_ptr<DatabaseLink> link_;
  const std::shared_ptr<CommitHistory> history_;
  BlockingMutex mutex_;
};

}  // namespace

std::unique_ptr<cluster::MembershipStore> OpenSimulatedMembership(
    Database& database, std::unique_ptr<DatabaseLink> link,
    std::shared_ptr<CommitHistory> history) {
  return std::make_unique<SimulatedMembership>(database, std::move(link), std::move(history));
}

}  // namespace umwelt::sim
