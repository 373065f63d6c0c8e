// The state of one Place, which its rules work on.
#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <list>
#include <memory>
#include <optional>
#include <ranges>
#include <span>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include "actors/rules/core/random.h"
#include "actors/rules/core/world.h"
#include "actors/rules/place/context/shard_lease.h"
#include "actors/rules/place/state/chronicle_draft.h"
#include "actors/rules/place/state/containment.h"
#include "actors/rules/place/state/effects.h"
#include "actors/rules/place/state/place_ground.h"
#include "actors/rules/place/state/script_queue.h"
#include "actors/rules/place/state/search_budget.h"
#include "actors/rules/place/state/timers.h"
#include "actors/rules/place/state/write_tracker.h"
#include "actors/rules/place/stimuli/stimuli_dispatcher.h"

namespace umwelt {

// How a PlaceContext calls the rules that are built on it. `Place` implements this.
class PlaceHooks {
 public:
  virtual ~PlaceHooks() = default;

  // The time at which the entity next burns out, rots or loses an influence may have changed.
  virtual void OnExpiryChanged(const Entity& entity) = 0;
  // The entity is being loaded in the middle of a walk.
  virtual void OnWalkResumed(const Entity& entity) = 0;
  virtual void OnEntered(Entity& entity) = 0;
  virtual void OnParking(Entity& character) = 0;
  // Whether a script here, or anything beyond a border, may want actions with this verb.
  virtual bool ListensFor(std::string_view verb) const = 0;
  // A null `origin` is all around.
  virtual void OnAction(const v1::Stimulus& stimulus, Entity* origin) = 0;
};

// Tracks the Place's placements that respawn.
struct Respawns {
  // By entity: the placement that it fills, and that placement's index in the Place's own state.
  std::unordered_map<EntityId, std::pair<const v1::Placement*, int>> filled;
  // By id: the index in the Place's own state of each placement that has ever been made.
  std::unordered_map<std::string, int> indexes;
  // For each placement that respawns: the outermost one that it is in, or itself.
  std::unordered_map<const v1::Placement*, const v1::Placement*> roots;
  // A timer is set to retry the placements that did not fit.
  bool retry_scheduled = false;
};

struct ExitArea {
  const v1::Exit* exit;
  Outline outline;
};

struct Departure {
  std::vector<v1::Row> rows;
  // The rows with unsaved changes, and always the traveller's.
  std::vector<v1::Row> changed;
};

// The containment tree, the Place's own row, the effects and the write tracker change only through
// these methods, which keep the tree, the senses and the store in step.
class PlaceContext {
 public:
  // How long a soft change may wait to be written. A brain saves every 20 s and a lazy write waits
  // 1 s, so the store is under 30 s behind.
  static constexpr Millis kCheckpointDelay = std::chrono::seconds(7);

  PlaceContext(ShardLease& shard_lease, const v1::Place& place, uint64_t seed, PlaceHooks& hooks);
  PlaceContext(const PlaceContext&) = delete;
  PlaceContext& operator=(const PlaceContext&) = delete;

  void BeginTurn(Time now) { now_ = now; }
  // Commits the hard changes, flushes stimuli if they are due, and updates `saved_rows`.
  void EndTurn(StimuliDispatcher::Urgency urgency, SavedRows& saved_rows);
  Effects TakeEffects() { return std::exchange(effects_, {}); }

  // Creates an entity with its kind's defaults. If `holder` is null, it is at `spot`, or else at a
  // random one. A creature is moved to where it can stand.
  Entity& Create(const v1::Kind& kind, Entity* holder, std::optional<Vec> spot = std::nullopt,
                 EntityId fixed_id = EntityId::kNone);
  // Creates an entity in that state, of the same kind and with the same holder as `original`.
  Entity& CreateBeside(const Entity& original, v1::EntityState state);
  Entity& CreateExit(const v1::Exit& exit);
  // Loads stored rows, holders first, and returns the first. A `carryover` counts only if they are
  // `arriving`: after a restart it may be out of date.
  Entity& AddRows(std::span<const v1::Row> rows, bool arriving = false);
  // Shows what a Place beyond a border has, in place of any ghosts with the same handles.
  Entity& AddGhost(const v1::BorderNews::Tree& tree, const v1::Place& owner);
  void MoveGhost(Entity& ghost, const v1::BorderNews::Move& move);
  void RemoveGhost(Entity& ghost) { Remove(ghost); }
  // Starts the actors of an entity and of all that it holds.
  void StartActors(Entity& root);
  // Registers their senses with the dispatcher. `result` is sent to the root.
  void Join(Entity& root, const std::optional<v1::Result>& result = std::nullopt);
  // StartActors, and then Join.
  void Activate(Entity& root);
  void Leave(Entity& root);

