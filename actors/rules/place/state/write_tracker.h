// Keeps a Place's rows in step with the store.
#pragma once

#include <functional>
#include <list>
#include <set>
#include <utility>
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
  // Not worth a write of its own. It survives a restart of the Place, but maybe not a crash.
  kInMemory,
};

class WriteTracker {
 public:
  using OnCommit = std::function<void(std::vector<v1::Row> claimed)>;

  // A write that is not yet committed, and the callbacks that wait for it.
  struct PendingWrite {
    OnCommit callback;
    std::vector<std::function<void()>> callbacks;
  };

  WriteTracker(FencingToken fence, EntityId place, Vec origin, const v1::PlaceState& place_state,
               const Containment& contents, Effects& effects)
      : fence_(fence),
        place_(place),
        origin_(origin),
        place_state_(place_state),
        contents_(contents),
        effects_(effects) {}

  // `id` is an entity's, or the Place's own.
  void MarkDirty(EntityId id, Durability durability);
  void Delete(EntityId id);
  // Hands a row to another Place, as a hard change in the current command's commit.
  void Export(v1::Row row);
  // These are hard changes too.
  void Post(v1::Letter letter) { letters_.push_back(std::move(letter)); }
  void NoteHandled(uint64_t letter) { handled_.push_back(letter); }
  // Stops tracking an entity that is leaving. Returns whether its row was dirty.
  bool Forget(EntityId id);

  bool has_hard() const {
    return !hard_.empty() || !deleted_.empty() || !exported_.empty() || !letters_.empty() ||
           !handled_.empty();
  }
  // Whether this turn has made a hard change, though it may be in a write already.
  bool turn_is_hard() const { return wrote_hard_ || has_hard(); }
  // The ids changed in this turn. Some may be repeated, or have left.
  const std::vector<EntityId>& changed() const { return changed_; }
  bool has_soft() const { return !dirty_.empty(); }

  v1::Row RowOf(const Entity& entity) const;

  // Commits the hard changes so far in one transaction, with any of their holders that are dirty.
  void CommitHard();
  // Returns the dirty rows, and marks them clean.
  std::vector<v1::Row> TakeUnsaved();

  // Adds the fencing token. `callback` is not called for a lazy write.
  void Commit(Write write, OnCommit callback = {});
  // Runs `callback` once every hard change so far is durable, which may be now.
  void AfterCommits(std::function<void()> callback);
  bool idle() const { return pending_.empty() && !has_hard(); }

  // The oldest pending write has been committed.
  void Committed(std::vector<v1::Row> claimed);

  // The turn has completed. Copies the rows that it changed to `saved_rows`.
  void EndTurn(SavedRows& saved_rows);
  // After a turn that threw: the writes that were pending before it, for the next WriteTracker.
  std::list<PendingWrite> TakePending();
  void Inherit(std::list<PendingWrite> pending) { pending_ = std::move(pending); }

 private:
  v1::Row OwnRow() const;
  std::vector<v1::Row> Take(const std::set<EntityId>& ids);

  const FencingToken fence_;
  const EntityId place_;
  // See OriginOf.
  const Vec origin_;
  const v1::PlaceState& place_state_;
  const Containment& contents_;
  Effects& effects_;

  std::set<EntityId> dirty_;
  std::set<EntityId> hard_;
  std::vector<EntityId> deleted_;
  std::vector<v1::Row> exported_;
  std::vector<v1::Letter> letters_;
  std::vector<uint64_t> handled_;
  bool wrote_hard_ = false;
  // These wait for the hard changes that are not yet in a write.
  std::vector<std::function<void()>> callbacks_;
  std::list<PendingWrite> pending_;

  // In this turn: the rows that have changed or left, and the writes reported as committed.
  std::vector<EntityId> changed_;
  std::list<PendingWrite> committed_;
  // Before this turn: how many writes were pending, and how many callbacks the last one had.
  size_t pending_before_ = 0;
  size_t callbacks_before_ = 0;
};

}  // namespace umwelt
