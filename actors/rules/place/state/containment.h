// The tree of what is in a Place.
#pragma once

#include <algorithm>
#include <cstdint>
#include <list>
#include <map>
#include <memory>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

#include <absl/container/flat_hash_map.h>

#include "actors/rules/bulk/body.h"
#include "actors/rules/core/geometry.h"
#include "actors/rules/core/ids.h"
#include "actors/rules/core/nutrition.h"
#include "actors/rules/core/traits.h"
#include "actors/rules/dialog/message.h"
#include "actors/rules/place/state/journey.h"
#include "actors/rules/place/state/source_cache.h"
#include "actors/rules/stimuli/light.h"
#include "actors/rules/stimuli/stimuli.h"
#include "umwelt/v1/state.pb.h"

namespace umwelt {

// Dialog that its speaker has not finished saying.
struct PendingSpeech {
  std::string_view verb;
  // kNone for anybody.
  Handle listener = Handle::kNone;
  std::optional<v1::Rapport> rapport;
  Utterance utterance;
  // Set once the speaker has begun it.
  Time end;
};

// The physical state of one entity.
struct Entity {
  EntityId id = EntityId::kNone;
  Handle handle = Handle::kNone;
  uint64_t visit = 0;
  const v1::Kind* kind = nullptr;
  v1::EntityState state;
  // Null if the entity is directly in the Place.
  Entity* holder = nullptr;
  // The position in the holder's contents, for removal in constant time.
  std::list<Entity*>::iterator held_at;
  std::list<Entity*> contents;
  // The contents that change a wearer's appearance or senses, whether worn or not.
  std::vector<Entity*> influencing_contents;
  // Set for an exit, with or without a door. An exit has no row.
  const v1::Exit* exit = nullptr;
  // Set for a ghost: the likeness of an entity that this Place beyond a border has.
  const v1::Place* owner = nullptr;

  // What a creature is sitting on. A seat is not its `holder`.
  Entity* seat = nullptr;
  // Mass and size, including the contents. A sitting creature's weight is on its seat.
  bulk::Body body;

  std::vector<PendingSpeech> pending_speech;
  // When the creature may next attack.
  Time next_strike;

  // The cells that it blocks.
  CellBox footprint;
  // The intensity of the sound of its walk. Zero for none.
  double footsteps = 0;
  // Null unless it walks or is steered.
  std::unique_ptr<Journey> journey;
  // When its searches for paths will have been paid for, and when it may next be sent into an exit.
  Time searches_paid;
  Time next_exit_prompt;

  SourceCache cache;
  // What its brain has yet to be told.
  Nutrition nutrition;
  // It is no character, but a client is connected to it.
  bool driven = false;

  bool player() const { return state.has_character(); }
  // Its motions and its refusals are sent to a client, and so must tell of nothing unperceived.
  bool has_client() const { return player() || driven; }
  // At a walk, before any influence.
  double speed() const {
    return state.has_speed() ? state.speed() : kind->speed() * TraitOf(state.traits(), kSpeedTrait);
  }
  // How many things it stands for.
  uint64_t count() const { return std::max<uint64_t>(1, state.count()); }
  // A stack whose kind has stopped stacking can still be split.
  bool stack() const { return kind->stacks() || state.count() > 1; }
  bool shut() const {
    return state.closure() == v1::CLOSURE_CLOSED || state.closure() == v1::CLOSURE_LOCKED;
  }
  bool IsWithin(const Entity& other) const;
  // Its outermost holder, or itself.
  const Entity& outermost() const { return holder != nullptr ? holder->outermost() : *this; }
  Entity& outermost() { return holder != nullptr ? holder->outermost() : *this; }
  // The next of the holder's contents, or null.
  const Entity* NextHeld() const;
  // A held entity moves with its outermost holder.
  Motion motion() const;
  // Where it is, with the cells that it blocks itself.
  LineEnd LineEndAt(Time now) const { return {motion().At(now), outermost().footprint}; }
};

// Whether the entity must be on cells that can be walked. A torch may be on a wall, and a tree may
// be a wall itself.
inline bool NeedsFooting(const Entity& entity) {
  return entity.kind->creature() && entity.holder == nullptr && entity.footprint.empty();
}

// Moves the positions in an entity's state. Its row has them from its Place's origin.
void ShiftPositions(v1::EntityState& state, Vec by);

// An entity and all that it holds, holders first.
std::vector<Entity*> TreeOf(Entity& root);

class Containment {
 public:
  // `secret` keeps handles from telling how many entities have come and gone unperceived.
  Containment(const v1::Place& place, uint64_t secret) : secret_(secret), floor_(place.bulk()) {}
  Containment(const Containment&) = delete;
  Containment& operator=(const Containment&) = delete;

