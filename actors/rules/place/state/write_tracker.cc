#include "actors/rules/place/state/write_tracker.h"

#include <algorithm>
#include <iterator>
#include <utility>

namespace umwelt {

void WriteTracker::MarkDirty(EntityId id, Durability durability) {
  changed_.push_back(id);
  if (durability != Durability::kInMemory) dirty_.insert(id);
  if (durability == Durability::kHard) hard_.insert(id);
}

void WriteTracker::Delete(EntityId id) {
  Forget(id);
  deleted_.push_back(id);
}

void WriteTracker::Export(v1::Row row) {
  Forget(EntityId{row.id()});
  exported_.push_back(std::move(row));
}

bool WriteTracker::Forget(EntityId id) {
  changed_.push_back(id);
  hard_.erase(id);
  return dirty_.erase(id) > 0;
}

v1::Row WriteTracker::RowOf(const Entity& entity) const {
  v1::Row row;
  row.set_id(Raw(entity.id));
  row.set_shard(Raw(fence_.shard));
  row.set_parent(Raw(entity.holder != nullptr ? entity.holder->id : place_));
  row.set_presence(v1::PRESENCE_LIVE);
  *row.mutable_state() = entity.state;
  row.mutable_state()->clear_carryover();
  ShiftPositions(*row.mutable_state(), origin_ * -1);
  return row;
}

v1::Row WriteTracker::OwnRow() const {
  v1::Row row;
  row.set_id(Raw(place_));
  row.set_shard(Raw(fence_.shard));
  row.set_presence(v1::PRESENCE_LIVE);
  *row.mutable_state()->mutable_place() = place_state_;
  return row;
}

void WriteTracker::CommitHard() {
  if (!has_hard()) return;
  std::set<EntityId> ids = std::exchange(hard_, {});
  for (const EntityId id : std::set(ids)) {
    for (const Entity* entity = contents_.Find(id); entity != nullptr; entity = entity->holder) {
      if (dirty_.contains(entity->id)) ids.insert(entity->id);
    }
  }
  if (dirty_.contains(place_)) ids.insert(place_);
  std::vector<v1::Row> puts = std::exchange(exported_, {});
  std::ranges::move(Take(ids), std::back_inserter(puts));
  Commit({.puts = std::move(puts),
          .deletes = std::exchange(deleted_, {}),
          .letters = std::exchange(letters_, {}),
          .handled = std::exchange(handled_, {})});
  wrote_hard_ = true;
  pending_.back().callbacks = std::exchange(callbacks_, {});
}

std::vector<v1::Row> WriteTracker::TakeUnsaved() { return Take(std::set(dirty_)); }

std::vector<v1::Row> WriteTracker::Take(const std::set<EntityId>& ids) {
  std::vector<v1::Row> rows;
  for (const EntityId id : ids) {
    dirty_.erase(id);
    rows.push_back(id == place_ ? OwnRow() : RowOf(*contents_.Find(id)));
  }
  return rows;
}

void WriteTracker::Commit(Write write, OnCommit callback) {
  write.fence = fence_;
  if (!write.lazy) pending_.push_back({std::move(callback)});
  effects_.Add(effect::Commit{std::move(write)});
}

void WriteTracker::AfterCommits(std::function<void()> callback) {
  if (has_hard()) {
    callbacks_.push_back(std::move(callback));
  } else if (pending_.empty()) {
    callback();
  } else {
    pending_.back().callbacks.push_back(std::move(callback));
  }
}

void WriteTracker::Committed(std::vector<v1::Row> claimed) {
  committed_.splice(committed_.end(), pending_, pending_.begin());
  const PendingWrite& done = committed_.back();
  if (done.callback) done.callback(std::move(claimed));
  for (const auto& callback : done.callbacks) callback();
}

void WriteTracker::EndTurn(SavedRows& saved_rows) {
  std::vector<EntityId> changed = std::exchange(changed_, {});
  std::ranges::sort(changed);
  changed.erase(std::ranges::unique(changed).begin(), changed.end());
  for (const EntityId id : changed) {
    if (id == place_) {
      saved_rows.Put(OwnRow());
    } else if (const Entity* entity = contents_.Find(id)) {
      saved_rows.Put(RowOf(*entity));
    } else {
      saved_rows.Erase(id);
    }
  }
  committed_.clear();
  wrote_hard_ = false;
  pending_before_ = pending_.size();
  callbacks_before_ = pending_.empty() ? 0 : pending_.back().callbacks.size();
}

std::list<WriteTracker::PendingWrite> WriteTracker::TakePending() {
  pending_.splice(pending_.begin(), committed_);
  pending_.resize(pending_before_);
  if (!pending_.empty()) pending_.back().callbacks.resize(callbacks_before_);
  return std::exchange(pending_, {});
}

}  // namespace umwelt
