// The life of a shard on this node. Its traffic is in shard_routes.cc, and the change from one
// revision to the next in shard_revisions.cc.
#include "services/cluster/shards/shard_table.h"

#include <algorithm>
#include <future>
#include <utility>

#include "services/cluster/peers/admin_calls.h"
#include "services/logging/log.h"

namespace umwelt {
namespace {

constexpr Millis kStepPollInterval(50);

Millis ReloadWait(int failures_in_a_row) {
  Millis wait(0);
  for (int failure = ShardTable::kPromptReloads;
       failure < failures_in_a_row && wait < ShardTable::kLongestReloadWait; ++failure) {
    wait = 2 * std::max(wait, ShardTable::kReloadInterval);
  }
  return std::min(wait, ShardTable::kLongestReloadWait);
}

absl::Status Lapsed() {
  return absl::UnavailableError("the node is paused, because it cannot renew its lease");
}

void LogFault(const Fault& fault) {
  log::Error("rule fault", {{"place", fault.place},
                            {"entity", Raw(fault.entity)},
                            {"consequence", std::string(fault.consequence)},
                            {"cause", fault.cause}});
}

struct Leaver {
  std::shared_ptr<Shard> shard;
  std::shared_ptr<Permit> permit;
};

// Returns whether every shard took the step in time. One that is discarded is not waited for.
bool StepTogether(ActorRuntime& runtime, const std::vector<Leaver>& leavers,
                  void (Shard::*step)(std::function<void()>), Millis timeout) {
  std::vector<std::future<void>> steps;
  for (const Leaver& leaver : leavers) {
    const auto done = std::make_shared<std::promise<void>>();
    steps.push_back(done->get_future());
    ((*leaver.shard).*step)([done] { done->set_value(); });
  }
  for (size_t i = 0; i < steps.size(); ++i) {
    while (!leavers[i].permit->revoked() && !runtime.Await(steps[i], kStepPollInterval)) {
      timeout -= kStepPollInterval;
      if (timeout <= Millis(0)) return false;
    }
  }
  return true;
}

}  // namespace

ShardTable::ShardTable(Revision revision, ActorRuntime& runtime, Writer& writer,
                       PeerDirectory& peers, Meter& meter)
    : runtime_(runtime), writer_(writer), peers_(peers), meter_(meter), dialog_(meter) {
  Install(std::move(revision));
}

ShardTable::~ShardTable() {
  Close();
  meter_.Adjust(Gauge::kWorldRevision, -int64_t{revision_});
}

std::shared_ptr<const World> ShardTable::world() const {
  const std::scoped_lock lock(mutex_);
  return world_;
}

uint32_t ShardTable::revision() const {
  const std::scoped_lock lock(mutex_);
  return revision_;
}

void ShardTable::Hold(const std::set<ShardId>& shards, Expiry expiry) {
  const std::scoped_lock turn(turn_);
  held_until_ = expiry;
  for (const Load& load : Loads()) {
    if (!shards.contains(load.fence.shard)) Discard(load.fence, "another node has taken it over");
  }
  const std::scoped_lock lock(mutex_);
  for (auto& [id, entry] : entries_) {
    const bool held = shards.contains(id);
    if (held == entry.held) continue;
    entry.held = held;
    entry.problem.clear();
    entry.reload_at = {};
    entry.failures_in_a_row = 0;
  }
}

absl::Status ShardTable::Tend() {
  const std::scoped_lock turn(turn_);
  if (!HasPassed(resting_until_)) return absl::OkStatus();
  absl::Status status;
  std::set<ShardId> opened;
  for (const auto& [id, entry] : entries_) {
    if (!IsDue(id) || HasPassed(held_until_)) continue;
    const absl::Status one = Open(id);
    if (one.ok()) opened.insert(id);
    status.Update(one);
  }
  // Only now, so that what their Places first say to each other is not dropped.
  for (const ShardId id : opened) {
    if (const auto shard = Find(id)) shard->Start([] {});
  }
  if (!HasPassed(held_until_)) {
    const std::scoped_lock lock(mutex_);
    reloading_ = false;
  }
  const bool sweep = runtime_.Now() >= next_sweep_;
  if (sweep) next_sweep_ = runtime_.Now() + kArrivalSweepInterval;
  for (const auto& [id, entry] : entries_) {
    if ((sweep || opened.contains(id)) && Find(id) != nullptr) ClaimArrivals(id);
  }
  return status;
}

bool ShardTable::Unload(const std::set<ShardId>& shards, Millis timeout) {
  const std::scoped_lock turn(turn_);
  return UnloadNow(shards, timeout);
}

bool ShardTable::UnloadNow(const std::set<ShardId>& shards, Millis timeout) {
  std::vector<Leaver> leavers;
  {
    const std::scoped_lock lock(mutex_);
    for (auto& [id, entry] : entries_) {
      if (!shards.contains(id)) continue;
      entry.held = false;
      if (entry.shard == nullptr) continue;
      peers_.Announce(entry.load.fence, false);
      leavers.push_back({entry.shard, entry.load.permit});
    }
  }
  const bool saved =
      StepTogether(runtime_, leavers, &Shard::Pause, timeout) &&
      StepTogether(runtime_, leavers, &Shard::Stop, timeout) &&
      std::ranges::none_of(leavers, [](const Leaver& each) { return each.permit->revoked(); });
  const std::scoped_lock lock(mutex_);
  for (auto& [id, entry] : entries_) {
    if (shards.contains(id)) Drop(entry);
  }
  return saved;
}

void ShardTable::Discard(FencingToken fence, const std::string& cause) {
  std::shared_ptr<Shard> discarded;
  const std::scoped_lock lock(mutex_);
  if (!entries_.contains(fence.shard)) return;
  Entry& entry = entries_.at(fence.shard);
  if (entry.shard == nullptr || entry.load.fence.epoch != fence.epoch) return;
  discarded = Drop(entry);
  entry.problem = cause;
  const Time now = runtime_.Now();
  if (now - entry.loaded_at >= kLongestReloadWait) entry.failures_in_a_row = 0;
  entry.reload_at = now + ReloadWait(++entry.failures_in_a_row);
  meter_.Count(Counter::kShardFailures, 1);
  log::Error("shard discarded", {{"shard", entry.region}, {"cause", cause}});
}

void ShardTable::Close() {
  std::vector<std::shared_ptr<Shard>> ended;
  const std::scoped_lock lock(mutex_);
  for (auto& [id, entry] : entries_) {
    ended.push_back(Drop(entry));
    entry.held = false;
  }
}

std::vector<ShardTable::Load> ShardTable::Loads() const {
  const std::scoped_lock lock(mutex_);
  std::vector<Load> loads;
  for (const auto& [id, entry] : entries_) {
    if (entry.shard != nullptr) loads.push_back(entry.load);
  }
  return loads;
}

void ShardTable::Renew(Expiry expiry) {
  const std::scoped_lock lock(mutex_);
  // What came in the meantime was dropped. This has the senders tell again what lasts.
  if (HasPassed(std::exchange(expiry_, expiry))) peers_.AnnounceAll();
}

Expiry ShardTable::expiry() const {
  const std::scoped_lock lock(mutex_);
  return expiry_;
}

std::vector<std::shared_ptr<Shard>> ShardTable::Running() const {
  const std::scoped_lock lock(mutex_);
  std::vector<std::shared_ptr<Shard>> running;
  for (const auto& [id, entry] : entries_) {
    if (entry.running()) running.push_back(entry.shard);
  }
  return running;
}

std::shared_ptr<Shard> ShardTable::Find(ShardId id) const {
  const std::scoped_lock lock(mutex_);
  const auto found = entries_.find(id);
  return found != entries_.end() && found->second.running() ? found->second.shard : nullptr;
}

std::pair<ShardId, std::shared_ptr<Shard>> ShardTable::FindByPlace(EntityId place) const {
  const std::scoped_lock lock(mutex_);
  const v1::Place* found = world_->FindPlace(place);
  if (found == nullptr) return {};
  const ShardId id = world_->ShardOf(*found);
  const Entry& entry = entries_.at(id);
  return {id, entry.running() ? entry.shard : nullptr};
}

absl::StatusOr<std::shared_ptr<Shard>> ShardTable::Require(ShardId id, const World& world) const {
  const std::scoped_lock lock(mutex_);
  if (reloading_ || &world != world_.get()) return WorldIsReloading();
  const Entry& entry = entries_.at(id);
  if (!entry.running()) return ShardIsAbsent(id, WhyAbsent(entry));
  if (HasPassed(expiry_)) return Lapsed();
  return entry.shard;
}

uint32_t ShardTable::EpochOf(ShardId id) const {
  const std::scoped_lock lock(mutex_);
  const auto found = entries_.find(id);
  return found != entries_.end() && found->second.running() ? found->second.load.fence.epoch : 0;
}

absl::Status ShardTable::Health() const {
  const std::scoped_lock lock(mutex_);
  if (HasPassed(expiry_)) return Lapsed();
  for (const auto& [id, entry] : entries_) {
    if (entry.held && !entry.problem.empty()) return absl::UnavailableError(WhyAbsent(entry));
  }
  return absl::OkStatus();
}

bool ShardTable::IsDue(ShardId id) const {
  const std::scoped_lock lock(mutex_);
  const Entry& entry = entries_.at(id);
  return entry.held && entry.shard == nullptr && runtime_.Now() >= entry.reload_at;
}

absl::Status ShardTable::Open(ShardId id) {
  Entry& entry = entries_.at(id);
  auto loaded = writer_.Call([id](Store& store) { return store.LoadShard(id); });
  if (!loaded.ok()) {
    const std::scoped_lock lock(mutex_);
    entry.problem = std::string(loaded.status().message());
    return loaded.status();
  }
  const Load load{loaded->fence, std::make_shared<Permit>(held_until_)};
  log::Debug("shard loaded",
             {{"shard", entry.region}, {"epoch", load.fence.epoch}, {"rows", loaded->rows.size()}});
  // The host keeps its World, since actors may outlive the table's interest in that revision.
  const ShardHost host{
      *world_,
      writer_,
      *this,
      meter_,
      [this](FencingToken fence, const std::string& cause) { Discard(fence, cause); },
      [permit = load.permit, world = world_](bool counted) { return permit->Await(counted); },
      [this](const v1::DialogTrace& trace) { dialog_.Add(trace); },
      LogFault};
  const auto shard = runtime_.Open(host, load.fence, std::move(loaded->rows));
  if (shard->orphan_rows() > 0) {
    log::Error("rows are in no Place; run umwelt audit",
               {{"shard", entry.region}, {"rows", shard->orphan_rows()}});
  }
  {
    const std::scoped_lock lock(mutex_);
    entry.shard = shard;
    entry.load = load;
    entry.problem.clear();
    entry.loaded_at = runtime_.Now();
    meter_.Adjust(Gauge::kShards, 1);
    peers_.Announce(load.fence, true);
  }
  peers_.Supersede(load.fence);
  Wake(id);
  return absl::OkStatus();
}

std::shared_ptr<Shard> ShardTable::Drop(Entry& entry) {
  if (entry.shard == nullptr) return nullptr;
  if (entry.held) peers_.Announce(entry.load.fence, false);
  entry.load.permit->Revoke();
  meter_.Adjust(Gauge::kShards, -1);
  return std::exchange(entry.shard, nullptr);
}

void ShardTable::ClaimArrivals(ShardId id) {
  const auto arrivals = writer_.Call([id](Store& store) { return store.Arrivals(id); });
  if (!arrivals.ok()) return;
  for (const Claim& arrival : *arrivals) {
    auto notice = std::make_shared<v1::PlaceMessage>();
    notice->set_to(Raw(arrival.place));
    notice->mutable_arrival()->set_entity(Raw(arrival.entity));
    Send(std::move(notice));
  }
}

std::string ShardTable::WhyAbsent(const Entry& entry) {
  if (!entry.held) {
    return fmt::format("shard \"{}\" runs on no node that this one can reach", entry.region);
  }
  return fmt::format("shard \"{}\" is not running: {}", entry.region,
                     entry.problem.empty() ? "it has yet to be loaded" : entry.problem);
}

}  // namespace umwelt
