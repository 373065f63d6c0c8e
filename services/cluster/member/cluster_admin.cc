#include "services/cluster/member/cluster_admin.h"

#include <algorithm>
#include <vector>

#include <fmt/format.h>

#include "actors/rules/language/text.h"
#include "services/cluster/member/timing.h"

namespace umwelt::cluster {
namespace {

using placement::NodeState;

// A node that has been started again shares its name with its last run, until that is evicted.
absl::StatusOr<NodeId> NodeNamed(const absl::StatusOr<ClusterView>& view, const std::string& name) {
  if (!view.ok()) return view.status();
  NodeId latest = NodeId::kNone;
  std::vector<std::string> names;
  for (const auto& [id, node] : view->nodes) {
    if (node.contact.name == name) latest = id;
    names.push_back(node.contact.name);
  }
  if (latest != NodeId::kNone) return latest;
  return absl::NotFoundError(fmt::format("the cluster has no node \"{}\"; it has: {}",
                                         Sanitize(name), fmt::join(names, ", ")));
}

// A rollback ends the wait, since the node cannot start again until its admin calls have ended.
absl::Status AwaitPlacement(const CommitHistory& history, const std::function<bool()>& done,
                            const std::string& otherwise) {
  if (PollUntil(kMoveTimeout, kPollInterval, [&] { return done() || !history.status().ok(); }))
    return history.status();
  return absl::DeadlineExceededError(
      fmt::format("{} after {} s, though the cluster goes on trying; see `umwelt admin status`",
                  otherwise, kMoveTimeout / std::chrono::seconds(1)));
}

}  // namespace

void ClusterAdmin::Describe(v1::StatusResponse& status) {
  // While the database is unreachable, the last view is better than nothing.
  const absl::StatusOr<ClusterView> read = store_.Read();
  ClusterView view = read.value_or(balancer_.view());
  const placement::ClusterState cluster_state = balancer_.StateOf(view);
  std::map<NodeId, double> loads;
  const std::shared_ptr<const World> world = node_.world();
  for (v1::ShardStatus& shard : *status.mutable_shards()) {
    // A reload may just have added or removed it.
    const auto known = world->shards().find(shard.name());
    if (known == world->shards().end() || !cluster_state.shards.contains(known->second)) continue;
    const ShardId id = known->second;
    const placement::ShardInfo& info = cluster_state.shards.at(id);
    const auto runner = view.nodes.find(balancer_.NodeRunning(id));
    shard.set_node(runner != view.nodes.end() ? runner->second.contact.name : "");
    shard.set_epoch(view.shards[id].epoch);
    shard.set_load(info.load);
    shard.set_pinned(info.owner != NodeId::kNone && info.pinned_to == info.owner);
    loads[info.owner] += info.load;
  }

  const v1::NodeStatus own = status.nodes(0);
  if (view.nodes.contains(self_)) status.clear_nodes();
  for (const auto& [id, row] : view.nodes) {
    v1::NodeStatus& node = *status.add_nodes();
    node.set_name(row.contact.name);
    node.set_address(row.contact.address);
    node.set_players(id == self_ ? own.players() : row.players);
    node.set_problem(id == self_ ? own.problem()
                     : read.ok() ? ProblemOf(row)
                                 : "unknown, without the database");
    node.set_ready(node.problem().empty());
    node.set_draining(row.draining || row.stopping);
    node.set_load(loads[id]);
    node.set_revision(id == self_ ? own.revision() : node_.peers().RevisionOf(id));
  }
  std::stable_sort(status.mutable_nodes()->pointer_begin(), status.mutable_nodes()->pointer_end(),
                   [](const auto* a, const auto* b) { return a->name() < b->name(); });
}

absl::Status ClusterAdmin::Drain(const v1::DrainRequest& request) {
  const absl::StatusOr<ClusterView> view = store_.Read();
  const absl::StatusOr<NodeId> node = NodeNamed(view, request.node());
  if (!node.ok()) return node.status();
  const auto could_take_over = [&](const auto& entry) {
    return entry.first != *node && entry.second.state == NodeState::kOpen;
  };
  if (!request.cancel() && std::ranges::none_of(balancer_.StateOf(*view).nodes, could_take_over)) {
    return absl::FailedPreconditionError(
        fmt::format("no other node could take the shards of \"{}\"", request.node()));
  }
  if (absl::Status set = store_.SetDraining(*node, !request.cancel()); !set.ok()) return set;
  rebalance_();
  const auto elsewhere = [&](const auto& region) {
    const NodeId runner = balancer_.NodeRunning(region.second);
    return runner != *node && runner != NodeId::kNone;
  };
  const auto drained = [&] { return std::ranges::all_of(node_.world()->shards(), elsewhere); };
  if (request.cancel()) return absl::OkStatus();
  return AwaitPlacement(
      *history_, drained,
      fmt::format("not all shards run on other nodes than \"{}\"", request.node()));
}

absl::Status ClusterAdmin::Move(const v1::MoveRequest& request) {
  const std::shared_ptr<const World> world = node_.world();
  if (!world->shards().contains(request.shard())) {
    return absl::NotFoundError(
        fmt::format("the world has no shard \"{}\"", Sanitize(request.shard())));
  }
  const ShardId shard = world->shards().at(request.shard());
  const absl::StatusOr<ClusterView> view = store_.Read();
  const absl::StatusOr<NodeId> node = NodeNamed(view, request.node());
  if (!node.ok()) return node.status();
  if (balancer_.StateOf(*view).nodes.at(*node).state != NodeState::kOpen) {
    return absl::FailedPreconditionError(fmt::format(
        "node \"{}\" takes no shards: {}", request.node(), ProblemOf(view->nodes.at(*node))));
  }
  if (absl::Status pinned = store_.Pin(shard, *node); !pinned.ok()) return pinned;
  rebalance_();
  return AwaitPlacement(
      *history_, [&] { return balancer_.NodeRunning(shard) == *node; },
      fmt::format("\"{}\" does not run on \"{}\"", request.shard(), request.node()));
}

std::string ClusterAdmin::ProblemOf(const NodeRow& node) const {
  if (node.since_renewal > kSilenceTimeout) {
    return fmt::format("it has not renewed its lease for {} s",
                       node.since_renewal / std::chrono::seconds(1));
  }
  if (node.contact.id != self_ && !node_.peers().linked().contains(node.contact.id)) {
    return fmt::format("it cannot be reached from \"{}\"", node_.name());
  }
  if (node.stopping) return "it is stopping";
  return node.draining ? "it is draining" : node.problem;
}

}  // namespace umwelt::cluster
