#include "services/cluster/member/shard_balancer.h"

#include <algorithm>
#include <iterator>
#include <set>
#include <utility>

#include "services/cluster/member/timing.h"
#include "services/logging/log.h"

namespace umwelt::cluster {
namespace {

// For each of the two steps of unloading a shard.
constexpr Millis kUnloadTimeout = std::chrono::seconds(10);
// How long the next move waits for the last shard to start on its new node.
constexpr Millis kHandoverTimeout = std::chrono::seconds(5);

// A Place counts as a message in each second, so that an idle world is shared out too.
std::map<ShardId, placement::ShardInfo> BaseShardInfoOf(const World& world) {
  std::map<ShardId, placement::ShardInfo> shards;
  for (const v1::Region& region : world.content().regions()) {
    shards[world.shards().at(region.key())].load = IsHostKey(region.key()) ? 1 : 0;
  }
  for (const v1::Place& place : world.content().places()) {
    if (world.IsTemplate(place)) continue;
    const ShardId here = world.ShardOf(place);
    shards[here].load += 1;
    for (const v1::Exit& exit : place.exits()) {
      const ShardId beyond = world.ShardOf(world.place(exit.to()));
      if (beyond == here) continue;
      ++shards[here].borders[beyond];
      ++shards[beyond].borders[here];
    }
  }
  return shards;
}

}  // namespace

ShardBalancer::ShardBalancer(MembershipStore& store, Node& node, peer::Mesh& mesh, NodeId self,
                             Meter& meter)
    : store_(store), node_(node), mesh_(mesh), meter_(meter), self_(self) {}

ShardBalancer::Progress ShardBalancer::Round() {
  using enum Progress;
  const std::scoped_lock round(round_mutex_);
  FinishHandover();
  // Read first, so that the shards in the view stay this node's until this deadline.
  const Instant deadline = node_.lease().deadline();
  // The LeaseRenewer logs that the database is unreachable.
  const absl::StatusOr<ClusterView> view = store_.Read();
  if (!view.ok()) return kNone;
  if (view->revision != node_.revision()) return CatchUp() ? kMade : kNone;
  ApplyView(*view, deadline);
  if (HasPassed(deadline)) return kNone;
  ReportRates();

  const placement::ClusterState cluster_state = StateOf(*view);
  const auto listed = [&](const auto& info) { return view->shards.contains(info.first); };
  if (!std::ranges::all_of(cluster_state.shards, listed)) {
    return store_.ListShards().ok() ? kMade : kNone;
  }
  const std::vector<placement::Move> plan = placement::Plan(cluster_state);
  std::vector<placement::Move> placements;
  std::ranges::copy_if(plan, std::back_inserter(placements),
                       [](const placement::Move& move) { return move.from == NodeId::kNone; });
  if (!placements.empty()) {
    const bool placed = store_.Transfer(placements).ok();
    NotifyOthers();
    return placed ? kMade : kNone;
  }
  if (handover_ || node_.reloading()) return kWaiting;
  const auto own = std::ranges::find(plan, self_, &placement::Move::from);
  if (own == plan.end()) return kNone;
  return HandOver(*own, view->nodes.at(own->to).contact) ? kMade : kNone;
}

absl::Status ShardBalancer::FatalError() const {
  const std::scoped_lock lock(mutex_);
  return fatal_error_;
}

void ShardBalancer::NotifyOthers() {
  v1::PeerMessage message;
  message.set_placement_changed(true);
  node_.peers().Broadcast(message);
}

ClusterView ShardBalancer::view() const {
  const std::scoped_lock lock(mutex_);
  return view_;
}

PeerHealth ShardBalancer::peer_health() const {
  PeerHealth peer_health{self_, node_.peers().linked()};
  const auto now = SteadyClock::now();
  const std::scoped_lock lock(mutex_);
  peer_health.cut_off_for = std::chrono::floor<Millis>(now - cut_off_since_.value_or(now));
  return peer_health;
}

placement::ClusterState ShardBalancer::StateOf(const ClusterView& view) const {
  placement::ClusterState cluster_state{peer_health().NodesIn(view), BaseShardInfo()};
  for (const auto& [id, row] : view.shards) {
    // A region that has been removed keeps its row.
    const auto info = cluster_state.shards.find(id);
    if (info == cluster_state.shards.end()) continue;
    info->second.owner = row.owner;
    info->second.load += row.rate;
    info->second.pinned_to = row.pinned_to;
    info->second.since_move = row.since_move;
  }
  return cluster_state;
}

NodeId ShardBalancer::NodeRunning(ShardId shard) const {
  return node_.shards().Find(shard) != nullptr ? self_ : node_.peers().NodeOf(shard);
}

std::map<ShardId, placement::ShardInfo> ShardBalancer::BaseShardInfo() const {
  const std::shared_ptr<const World> world = node_.world();
  const std::scoped_lock lock(mutex_);
  if (cached_world_.lock() != world) {
    cached_world_ = world;
    cached_shards_ = BaseShardInfoOf(*world);
  }
  return cached_shards_;
}

bool ShardBalancer::CatchUp() {
  const absl::Status status = node_.reloader().CatchUp();
  if (absl::IsFailedPrecondition(status) || absl::IsDataLoss(status)) {
    const std::scoped_lock lock(mutex_);
    fatal_error_ = status;
  }
  return status.ok();
}

void ShardBalancer::ApplyView(const ClusterView& view, Instant deadline) {
  const bool cut_off = peer_health().IsCutOff(view);
  {
    const std::scoped_lock lock(mutex_);
    view_ = view;
    if (!cut_off) cut_off_since_.reset();
    if (cut_off && !cut_off_since_) cut_off_since_ = SteadyClock::now();
  }
  std::vector<peer::Contact> others;
  for (const auto& [id, node] : view.nodes) {
    if (id != self_) others.push_back(node.contact);
  }
  mesh_.SetPeers(others);

  std::set<ShardId> own;
  for (const auto& [id, shard] : view.shards) {
    if (shard.owner == self_) own.insert(id);
  }
  // A shard that cannot be loaded shows in the node's readiness, and is tried again.
  node_.loader().Assign(own, deadline).IgnoreError();
}

// A shard's first interval on a node is left out, since loading it is no measure of running it.
void ShardBalancer::ReportRates() {
  const auto now = SteadyClock::now();
  if (now - counted_at_ < kLoadReportInterval) return;
  const std::chrono::duration<double> span = now - std::exchange(counted_at_, now);
  std::map<ShardId, MessageCount> earlier = std::exchange(counts_, {});
  std::map<ShardId, double> rates;
  for (const auto& [id, instance] : node_.shards().Instances()) {
    const MessageCount& count = counts_[id] = {instance.fence.epoch, instance.gate->messages()};
    const MessageCount& before = earlier[id];
    if (before.epoch == count.epoch)
      rates[id] = static_cast<double>(count.messages - before.messages) / span.count();
  }
  if (!rates.empty()) store_.ReportRates(rates).IgnoreError();
}

// If the transfer fails the shard is still this node's, and the next round loads it again.
bool ShardBalancer::HandOver(const placement::Move& move, const peer::Contact& to) {
  Handover handover{move.shard, to, SteadyClock::now()};
  handover.saved = node_.loader().Unload({move.shard}, kUnloadTimeout);
  if (!store_.Transfer({move}).ok()) return false;
  NotifyOthers();
  handover_ = std::move(handover);
  return true;
}

void ShardBalancer::FinishHandover() {
  if (!handover_) return;
  const auto& [shard, to, start, saved] = *handover_;
  const auto pause = std::chrono::floor<Millis>(SteadyClock::now() - start);
  const bool will_hear = node_.peers().linked().contains(to.id) && pause < kHandoverTimeout;
  if (NodeRunning(shard) == NodeId::kNone && will_hear) return;
  meter_.Count(Counter::kShardMoves, 1);
  meter_.Observe(Timing::kShardMove, pause);
  log::Write(
      saved ? log::Level::kInfo : log::Level::kWarning,
      saved ? "shard moved" : "shard moved without its last soft changes",
      {{"shard", node_.shards().RegionOf(shard)}, {"to", to.name}, {"pause_ms", pause.count()}});
  handover_.reset();
}

}  // namespace umwelt::cluster