  // These check no limit of bulk: see verbs/move_checks.h. A null holder is the Place.
  void Move(Entity& entity, Entity* holder);
  void SetWorn(Entity& garment);
  // With a null seat, the creature stands up.
  void Seat(Entity& creature, Entity* seat);
  // Tells neither the senses nor the store: for a creature that is being loaded or is leaving.
  void SeatSilently(Entity& creature, Entity* seat);
  void SetAmount(Entity& fluid, bulk::Millilitres amount);
  // The entity turns to face the way that it moves.
  void SetMotion(Entity& entity, const Motion& motion);
  // Ends any journey, and leaves the entity at rest on that spot.
  void Halt(Entity& entity, Vec spot);
  // In degrees clockwise from north.
  void SetFacing(Entity& entity, double degrees);
  void Reserve(Entity* holder, const bulk::Size& size) { contents_.BodyOf(holder).Reserve(size); }
  void Unreserve(Entity* holder, const bulk::Size& size) {
    contents_.BodyOf(holder).Unreserve(size);
  }
  void Destroy(Entity& entity);
  // Commits the hard changes so far, and removes a traveller. The caller must write its rows.
  Departure Extract(Entity& traveller);
  // Sends a thing to another Place, in any shard, in the same commit as the current command.
  void Export(Entity& thing, const v1::Place& to, const v1::Exit* through = nullptr) {
    Export(thing, PlaceId(to.key()), through);
  }
  void Export(Entity& thing, EntityId to, const v1::Exit* through = nullptr);
  // The same for a letter, and the things that are to go in it.
  void Post(v1::Letter letter, std::span<Entity* const> things = {});
  // Undoes AddRows, before the turn has ended and with no actor started.
  void Withdraw(Entity& root);
  // For an entity that a script has referred to before it exists.
  EntityId ReserveId() { return shard_lease_.NewId(); }
  // The next that Create makes has that id, unless it is kNone.
  void UseReservedId(EntityId id) { reserved_id_ = id; }

  // A hard change to a cell of the ground. Returns false if too many differ from the map already.
  bool SetCell(Cell cell, TerrainId terrain);
  // Applies the changed cells in the Place's own state, once that has been loaded.
  void RestoreCells();
  // Lets the senses have the cells that have been set since the last call.
  void ShareGround();

  // Call one of these after changing an entity's state: MarkChanged if the change can be perceived.
  void MarkChanged(Entity& entity, Durability durability);
  void MarkDirty(EntityId id, Durability durability) { writes_.MarkDirty(id, durability); }
  // See Containment.
  std::vector<Handle> TakeAddedStacks() { return contents_.TakeAddedStacks(); }
  // The walkers whose speed may have changed since the last call.
  std::vector<Handle> TakeAlteredWalkers() { return std::exchange(altered_walkers_, {}); }
  // Marks the Place's own row dirty, and returns its state for editing.
  v1::PlaceState& EditOwnState(Durability durability);

  // See WriteTracker. DeleteRow and Commit are for rows whose entities are not in the tree.
  void DeleteRow(EntityId id) { writes_.Delete(id); }
  void Commit(Write write, WriteTracker::OnCommit callback = {});
  void CommitHard() { writes_.CommitHard(); }
  void NoteHandled(uint64_t letter) { writes_.NoteHandled(letter); }
  void AfterCommits(std::function<void()> callback) { writes_.AfterCommits(std::move(callback)); }
  // The same, but it also waits for the hard changes that the running rule has yet to make.
  void AfterTurnCommits(std::function<void()> callback) {
    script_queue_.reports.push_back(std::move(callback));
  }
  void OnCommitted(std::vector<v1::Row> claimed) { writes_.Committed(std::move(claimed)); }
  std::vector<v1::Row> TakeUnsaved() { return writes_.TakeUnsaved(); }
  std::list<WriteTracker::PendingWrite> TakePendingWrites() { return writes_.TakePending(); }
  void InheritWrites(const std::list<WriteTracker::PendingWrite>& all) { writes_.Inherit(all); }

