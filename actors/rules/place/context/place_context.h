// The state of one Place, which its rules work on.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <utility>

#include "actors/rules/core/random.h"
#include "actors/rules/core/world.h"
#include "actors/rules/place/context/shard_lease.h"
#include "actors/rules/place/state/containment.h"
#include "actors/rules/place/state/effects.h"
#include "actors/rules/place/state/script_queue.h"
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
  // The entity has been loaded in the middle of a walk.
  virtual void OnWalkResumed(const Entity& entity) = 0;
  virtual void OnEntered(Entity& entity) = 0;
  // Whether a script here reacts to actions with this verb.
  virtual bool ListensFor(std::string_view verb) const = 0;
  // A null `origin` is all around.
  virtual void OnAction(const v1::Stimulus& stimulus, Entity* origin) = 0;
};

// The placements here that respawn.
struct Respawns {
  // For each entity that fills one: the placement, and its entry in the Place's own state.
  std::unordered_map<EntityId, std::pair<const v1::Placement*, v1::PlacementState*>> filled;
  // A timer is set for placements that did not fit.
  bool awaits_room = false;
};

// Entities are changed through its methods, which keep the tree, the senses and the store in step.
class PlaceContext {
 public:
  PlaceContext(ShardLease& shard_lease, const v1::Place& place, uint64_t seed, PlaceHooks& hooks);
  PlaceContext(const PlaceContext&) = delete;
  PlaceContext& operator=(const PlaceContext&) = delete;

  // Makes a new entity, as its kind has it, at a random spot if `holder` is null.
  Entity& Create(const v1::Kind& kind, Entity* holder, EntityId fixed_id = EntityId::kNone);
  // Takes in stored rows, holders first, and returns the first.
  Entity& AddRows(std::span<const v1::Row> rows);
  // Starts the actors of an entity and of all that it holds.
  void StartActors(Entity& root);
  // Registers their senses. `result` is for the root.
  void Join(Entity& root, const std::optional<v1::Result>& result = std::nullopt);
  void Leave(Entity& root);

  // None of these obeys a limit of bulk: see verbs/move_checks.h.
  // Into a holder, or if that is null to where it now is in the Place.
  void Move(Entity& entity, Entity* holder);
  // Null for none.
  void Seat(Entity& creature, Entity* seat);
  void SetAmount(Entity& fluid, bulk::Millilitres amount);
  // It faces the way that it moves.
  void SetMotion(Entity& entity, const Motion& motion);
  // Its state has been changed in a way that may show.
  void MarkChanged(Entity& entity, Durability durability);
  void Destroy(Entity& entity);
  // Sends a thing to another Place, in any shard, in the same commit as the present command.
  void Export(Entity& thing, const v1::Place& to);
  // Takes it out of the tree and the scenery, and ends its timers. Its rows and its actors are the
  // caller's to see to.
  void Remove(Entity& entity);

  void Send(EntityId to, v1::PlaceMessage message);
  // Sends once the hard changes so far, those of the present command too, are committed.
  void SendWhenDurable(EntityId to, v1::PlaceMessage message);

  void BeginTurn(Time now) { now_ = now; }
  Effects TakeEffects() { return std::exchange(effects_, {}); }

  const World& world() const { return world_; }
  const v1::Place& definition() const { return definition_; }
  EntityId id() const { return id_; }
  const ShardLease& shard_lease() const { return shard_lease_; }
  Time now() const { return now_; }
  const Containment& contents() const { return contents_; }
  // What the Place's own row holds.
  const v1::PlaceState& own_state() const { return own_state_; }
  const scripting::ScriptQueue& script_queue() const { return script_queue_; }
  const StimuliDispatcher& dispatcher() const { return dispatcher_; }
  const LastingStimuli& lasting() const { return lasting_; }
  const Timers& timers() const { return timers_; }
  const PlaceHooks& hooks() const { return hooks_; }

  Containment& contents() { return contents_; }
  v1::PlaceState& own_state() { return own_state_; }
  scripting::ScriptQueue& script_queue() { return script_queue_; }
  StimuliDispatcher& dispatcher() { return dispatcher_; }
  Timers& timers() { return timers_; }
  PlaceHooks& hooks() { return hooks_; }
  Random& random() { return random_; }
  Effects& effects() { return effects_; }
  LastingStimuli& lasting() { return lasting_; }
  OpportunityTracker& opportunities() { return opportunities_; }
  WriteTracker& writes() { return writes_; }
  Respawns& respawns() { return respawns_; }

 private:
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
  LastingStimuli lasting_;
  OpportunityTracker opportunities_;
  StimuliDispatcher dispatcher_;
  WriteTracker writes_;
  Timers timers_;
  scripting::ScriptQueue script_queue_;
  Respawns respawns_;
};

}  // namespace umwelt
