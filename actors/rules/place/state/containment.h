// The tree of what is in a Place.
#pragma once

#include <cstdint>
#include <list>
#include <map>
#include <memory>
#include <optional>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "actors/rules/bulk/body.h"
#include "actors/rules/core/geometry.h"
#include "actors/rules/core/ids.h"
#include "actors/rules/dialog/message.h"
#include "actors/rules/stimuli/light.h"
#include "actors/rules/stimuli/stimuli.h"
#include "umwelt/v1/state.pb.h"

namespace umwelt {

// A piece of dialog that its speaker has yet to finish.
struct PendingSpeech {
  std::string_view verb;
  // kNone for anybody.
  Handle listener = Handle::kNone;
  std::optional<v1::Rapport> rapport;
  Utterance utterance;
  // Once it has begun.
  Time end;
};

// The physical fact of one entity.
struct Entity {
  EntityId id = EntityId::kNone;
  Handle handle = Handle::kNone;
  uint64_t visit = 0;
  const v1::Kind* kind = nullptr;
  v1::EntityState state;
  // Null if it stands in the Place.
  Entity* holder = nullptr;
  // Its place among its holder's contents, so that one of thousands can be taken out at once.
  std::list<Entity*>::iterator held_at;
  std::list<Entity*> contents;
  // Those of them that change how a wearer seems or senses, worn or not.
  std::vector<Entity*> influencing_contents;
  // For an exit, with or without a door. It is a part of its Place, and has no row.
  const v1::Exit* exit = nullptr;

  // What a creature is sitting on. It stands in the Place all the same.
  Entity* seat = nullptr;
  // Its mass and size with all that it holds. Its holder there is its seat, if it has one.
  bulk::Body body;

  std::vector<PendingSpeech> pending_speech;
  // When it can strike again.
  Time next_strike;

  // The scenery's caches. Null when stale.
  std::shared_ptr<const EncodedStimuli> stimuli;
  SourcePtr perception_state;
  // Something that it holds may have a `shown`, which would point at its own.
  bool contents_have_state = false;
  // The light that `columns` were made in.
  Illumination light;

  bool player() const { return state.has_character(); }
  bool shut() const {
    return state.closure() == v1::CLOSURE_CLOSED || state.closure() == v1::CLOSURE_LOCKED;
  }
  bool IsWithin(const Entity& other) const;
  // What follows it among its holder's contents. Null if nothing does.
  const Entity* NextHeld() const;
  // Its own, or its outermost holder's.
  Motion motion() const;
};

// An entity and all that it holds, holders first.
std::vector<Entity*> TreeOf(Entity& root);

class Containment {
 public:
  // `secret` keeps handles from telling how many entities have come and gone unperceived.
  Containment(const v1::Place& place, uint64_t secret) : secret_(secret), floor_(place.bulk()) {}
  Containment(const Containment&) = delete;
  Containment& operator=(const Containment&) = delete;

  // These keep the totals of bulk, and obey no limit.
  Entity& Add(EntityId id, const v1::Kind& kind, v1::EntityState state, Entity* holder);
  // It comes last among the holder's contents, or else just before `next`.
  void Move(Entity& entity, Entity* holder, const Entity* next = nullptr);
  // Null for none.
  void Seat(Entity& creature, Entity* seat);
  // With all that it holds.
  void Remove(Entity& entity);

  // For an image, which is perceived like an entity and is none.
  uint64_t NextVisit() { return ++visits_; }
  Handle HandleOf(uint64_t visit) const;

  // The Place's own, if `holder` is null.
  bulk::Body& BodyOf(Entity* holder) { return holder != nullptr ? holder->body : floor_; }

  // Null if it is not here.
  Entity* Find(EntityId id) const;
  Entity* Find(Handle handle) const;

  // Rises whenever an entity comes, goes, or changes its holder or its seat.
  uint64_t version() const { return version_; }

  // By visit.
  std::map<uint64_t, Entity>& all() { return entities_; }
  const std::map<uint64_t, Entity>& all() const { return entities_; }

 private:
  const uint64_t secret_;
  bulk::Body floor_;
  uint64_t visits_ = 0;
  uint64_t version_ = 0;
  std::map<uint64_t, Entity> entities_;
  std::unordered_map<EntityId, Entity*> by_id_;
  std::unordered_map<Handle, Entity*> by_handle_;
};

}  // namespace umwelt
