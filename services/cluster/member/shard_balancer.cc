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
// For its new node to run it, before the next move begins.
constexpr Millis kLoadTimeout = std::chrono::seconds(5);

// A Place counts as a message in each second, so that an idle world is shared out too.
std::map<ShardId, placement::ShardInfo> TenantsOf(const World& world) {
  std::map<ShardId, placement::ShardInfo> tenants;
  for (const v1::Region& region : world.content().regions()) {
    tenants[world.shards().at(region.key())].load = 0;
  }
  for (const v1::Place& place : world.content().places()) {
    const ShardId here = world.ShardOf(place);
    tenants[here].load += 1;
    for (const v1::Exit& exit : place.exits()) {
      const ShardId beyond = world.ShardOf(world.place(exit.to()));
      if (beyond == here) continue;
      ++tenants[here].borders[beyond];
      ++tenants[beyond].borders[here];
    }
  }
  return tenants;
}

}  // namespace

ShardBalancer::ShardBalancer(MembershipStore& membership_store, Node& node, peer::Mesh& mesh,
                             NodeId self, Meter& meter)
    : membership_store_(membership_store), node_(node), mesh_(mesh), meter_(meter), self_(self) {}

ShardBalancer::Progress ShardBalancer::Round() {
  using enum Progress;
  const std::scoped_lock round(round_mutex_);
  ConcludeHandover();
  // Taken first: what is read after it stays this node's until then.
  const Expiry expiry = node_.shards().expiry();
  // The heart tells of a database that is away.
  const absl::StatusOr<ClusterView> view = membership_store_.Read();
  if (!view.ok()) return kNone;
  if (view->revision != node_.revision()) return CatchUp() ? kMade : kNone;
  Adopt(*view, expiry);
  if (HasPassed(expiry)) return kNone;
  ReportRates();

  const placement::Situation situation = SituationIn(*view);
  const auto listed = [&](const auto& tenant) { return view->shards.contains(tenant.first); };
  if (!std::ranges::all_of(situation.tenants, listed)) {
    return membership_store_.ListShards().ok() ? kMade : kNone;
  }
  const std::vector<placement::Move> plan = placement::Plan(situation);
  std::vector<placement::Move> housing;
  std::ranges::copy_if(plan, std::back_inserter(housing),
                       [](const placement::Move& move) { return move.from == NodeId::kNone; });
  if (!housing.empty()) {
    const bool housed = membership_store_.Transfer(housing).ok();
    NudgeOthers();
    return housed ? kMade : kNone;
  }
  if (handover_ || node_.shards().reloading()) return kWaiting;
  const auto own = std::ranges::find(plan, self_, &placement::Move::from);
  if (own == plan.end()) return kNone;
  return HandOver(*own, view->nodes.at(own->to).contact) ? kMade : kNone;
}

absl::Status ShardBalancer::Fate() const {
  const std::scoped_lock lock(mutex_);
  return fate_;
}

void ShardBalancer::NudgeOthers() {
  v1::PeerMessage nudge;
  nudge.set_nudge(true);
  node_.peers().Broadcast(nudge);
}

ClusterView ShardBalancer::view() const {
  const std::scoped_lock lock(mutex_);
  return view_;
}

PeerHealth ShardBalancer::peer_health() const {
  PeerHealth peer_health{self_, node_.peers().linked()};
  const auto now = std::chrono::steady_clock::now();
  const std::scoped_lock lock(mutex_);
  peer_health.cut_off_for = std::chrono::floor<Millis>(now - cut_off_since_.value_or(now));
  return peer_health;
}

placement::Situation ShardBalancer::SituationIn(const ClusterView& view) const {
  placement::Situation situation{peer_health().HostsIn(view), Tenants()};
  for (const auto& [id, row] : view.shards) {
    // A region that has been removed keeps its row.
    const auto tenant = situation.tenants.find(id);
    if (tenant == situation.tenants.end()) continue;
    tenant->second.host = row.owner;
    tenant->second.load += row.rate;
    tenant->second.pinned_to = row.pinned_to;
    tenant->second.since_move = row.since_move;
  }
  return situation;
}

