// The lasting stimuli of a Place: of what is in it, of itself, and of what relays show in it.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <utility>
#include <vector>

#include "actors/rules/core/world.h"
#include "actors/rules/place/state/containment.h"
#include "actors/rules/place/stimuli/place_lighting.h"
#include "actors/rules/place/stimuli/source_index.h"
#include "actors/rules/stimuli/appearance.h"

namespace umwelt {

// A change only marks the entity. The next snapshot costs what has changed, not what is here.
class LastingStimuli {
 public:
  LastingStimuli(const World& world, const v1::Place& place, Containment& contents,
                 const Time& now);

  // The entity has arrived with its contents, or has another holder.
  void OnMoved(Entity& entity);
  // Its motion, its facing, its footsteps or its footprint have changed, and nothing else.
  void OnMotion(Entity& entity);
  // Its appearance has changed.
  void OnChanged(Entity& entity);
  // It is about to leave with its contents. Nothing may ask for their states after this.
  void OnLeaving(Entity& entity);

  // In a landscape, each of those four also notes the entity's outermost holder, unless that is a
  // ghost. So does this, for one that is about to lose something.
  void Touch(const Entity& entity, bool changed = true);
  // Those since the last call, each with whether more than its motion has changed.
  std::map<Handle, bool> TakeTouched() { return std::exchange(touched_, {}); }

  // Call whenever a cell has changed, with what Ground::Share returns.
  void SetGround(std::shared_ptr<const Ground> ground);
  void SetAmbient(const std::vector<v1::Signal>& signals);
  // See RelayedImages for these two.
  void SetImages(const Entity& relay_end, EntityId from, const v1::Lasting& lasting);
  bool IsOutdated(const v1::Stimulus& relayed) const;

  Appearance AppearanceOf(const Entity& entity);
  const SourcePtr& StateOf(Entity& entity);
  const std::shared_ptr<const StimulusSnapshot>& snapshot();
  // As in StimulusBatch. Call it after `snapshot`.
  const std::shared_ptr<const Sources>& AtHand(Entity& entity);

  // What stands in the Place within `metres` of a spot, in order of arrival. Exits are left out.
  // This shows nothing to any sense, so a script may ask before its changes are final.
  std::vector<Entity*> Near(Vec spot, double metres) { return Near(spot, metres, false); }
  std::vector<Entity*> GhostsNear(Vec spot, double metres) { return Near(spot, metres, true); }

  const Lights& lights();
  // Null if the Place has none.
  const std::shared_ptr<const Ground>& ground() const { return ground_; }
  // Whether anything is moving.
  bool moving() const { return movers_ > 0; }
  // Rises with every change.
  uint64_t version() const { return version_; }
  // How many stimuli have been created since the last call.
  uint64_t TakeCreatedCount() { return std::exchange(created_, 0); }

 private:
  std::vector<Entity*> Near(Vec spot, double metres, bool ghosts);
  void ListDoors();
  void InvalidateSnapshot();
  void InvalidateState(Entity& entity);
  void NoteMotion(Entity& entity, bool moving);
  void ForgetAtHand(Entity& entity);
  void UpdateLights();
  void UpdateStimuli(Entity& entity);
  Appearance::Subject SubjectOf(const Entity& entity, const Illumination& light) const;
  uint64_t VisitAs(Entity& entity, const v1::Kind& look);

  const World& world_;
  const v1::Place& place_;
  Containment& contents_;
  const Time& now_;

  std::shared_ptr<const Ground> ground_;
  std::shared_ptr<const EncodedStimuli> ambient_ = std::make_shared<EncodedStimuli>();
  RelayedImages images_;
  PlaceLighting lighting_;
  SourceIndex index_;
  // By visit: the entities whose states the index lacks.
  std::map<uint64_t, Entity*> unpublished_;
  std::map<Handle, bool> touched_;
  size_t movers_ = 0;
  // These two are null when stale.
  std::shared_ptr<const Sources> doors_;
  std::shared_ptr<const StimulusSnapshot> snapshot_;
  uint64_t version_ = 1;
  uint64_t created_ = 0;
};

}  // namespace umwelt
