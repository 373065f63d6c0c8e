// How the ShardTable goes from one revision of the world to the next.
#include <utility>

#include "actors/rules/rulebook.h"
#include "services/cluster/shards/shard_table.h"
#include "services/logging/log.h"

namespace umwelt {

absl::Status WorldIsReloading() {
  return absl::UnavailableError("the world is being reloaded; try again");
}

bool ShardTable::Rest(Millis timeout, Millis term) {
  const std::scoped_lock turn(turn_);
  std::set<ShardId> all;
  {
    const std::scoped_lock lock(mutex_);
    reloading_ = true;
    for (const auto& [id, entry] : entries_) all.insert(id);
  }
  // Paused actors can save nothing.
  const bool saved = UnloadNow(all, lapsed() ? Millis(0) : timeout);
  held_until_ = {};
  resting_until_ = std::chrono::steady_clock::now() + term;
  return saved;
}

void ShardTable::EndRest() {
  const std::scoped_lock turn(turn_);
  resting_until_ = {};
}

bool ShardTable::reloading() const {
  const std::scoped_lock lock(mutex_);
  return reloading_;
}

absl::Status ShardTable::Adopt(const std::function<absl::StatusOr<Revision>(Store&)>& fetch) {
  const std::scoped_lock turn(turn_);
  return writer_.Call([&](Store& store) {
    absl::StatusOr<Revision> revision = fetch(store);
    if (!revision.ok() || revision->number == revision_) return revision.status();
    Install(*std::move(revision));
    log::Info("revision adopted", {{"revision", revision_}});
    resting_until_ = {};
    return absl::OkStatus();
  });
}

void ShardTable::Install(Revision revision) {
  auto world = std::make_shared<const World>(std::move(revision.world), std::move(revision.shards),
                                             LoadRulebook);
  std::map<ShardId, Entry> entries;
  for (const auto& [region, id] : world->shards()) entries[id].region = region;
  Close();
  held_until_ = {};

  std::unique_lock lock(mutex_);
  meter_.Adjust(Gauge::kWorldRevision, int64_t{revision.number} - revision_);
  reloading_ = world_ != nullptr;
  revision_ = revision.number;
  world_.swap(world);
  entries_.swap(entries);
  peers_.AnnounceRevision(revision_);
  lock.unlock();
  // What they wait for may be in another shard now.
  for (const auto& [id, entry] : entries) Wake(id);
}

}  // namespace umwelt
