// The state of one Place, which its rules work on.
#pragma once

#include <atomic>
#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <unordered_map>
#include <utility>

#include "actors/rules/place/state/containment.h"
#include "actors/rules/place/stimuli/stimuli_dispatcher.h"
#include "actors/rules/place/state/effects.h"
#include "actors/rules/place/state/write_tracker.h"
#include "actors/rules/place/state/timers.h"
#include "actors/rules/core/random.h"
#include "actors/rules/place/state/script_queue.h"
#include "actors/rules/core/world.h"

namespace umwelt {

struct Pacing {
  // The least time between two batches for players.
  Millis flush_interval{50};
  // How long a character stays once its stream is gone.
  Millis linger = std::chrono::seconds(30);
};

// What the Places of one loaded shard have in common.
class Tenancy {
 public:
  Tenancy(const World& world, Lease lease, Pacing pacing)
      : world(world), lease(lease), pacing(pacing) {}

  // Throws when the epoch has no ids left, so that the shard is loaded again under a new one.
  EntityId NewId();
  bool out_of_ids() const { return (counter_ >> kCounterBits) != 0; }

  const World& world;
  const Lease lease;
  const Pacing pacing;

 private:
  std::atomic<uint32_t> counter_ = 0;
};

// Changes go through its methods, which keep the tree, the senses and the store in step.
struct Site {
  Site(Tenancy& tenancy, const v1::Place& place, uint64_t seed);
  Site(const Site&) = delete;
  Site& operator=(const Site&) = delete;

  // Makes a new entity, as its kind has it, at a random spot if `holder` is null.
  Entity& Create(const v1::Kind& kind, Entity* holder, EntityId fixed_id = EntityId::kNone);
  // Takes in stored rows, holders first, and returns the first.
  Entity& Admit(std::span<const v1::Row> rows);
  // Starts the actors of an entity and of all that it holds.
  void Awaken(Entity& root);
  // Registers their senses. `result` is for the root.
  void Join(Entity& root, const std::optional<v1::Result>& result = std::nullopt);
  void Leave(Entity& root);

  // None of these obeys a limit of bulk: see verbs/gate.h.
  // Into a holder, or if that is null to where it now is in the Place.
  void Move(Entity& entity, Entity* holder);
  // Null for none.
  void Seat(Entity& creature, Entity* seat);
  void SetAmount(Entity& fluid, bulk::Millilitres amount);
  // It faces the way that it moves.
  void SetMotion(Entity& entity, const Motion& motion);
  // Its state has been changed in a way that may show.
  void Alter(Entity& entity, Durability durability);
  void Destroy(Entity& entity);
  // Sends a thing to another Place, in any shard, in the same commit as the present command.
  void Export(Entity& thing, const v1::Place& to);
  // Takes it out of the tree and the scenery, and ends its timers. Its rows and its actors are the
  // caller's to see to.
  void Remove(Entity& entity);

  void Send(EntityId to, v1::PlaceMessage message);
  // Sends once the hard changes so far, those of the present command too, are committed.
  void SendWhenDurable(EntityId to, v1::PlaceMessage message);

  Tenancy& tenancy;
  const World& world;
  const v1::Place& place;
  const EntityId id;
  Time now;
  Random random;
  // The Place's own row.
  v1::PlaceState state;
  Effects effects;
  Containment contents;
  Scenery scenery;
  Advertiser advertiser;
  Dispatcher dispatcher;
  Ledger ledger;
  Timers timers;
  scripting::Agenda agenda;
  // For each entity that fills a placement which respawns: that placement, and its entry in
  // `state`.
  std::unordered_map<EntityId, std::pair<const v1::Placement*, v1::PlacementState*>> respawning;
  // A timer is set for placements that did not fit.
  bool awaits_room = false;
};

}  // namespace umwelt
