#include "actors/rules/place/state/write_tracker.h"

#include <algorithm>
#include <iterator>
#include <utility>

namespace umwelt {

Ledger::Ledger(Lease lease, EntityId place, const v1::PlaceState& place_state,
               const Containment& contents, Effects& effects)
    : lease_(lease),
      place_(place),
      place_state_(place_state),
      contents_(contents),
      effects_(effects) {}

void Ledger::Touch(EntityId id, Durability durability) {
  Note(id);
  unsaved_.insert(id);
  if (durability == Durability::kHard) hard_.insert(id);
}

void Ledger::Delete(EntityId id) {
  Forget(id);
  deleted_.push_back(id);
}

void Ledger::Export(v1::Row row) {
  Forget(EntityId{row.id()});
  exported_.push_back(std::move(row));
}

bool Ledger::Forget(EntityId id) {
  Note(id);
  hard_.erase(id);
  return unsaved_.erase(id) > 0;
}

v1::Row Ledger::RowOf(const Entity& entity) const {
  v1::Row row;
  row.set_id(Raw(entity.id));
  row.set_shard(Raw(lease_.shard));
  row.set_parent(Raw(entity.holder != nullptr ? entity.holder->id : place_));
  row.set_presence(v1::PRESENCE_LIVE);
  *row.mutable_state() = entity.state;
  return row;
}

v1::Row Ledger::OwnRow() const {
  v1::Row row;
  row.set_id(Raw(place_));
  row.set_shard(Raw(lease_.shard));
  row.set_presence(v1::PRESENCE_LIVE);
  *row.mutable_state()->mutable_place() = place_state_;
  return row;
}

void Ledger::CommitHard() {
  if (!has_hard()) return;
  std::set<EntityId> ids = std::exchange(hard_, {});
  for (const EntityId id : std::set(ids)) {
    for (const Entity* entity = contents_.Find(id); entity != nullptr; entity = entity->holder) {
      if (unsaved_.contains(entity->id)) ids.insert(entity->id);
    }
  }
  if (unsaved_.contains(place_)) ids.insert(place_);
  std::vector<v1::Row> puts = std::exchange(exported_, {});
  std::ranges::move(Take(ids), std::back_inserter(puts));
  Commit({.puts = std::move(puts), .deletes = std::exchange(deleted_, {})});
  awaited_.back().followers = std::exchange(followers_, {});
}

std::vector<v1::Row> Ledger::TakeUnsaved() { return Take(std::set(unsaved_)); }

std::vector<v1::Row> Ledger::Take(const std::set<EntityId>& ids) {
  std::vector<v1::Row> rows;
  for (const EntityId id : ids) {
    unsaved_.erase(id);
    rows.push_back(id == place_ ? OwnRow() : RowOf(*contents_.Find(id)));
  }
  return rows;
}

void Ledger::Commit(Write write, Then then) {
  write.lease = lease_;
  if (!write.lazy) awaited_.push_back({std::move(then)});
  effects_.Add(effect::Commit{std::move(write)});
}

void Ledger::AfterCommits(std::function<void()> then) {
  if (has_hard()) {
    followers_.push_back(std::move(then));
  } else if (awaited_.empty()) {
    then();
  } else {
    awaited_.back().followers.push_back(std::move(then));
  }
}

void Ledger::Committed(std::vector<v1::Row> claimed) {
  committed_.splice(committed_.end(), awaited_, awaited_.begin());
  const Awaited& done = committed_.back();
  if (done.then) done.then(std::move(claimed));
  for (const auto& follower : done.followers) follower();
}

void Ledger::EndTurn(Snapshot& snapshot) {
  std::vector<EntityId> changed = std::exchange(changed_, {});
  std::ranges::sort(changed);
  changed.erase(std::ranges::unique(changed).begin(), changed.end());
  for (const EntityId id : changed) {
    if (id == place_) {
      snapshot.Put(OwnRow());
    } else if (const Entity* entity = contents_.Find(id)) {
      snapshot.Put(RowOf(*entity));
    } else {
      snapshot.Erase(id);
    }
  }
  committed_.clear();
  awaited_before_ = awaited_.size();
  followers_before_ = awaited_.empty() ? 0 : awaited_.back().followers.size();
}

std::list<Ledger::Awaited> Ledger::TakeAwaited() {
  awaited_.splice(awaited_.begin(), committed_);
  awaited_.resize(awaited_before_);
  if (!awaited_.empty()) awaited_.back().followers.resize(followers_before_);
  return std::exchange(awaited_, {});
}

}  // namespace umwelt
