// Keeps a Place's rows in step with the store.
#pragma once

#include <functional>
#include <list>
#include <set>
#include <vector>

#include "actors/rules/place/state/containment.h"
#include "actors/rules/place/state/effects.h"
#include "actors/rules/place/state/saved_rows.h"

namespace umwelt {

enum class Durability {
  // Committed before the command that made it is answered.
  kHard,
  // Written at the next checkpoint, or sooner along with a hard change.
  kSoft,
};

class WriteTracker {
 public:
  using Then = std::function<void(std::vector<v1::Row> claimed)>;

  // A write that has yet to be committed, and what waits for it.
  struct PendingWrite {
    Then then;
    std::vector<std::function<void()>> callbacks;
  };

  WriteTracker(FencingToken fence, EntityId place, const v1::PlaceState& place_state,
               const Containment& contents, Effects& effects);

  // `id` is an entity's, or the Place's own.
  void MarkDirty(EntityId id, Durability durability);
  // For a change that is not worth a write, but that a restart of the Place should keep.
  void NoteChange(EntityId id) { changed_.push_back(id); }
  void Delete(EntityId id);
  // A hard change that hands a row to another Place, along with the rest of its command.
  void Export(v1::Row row);
  // The entity is leaving. Returns whether its stored row was behind.
  bool Forget(EntityId id);

  bool has_hard() const { return !hard_.empty() || !deleted_.empty() || !exported_.empty(); }
  // In this turn. Some may be there twice, or have gone.
  const std::vector<EntityId>& changed() const { return changed_; }
  bool has_soft() const { return !unsaved_.empty(); }

  v1::Row RowOf(const Entity& entity) const;

  // Commits the hard changes so far in one transaction, with any holder of theirs that is behind.
  void CommitHard();
  // The rows that are behind, which then no longer count as such.
  std::vector<v1::Row> TakeUnsaved();

  // Fills in the lease. `then` is for a write that is not lazy.
  void Commit(Write write, Then then = {});
  // Runs `then` once every hard change so far is durable, which may be now.
  void AfterCommits(std::function<void()> then);
  bool idle() const { return pending_.empty() && !has_hard(); }

  // The oldest awaited write is durable.
  void Committed(std::vector<v1::Row> claimed);

  // The turn is whole. Puts the rows that it has changed in the snapshot.
  void EndTurn(SavedRows& saved_rows);
  // After a turn that threw: the writes that were awaited before it, for the next WriteTracker.
  std::list<PendingWrite> TakePending();
  void Inherit(std::list<PendingWrite> awaited) { pending_ = std::move(awaited); }

 private:
  v1::Row OwnRow() const;
  std::vector<v1::Row> Take(const std::set<EntityId>& ids);

  const FencingToken fence_;
  const EntityId place_;
  const v1::PlaceState& place_state_;
  const Containment& contents_;
  Effects& effects_;

  std::set<EntityId> unsaved_;
  std::set<EntityId> hard_;
  std::vector<EntityId> deleted_;
  std::vector<v1::Row> exported_;
  // They wait for the hard changes that have yet to be committed.
  std::vector<std::function<void()>> callbacks_;
  std::list<PendingWrite> pending_;

  // Of this turn: the rows that have changed or gone, and the writes that it heard were committed.
  std::vector<EntityId> changed_;
  std::list<PendingWrite> committed_;
  // How many writes were awaited before it, and how many followers the last of them had.
  size_t pending_before_ = 0;
  size_t callbacks_before_ = 0;
};

}  // namespace umwelt