NodeId ShardBalancer::RunnerOf(ShardId shard) const {
  return node_.shards().Find(shard) != nullptr ? self_ : node_.peers().NodeOf(shard);
}

std::map<ShardId, placement::ShardInfo> ShardBalancer::Tenants() const {
  const std::shared_ptr<const World> world = node_.world();
  const std::scoped_lock lock(mutex_);
  if (tenants_of_.lock() != world) {
    tenants_of_ = world;
    tenants_ = TenantsOf(*world);
  }
  return tenants_;
}

bool ShardBalancer::CatchUp() {
  const absl::Status status = node_.reloader().CatchUp();
  if (absl::IsFailedPrecondition(status) || absl::IsDataLoss(status)) {
    const std::scoped_lock lock(mutex_);
    fate_ = status;
  }
  return status.ok();
}

void ShardBalancer::Adopt(const ClusterView& view, Expiry expiry) {
  const bool cut_off = peer_health().IsCutOff(view);
  {
    const std::scoped_lock lock(mutex_);
    view_ = view;
    if (!cut_off) cut_off_since_.reset();
    if (cut_off && !cut_off_since_) cut_off_since_ = std::chrono::steady_clock::now();
  }
  std::vector<peer::Contact> others;
  for (const auto& [id, node] : view.nodes) {
    if (id != self_) others.push_back(node.contact);
  }
  mesh_.Follow(others);

  std::set<ShardId> own;
  for (const auto& [id, shard] : view.shards) {
    if (shard.owner == self_) own.insert(id);
  }
  node_.shards().Hold(own, expiry);
  // A shard that cannot be loaded shows in the node's readiness, and is tried again.
  node_.shards().Tend().IgnoreError();
}

// A shard's first interval on a node is left out, since loading it is no measure of running it.
void ShardBalancer::ReportRates() {
  const auto now = std::chrono::steady_clock::now();
  if (now - read_at_ < kLoadReportInterval) return;
  const std::chrono::duration<double> span = now - std::exchange(read_at_, now);
  std::map<ShardId, Reading> earlier = std::exchange(readings_, {});
  std::map<ShardId, double> rates;
  for (const auto& [lease, permit] : node_.shards().Loads()) {
    const Reading& reading = readings_[lease.shard] = {lease.epoch, permit->uses()};
    const Reading& before = earlier[lease.shard];
    if (before.epoch != reading.epoch) continue;
    rates[lease.shard] = static_cast<double>(reading.messages - before.messages) / span.count();
  }
  if (!rates.empty()) membership_store_.ReportRates(rates).IgnoreError();
}

// If the transfer fails the shard is still this node's, and the next round loads it again.
bool ShardBalancer::HandOver(const placement::Move& move, const peer::Contact& to) {
  Handover handover{move.shard, to, std::chrono::steady_clock::now()};
  handover.saved = node_.shards().Unload({move.shard}, kUnloadTimeout);
  if (!membership_store_.Transfer({move}).ok()) return false;
  NudgeOthers();
  handover_ = std::move(handover);
  return true;
}

void ShardBalancer::ConcludeHandover() {
  if (!handover_) return;
  const auto& [shard, to, start, saved] = *handover_;
  const auto pause = std::chrono::floor<Millis>(std::chrono::steady_clock::now() - start);
  const bool will_hear = node_.peers().linked().contains(to.id) && pause < kLoadTimeout;
  if (RunnerOf(shard) == NodeId::kNone && will_hear) return;
  meter_.Count(Counter::kShardMoves, 1);
  meter_.Observe(Timing::kShardMove, pause);
  const std::shared_ptr<const World> world = node_.world();
  const auto region =
      std::ranges::find(world->shards(), shard, [](const auto& entry) { return entry.second; });
  log::Write(saved ? log::Level::kInfo : log::Level::kWarning,
             saved ? "shard moved" : "shard moved without its last soft changes",
             {{"shard", region != world->shards().end() ? region->first : "(removed)"},
              {"to", to.name},
              {"pause_ms", pause.count()}});
  handover_.reset();
}

}  // namespace umwelt::cluster
