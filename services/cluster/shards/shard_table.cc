#include "services/cluster/shards/shard_table.h"

#include <algorithm>

#include <fmt/format.h>

#include "services/cluster/peers/admin_calls.h"
#include "services/logging/log.h"

namespace umwelt {
namespace {

Millis RetryDelay(int failures_in_a_row) {
  const int doublings = std::min(failures_in_a_row - ShardTable::kPromptRetries, 16);
  if (doublings <= 0) return Millis(0);
  return std::min(ShardTable::kRetryInterval * (1 << doublings), ShardTable::kMaxRetryDelay);
}

}  // namespace

void ShardTable::Reset(std::shared_ptr<const World> world) {
  Close(All());
  assigned_until_ = Instant();
  const std::scoped_lock lock(mutex_);
  world_.swap(world);
  entries_.clear();
  for (const auto& [region, id] : world_->shards()) entries_[id].region = region;
}

void ShardTable::Assign(const std::set<ShardId>& shards, Instant deadline) {
  assigned_until_ = deadline;
  for (const auto& [id, instance] : Instances()) {
    if (!shards.contains(id)) Discard(instance.fence, "another node has taken it over");
  }
  const std::scoped_lock lock(mutex_);
  for (auto& [id, entry] : entries_) {
    if (std::exchange(entry.assigned, shards.contains(id)) == shards.contains(id)) continue;
    entry.problem.clear();
    entry.retry_at = {};
    entry.failures_in_a_row = 0;
  }
}

void ShardTable::Add(const ShardInstance& instance) {
  const std::scoped_lock lock(mutex_);
  Entry& entry = entries_.at(instance.fence.shard);
  entry.shard = instance.shard.lock();
  entry.instance = instance;
  entry.problem.clear();
  entry.loaded_at = clock_.Now();
  meter_.Adjust(Gauge::kShards, 1);
  peers_.Announce(instance.fence, true);
}

void ShardTable::NoteLoadError(ShardId id, const absl::Status& error) {
  const std::scoped_lock lock(mutex_);
  entries_.at(id).problem = std::string(error.message());
}

std::vector<ShardInstance> ShardTable::Unassign(const std::set<ShardId>& shards) {
  std::vector<ShardInstance> instances;
  const std::scoped_lock lock(mutex_);
  for (auto& [id, entry] : entries_) {
    if (!shards.contains(id)) continue;
    entry.assigned = false;
    if (entry.shard == nullptr) continue;
    peers_.Announce(entry.instance.fence, false);
    instances.push_back(entry.instance);
  }
  return instances;
}

void ShardTable::Close(const std::set<ShardId>& shards) {
  std::vector<std::shared_ptr<Shard>> closed;
  const std::scoped_lock lock(mutex_);
  for (auto& [id, entry] : entries_) {
    if (!shards.contains(id)) continue;
    closed.push_back(Drop(entry));
    entry.assigned = false;
  }
}

void ShardTable::Discard(FencingToken fence, const std::string& cause) {
  std::shared_ptr<Shard> discarded;
  const std::scoped_lock lock(mutex_);
  if (EntryOf(fence.shard).shard == nullptr) return;
  Entry& entry = entries_.at(fence.shard);
  if (entry.instance.fence.epoch != fence.epoch) return;
  discarded = Drop(entry);
  entry.problem = cause;
  const Time now = clock_.Now();
  if (now - entry.loaded_at >= kMaxRetryDelay) entry.failures_in_a_row = 0;
  entry.retry_at = now + RetryDelay(++entry.failures_in_a_row);
  meter_.Count(Counter::kShardFailures, 1);
  log::Error("shard discarded", {{"shard", entry.region}, {"cause", cause}});
}

std::shared_ptr<const World> ShardTable::world() const {
  const std::scoped_lock lock(mutex_);
  return world_;
}

std::set<ShardId> ShardTable::All() const {
  const std::scoped_lock lock(mutex_);
  std::set<ShardId> all;
  for (const auto& [id, entry] : entries_) all.insert(id);
  return all;
}

std::string ShardTable::RegionOf(ShardId id) const {
  const std::scoped_lock lock(mutex_);
  return EntryOf(id).region;
}

bool ShardTable::NeedsLoading(ShardId id) const {
  const std::scoped_lock lock(mutex_);
  const Entry& entry = EntryOf(id);
  return entry.assigned && entry.shard == nullptr && clock_.Now() >= entry.retry_at;
}

std::map<ShardId, ShardInstance> ShardTable::Instances() const {
  const std::scoped_lock lock(mutex_);
  std::map<ShardId, ShardInstance> instances;
  for (const auto& [id, entry] : entries_) {
    if (entry.shard != nullptr) instances[id] = entry.instance;
  }
  return instances;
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
  const Entry& entry = EntryOf(id);
  return entry.running() ? entry.shard : nullptr;
}

uint32_t ShardTable::EpochOf(ShardId id) const {
  const std::scoped_lock lock(mutex_);
  const Entry& entry = EntryOf(id);
  return entry.running() ? entry.instance.fence.epoch : 0;
}

std::pair<ShardId, std::shared_ptr<Shard>> ShardTable::FindByPlace(EntityId place) const {
  const std::scoped_lock lock(mutex_);
  const ShardId id = world_->ShardOf(place);
  if (id == ShardId::kNone) return {};
  const Entry& entry = entries_.at(id);
  return {id, entry.running() ? entry.shard : nullptr};
}

absl::StatusOr<std::shared_ptr<Shard>> ShardTable::Require(ShardId id) const {
  const std::scoped_lock lock(mutex_);
  const Entry& entry = EntryOf(id);
  if (!entry.running()) return ShardIsAbsent(id, entry.WhyAbsent());
  return entry.shard;
}

absl::Status ShardTable::Health() const {
  const std::scoped_lock lock(mutex_);
  for (const auto& [id, entry] : entries_) {
    if (entry.assigned && !entry.problem.empty()) return absl::UnavailableError(entry.WhyAbsent());
  }
  return absl::OkStatus();
}

std::string ShardTable::Entry::WhyAbsent() const {
  if (!assigned) return fmt::format("shard \"{}\" runs on no node that this one can reach", region);
  return fmt::format("shard \"{}\" is not running: {}", region,
                     problem.empty() ? "it has yet to be loaded" : problem);
}

// The id may be of another revision.
const ShardTable::Entry& ShardTable::EntryOf(ShardId id) const {
  static const Entry kRemoved{.region = "(removed)"};
  const auto found = entries_.find(id);
  return found != entries_.end() ? found->second : kRemoved;
}

std::shared_ptr<Shard> ShardTable::Drop(Entry& entry) {
  if (entry.shard == nullptr) return nullptr;
  if (entry.assigned) peers_.Announce(entry.instance.fence, false);
  entry.instance.gate->Close();
  meter_.Adjust(Gauge::kShards, -1);
  return std::exchange(entry.shard, nullptr);
}

}  // namespace umwelt