  // These update the totals of bulk, but check no limit. An entity with a `carryover` keeps its
  // handle.
  Entity& Add(EntityId id, const v1::Kind& kind, v1::EntityState state, Entity* holder);
  // A ghost takes no room, and only the methods that say so find or count it. Its state has a
  // `carryover`, and its holder is a ghost too.
  Entity& AddGhost(EntityId id, const v1::Kind& kind, v1::EntityState state, Entity* holder,
                   const v1::Place& owner);
  // Inserts the entity before `next` in the holder's contents, or last if `next` is null.
  void Move(Entity& entity, Entity* holder, const Entity* next = nullptr);
  // With a null seat, the creature stands up.
  void Seat(Entity& creature, Entity* seat);
  // Removes the contents too.
  void Remove(Entity& entity);

  // A visit numbers an arrival. Relays' images take one too, although they are not entities.
  uint64_t NextVisit() { return ++visits_; }
  uint64_t visits() const { return visits_; }
  Handle HandleOf(uint64_t visit) const;

  // A null `holder` is the Place.
  bulk::Body& BodyOf(Entity* holder) { return holder != nullptr ? holder->body : floor_; }
  const bulk::Body& BodyOf(const Entity* holder) const {
    return holder != nullptr ? holder->body : floor_;
  }

  // Null if the entity is not in this Place.
  Entity* Find(EntityId id) const;
  Entity* Find(Handle handle) const;
  Entity* FindGhost(Handle handle) const;
  // The latest, since for a moment after a shard is loaded an entity may have two.
  Entity* FindGhost(EntityId id) const;
  Entity* FindEvenGhost(Handle handle) const {
    Entity* own = Find(handle);
    return own != nullptr ? own : FindGhost(handle);
  }

  size_t CountOf(const v1::Kind& kind) const;
  size_t creatures() const { return creatures_; }
  // The entities of kinds that stack that have been added since the last call. Some may have left.
  std::vector<Handle> TakeAddedStacks() { return std::exchange(added_stacks_, {}); }

  // Rises whenever an entity comes, goes, or changes its holder or its seat.
  uint64_t version() const { return version_; }

  // By visit.
  std::map<uint64_t, Entity>& all() { return entities_; }
  const std::map<uint64_t, Entity>& all() const { return entities_; }
  std::map<uint64_t, Entity>& ghosts() { return ghosts_; }
  const std::map<uint64_t, Entity>& ghosts() const { return ghosts_; }

 private:
  Entity& Insert(std::map<uint64_t, Entity>& into, EntityId id, const v1::Kind& kind,
                 v1::EntityState state, Entity* holder);

  const uint64_t secret_;
  bulk::Body floor_;
  uint64_t visits_ = 0;
  uint64_t version_ = 0;
  std::map<uint64_t, Entity> entities_;
  absl::flat_hash_map<EntityId, Entity*> by_id_;
  absl::flat_hash_map<Handle, Entity*> by_handle_;
  std::map<uint64_t, Entity> ghosts_;
  absl::flat_hash_map<Handle, Entity*> ghosts_by_handle_;
  absl::flat_hash_map<EntityId, Entity*> ghosts_by_id_;
  std::map<const v1::Kind*, size_t> counts_;
  size_t creatures_ = 0;
  std::vector<Handle> added_stacks_;
};

}  // namespace umwelt
