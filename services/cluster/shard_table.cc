#include "services/cluster/shard_table.h"

#include <algorithm>
#include <utility>

#include "services/metrics/log.h"

namespace umwelt {
namespace {

Millis ReloadWait(int failures_in_a_row) {
  Millis wait(0);
  for (int failure = ShardTable::kPromptReloads;
       failure < failures_in_a_row && wait < ShardTable::kLongestReloadWait; ++failure) {
    wait = 2 * std::max(wait, ShardTable::kReloadInterval);
  }
  return std::min(wait, ShardTable::kLongestReloadWait);
}

}  // namespace

ShardTable::ShardTable(const World& world, Stage& stage, Writer& writer, Meter& meter)
    : host_{world, writer, *this, meter,
            [this](Lease lease, const std::string& cause) { Discard(lease, cause); }},
      stage_(stage),
      writer_(writer) {
  for (const v1::Region& region : world.content().regions()) {
    entries_[world.shards().at(region.key())].region = region.key();
  }
}

ShardTable::~ShardTable() { Close(); }

absl::Status ShardTable::Tend() {
  absl::Status status;
  std::vector<ShardId> loaded;
  for (const auto& [id, entry] : entries_) {
    if (!IsDue(id)) continue;
    const absl::Status one = Load(id);
    if (one.ok()) loaded.push_back(id);
    status.Update(one);
  }
  // Only now, so that what their Places first say to each other is not dropped.
  for (const ShardId id : loaded) {
    if (const auto shard = Find(id)) shard->Start([] {});
  }
  if (!loaded.empty() || stage_.Now() >= next_sweep_) {
    next_sweep_ = stage_.Now() + kArrivalSweepInterval;
    for (const auto& [id, entry] : entries_) ClaimArrivals(id);
  }
  return status;
}

void ShardTable::KeepTending() {
  tender_ = std::jthread([this](const std::stop_token& stop) {
    while (true) {
      {
        std::unique_lock lock(mutex_);
        closing_.wait_for(lock, stop, kReloadInterval, [] { return false; });
      }
      if (stop.stop_requested()) return;
      // A shard that cannot be loaded shows in Health, and is tried again.
      if (writer_.Health().ok()) Tend().IgnoreError();
    }
  });
}

std::vector<std::shared_ptr<Shard>> ShardTable::Close() {
  tender_ = {};
  const std::scoped_lock lock(mutex_);
  std::vector<std::shared_ptr<Shard>> running;
  for (auto& [id, entry] : entries_) {
    if (entry.shard == nullptr) continue;
    running.push_back(std::exchange(entry.shard, nullptr));
    entry.problem = "the node is stopping";
  }
  return running;
}

void ShardTable::Discard(Lease lease, const std::string& cause) {
  std::shared_ptr<Shard> discarded;  // Ends outside the lock.
  const std::scoped_lock lock(mutex_);
  Entry& entry = entries_.at(lease.shard);
  if (entry.shard == nullptr || entry.epoch != lease.epoch) return;
  discarded = std::exchange(entry.shard, nullptr);
  entry.problem = cause;
  const Time now = stage_.Now();
  if (now - entry.loaded_at >= kLongestReloadWait) entry.failures_in_a_row = 0;
  entry.reload_at = now + ReloadWait(++entry.failures_in_a_row);
  host_.meter.Count(Counter::kShardFailures, 1);
  log::Error("shard discarded", {{"shard", entry.region}, {"cause", cause}});
}

void ShardTable::Send(std::shared_ptr<const v1::PlaceMessage> message) {
  if (EntityId{message->to()} == EntityId::kNone) return SendToEntity(std::move(message));
  if (EntityId{message->to()} == kEveryPlace) {
    for (const auto& shard : Running()) shard->Deliver(message);
    return;
  }
  const v1::Place* place = host_.world.FindPlace(EntityId{message->to()});
  if (const auto shard = place != nullptr ? Find(host_.world.ShardOf(*place)) : nullptr) {
    shard->Deliver(std::move(message));
  } else {
    host_.meter.Count(Counter::kDroppedPlaceMessages, 1);
  }
}

// Asks the store where a part of a relay is. If it is nowhere, the sender is told to stop sending.
void ShardTable::SendToEntity(std::shared_ptr<const v1::PlaceMessage> message) {
  writer_.Post([this, message = std::move(message)](Store& store) {
    const auto rows = store.Locate(EntityId{message->to_entity()});
    auto next = std::make_shared<v1::PlaceMessage>();
    if (rows.ok() && rows->back().presence() != v1::PRESENCE_PARKED) {
      *next = *message;
      next->set_to(rows->back().parent());
    } else {
      next->set_to(message->from());
      next->set_to_entity(message->from_entity());
      next->set_from_entity(message->to_entity());
      next->mutable_part_news()->set_away(true);
      // It is stale if the sender has moved on, and must not follow.
      next->set_misses(UINT32_MAX);
    }
    if (next->to() != 0) Send(std::move(next));
  });
}

std::vector<std::shared_ptr<Shard>> ShardTable::Running() const {
  const std::scoped_lock lock(mutex_);
  std::vector<std::shared_ptr<Shard>> running;
  for (const auto& [id, entry] : entries_) {
    if (entry.shard != nullptr) running.push_back(entry.shard);
  }
  return running;
}

std::shared_ptr<Shard> ShardTable::Find(ShardId id) const {
  const std::scoped_lock lock(mutex_);
  const auto found = entries_.find(id);
  return found == entries_.end() ? nullptr : found->second.shard;
}

void ShardTable::WhenRunning(ShardId id, std::weak_ptr<void> user,
                             std::function<void(Shard&)> use) {
  std::unique_lock lock(mutex_);
  Entry& entry = entries_.at(id);
  const std::shared_ptr<Shard> shard = entry.shard;
  if (shard == nullptr) {
    // Clients keep coming back for as long as the shard is down.
    std::erase_if(entry.waiting, [](const Waiter& waiter) { return waiter.user.expired(); });
    entry.waiting.push_back({std::move(user), std::move(use)});
    return;
  }
  lock.unlock();
  use(*shard);
}

uint32_t ShardTable::EpochOf(ShardId id) const {
  const std::scoped_lock lock(mutex_);
  const Entry& entry = entries_.at(id);
  return entry.shard != nullptr ? entry.epoch : 0;
}

absl::Status ShardTable::Health() const {
  const std::scoped_lock lock(mutex_);
  for (const auto& [id, entry] : entries_) {
    if (entry.shard != nullptr) continue;
    return absl::UnavailableError(
        fmt::format("shard \"{}\" is not running: {}", entry.region, entry.problem));
  }
  return absl::OkStatus();
}

bool ShardTable::IsDue(ShardId id) const {
  const std::scoped_lock lock(mutex_);
  const Entry& entry = entries_.at(id);
  return entry.shard == nullptr && stage_.Now() >= entry.reload_at;
}

absl::Status ShardTable::Load(ShardId id) {
  Entry& entry = entries_.at(id);
  auto loaded = writer_.Call([id](Store& store) { return store.LoadShard(id); });
  if (!loaded.ok()) {
    const std::scoped_lock lock(mutex_);
    entry.problem = std::string(loaded.status().message());
    return loaded.status();
  }
  log::Debug(
      "shard loaded",
      {{"shard", entry.region}, {"epoch", loaded->lease.epoch}, {"rows", loaded->rows.size()}});
  const auto shard = stage_.Open(host_, loaded->lease, std::move(loaded->rows));
  if (shard->strays() > 0) {
    log::Error("rows are in no Place; run umwelt audit",
               {{"shard", entry.region}, {"rows", shard->strays()}});
  }
  std::unique_lock lock(mutex_);
  entry.shard = shard;
  entry.epoch = loaded->lease.epoch;
  entry.loaded_at = stage_.Now();
  const auto waiting = std::exchange(entry.waiting, {});
  lock.unlock();
  for (const Waiter& waiter : waiting) {
    if (const auto user = waiter.user.lock()) waiter.use(*shard);
  }
  return absl::OkStatus();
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

}  // namespace umwelt
