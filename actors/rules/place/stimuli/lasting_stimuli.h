// The lasting stimuli of a Place: of what is in it, of itself, and of what relays show in it.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <set>
#include <tuple>
#include <utility>
#include <vector>

#include "actors/rules/core/world.h"
#include "actors/rules/place/state/containment.h"
#include "actors/rules/stimuli/appearance.h"

namespace umwelt {

// Whether a carried entity is in plain view, and not in a pocket.
bool IsDisplayed(const Entity& entity);

class LastingStimuli {
 public:
  // The most images that relays show in one Place. Each relay scans them all, so this bounds its
  // work.
  static constexpr size_t kMaxImages = 512;

  LastingStimuli(const World& world, const v1::Place& place, Containment& contents,
                 const Time& now);

  // The entity and its contents have arrived, have moved, or are about to leave.
  void OnMoved(Entity& entity);
  // The entity's appearance has changed.
  void OnChanged(Entity& entity);
  void SetAmbient(const std::vector<v1::Signal>& signals);
  // Replaces the images that the relay `from` shows through `relay_end`, its part in this Place.
  void SetImages(const Entity& relay_end, EntityId from, const v1::Lasting& lasting);

  // Whether a relayed stimulus is from an entity that has since arrived here, ahead of the message
  // that it had left.
  bool IsOutdated(const v1::Stimulus& relayed) const;

  Appearance AppearanceOf(const Entity& entity) const;
  const SourcePtr& StateOf(Entity& entity);
  const std::shared_ptr<const StimulusSnapshot>& snapshot();

  // Rises with every change.
  uint64_t version() const { return version_; }
  // How many stimuli have been created since the last call.
  uint64_t TakeCreatedCount() { return std::exchange(created_, 0); }

 private:
  struct Image {
    uint64_t visit = 0;
    std::shared_ptr<const EncodedStimuli> stimuli;
    SourcePtr perception_state;
  };
  // The relay's part in this Place, the part that sends the image, and the entity that it shows.
  using ImageKey = std::tuple<Handle, EntityId, Handle>;

  void InvalidateSnapshot();
  void UpdateLamp(const Entity& entity);
  bool IsOutdated(EntityId emitter, Handle original) const;
  Illumination LightOn(const Entity& entity) const;
  void AddImages(StimulusSnapshot& snapshot);

  const World& world_;
  const v1::Place& place_;
  const v1::Medium& light_;
  Containment& contents_;
  const Time& now_;

  std::shared_ptr<const EncodedStimuli> ambient_ = std::make_shared<EncodedStimuli>();
  std::map<ImageKey, Image> images_;
  // The entities that emit light. Some may have left.
  std::set<Handle> lamps_;
  // Null when stale.
  std::shared_ptr<const StimulusSnapshot> snapshot_;
  uint64_t version_ = 1;
  uint64_t created_ = 0;
};

}  // namespace umwelt