  void Send(EntityId to, v1::PlaceMessage message);
  // Sends once the hard changes so far, including the current command's, are committed.
  void SendWhenDurable(EntityId to, v1::PlaceMessage message);
  void AddEffect(Effect effect) { effects_.Add(std::move(effect)); }
  void ReportFault(Fault fault) { effects_.faults.push_back(std::move(fault)); }
  void ReportChronicled(const v1::ChronicleEntry& entry) { effects_.chronicled.push_back(entry); }
  // Adds one to a metric, such as &Effects::births.
  void Count(uint64_t Effects::* metric) { ++(effects_.*metric); }

  const World& world() const { return world_; }
  const v1::Place& definition() const { return definition_; }
  EntityId id() const { return id_; }
  // The same, but in an instance it is that of this copy.
  EntityId address() const { return IdInCopy(id_, shard_lease_.instance.copy); }
  // Whether something can go from here to that Place. None can go to a template from outside.
  bool CanReach(EntityId place) const;
  // It holds services. What they hold does nothing, and has no actors.
  bool is_host() const { return IsHostKey(definition_.key()); }
  bool HasActors(const v1::Kind& kind) const { return IsActor(kind) && !is_host(); }
  const ShardLease& shard_lease() const { return shard_lease_; }
  Time now() const { return now_; }
  Vec SpotOf(const Entity& entity) const { return entity.motion().At(now_); }
  double MetresBetween(const Entity& a, const Entity& b) const {
    return Distance(SpotOf(a), SpotOf(b));
  }
  // Null if the Place has none.
  const Ground* ground() const { return ground_ != nullptr ? &ground_->cells() : nullptr; }
  const std::vector<ExitArea>& exit_areas() const { return exit_areas_; }
  const Containment& contents() const { return contents_; }
  const v1::PlaceState& own_state() const { return own_state_; }
  const WriteTracker& writes() const { return writes_; }
  const scripting::ScriptQueue& script_queue() const { return script_queue_; }
  const StimuliDispatcher& dispatcher() const { return dispatcher_; }
  const LastingStimuli& lasting() const { return lasting_; }
  const PlaceGround* own_ground() const { return ground_.get(); }
  const Timers& timers() const { return timers_; }
  const ChronicleDraft& chronicle_draft() const { return chronicle_draft_; }

  // In order of arrival.
  auto entities() { return std::views::values(contents_.all()); }
  scripting::ScriptQueue& script_queue() { return script_queue_; }
  ScriptNotes& script_notes() { return effects_.script_notes; }
  ChronicleDraft& chronicle_draft() { return chronicle_draft_; }
  StimuliDispatcher& dispatcher() { return dispatcher_; }
  LastingStimuli& lasting() { return lasting_; }
  PlaceGround* own_ground() { return ground_.get(); }
  Timers& timers() { return timers_; }
  PlaceHooks& hooks() { return hooks_; }
  Random& random() { return random_; }
  OpportunityTracker& opportunities() { return opportunities_; }
  Respawns& respawns() { return respawns_; }
  SearchBudget& search_budget() { return search_budget_; }

 private:
  friend class TentativeChanges;

  void RemoveGhostsOf(const auto& rows);
  // Takes an entity out of the tree and the lasting stimuli, and cancels its timers.
  void Remove(Entity& entity);
  // Writes the rows of a thing that is leaving, for another Place or a letter, and removes it.
  void HandOverRows(Entity& thing, EntityId parent, ShardId shard, v1::Presence presence);
  // Its appearance has changed, and perhaps its speed.
  void OnAltered(Entity& entity);
  // Makes the cells that the entity blocks agree with its state. It is for the caller to tell
  // `lasting_` of the entity.
  void UpdateFootprint(Entity& entity);
  void SetFootprint(Entity& entity, const std::optional<Blocker>& blocker);
  void ScheduleCheckpoint();

  PlaceHooks& hooks_;
  ShardLease& shard_lease_;
  const World& world_;
  const v1::Place& definition_;
  const EntityId id_;
  Time now_;
  Random random_;
  v1::PlaceState own_state_;
  Effects effects_;
  Containment contents_;
  std::unique_ptr<PlaceGround> ground_;
  std::vector<ExitArea> exit_areas_;
  std::vector<Handle> altered_walkers_;
  LastingStimuli lasting_;
  OpportunityTracker opportunities_;
  StimuliDispatcher dispatcher_;
  WriteTracker writes_;
  bool checkpoint_scheduled_ = false;
  EntityId reserved_id_ = EntityId::kNone;
  Timers timers_;
  scripting::ScriptQueue script_queue_;
  Respawns respawns_;
  SearchBudget search_budget_;
  ChronicleDraft chronicle_draft_;
};

}  // namespace umwelt
