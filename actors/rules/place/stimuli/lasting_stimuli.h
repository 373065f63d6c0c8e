// The lasting stimuli of a Place: of what is in it, of itself, and of what relays show in it.
#pragma once

#include <map>
#include <memory>
#include <set>
#include <tuple>
#include <vector>

#include "actors/rules/core/world.h"
#include "actors/rules/place/state/containment.h"
#include "actors/rules/stimuli/appearance.h"

namespace umwelt {

// Whether a creature that holds it does so in plain view, and not in a pocket.
bool IsDisplayed(const Entity& entity);

class LastingStimuli {
 public:
  // Of all that relays show in one Place. Each relay looks at every one, so this bounds their work.
  static constexpr size_t kMaxImages = 512;

  LastingStimuli(const World& world, const v1::Place& place, Containment& contents,
                 const Time& now);

  // It has come, is about to go, or has moved, and so has all that it holds.
  void Moved(Entity& entity);
  // What it shows has changed.
  void Altered(Entity& entity);
  void SetAmbient(const std::vector<v1::Signal>& signals);
  // Replaces what the relay `from` shows through `outlet`.
  void SetImages(const Entity& outlet, EntityId from, const v1::Lasting& lasting);

  // Whether a relayed stimulus is from an entity that has since come here, overtaking the news that
  // it had left.
  bool IsOutdated(const v1::Stimulus& relayed) const;

  Appearance AppearanceOf(const Entity& entity) const;
  const SourcePtr& StateOf(Entity& entity);
  const std::shared_ptr<const StimulusSnapshot>& snapshot();

  // Rises with every change.
  uint64_t version() const { return version_; }
  // How many stimuli have been made since this was last asked.
  uint64_t TakeMade() { return std::exchange(made_, 0); }

 private:
  struct Image {
    uint64_t visit = 0;
    std::shared_ptr<const EncodedStimuli> stimuli;
    SourcePtr perception_state;
  };
  // The outlet, the relay that sends it, and what it is of.
  using ImageKey = std::tuple<Handle, EntityId, Handle>;

  void Changed();
  void NoteLamp(const Entity& entity);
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
  // Whatever makes light. Some may have left.
  std::set<Handle> lamps_;
  // Null when stale.
  std::shared_ptr<const StimulusSnapshot> snapshot_;
  uint64_t version_ = 1;
  uint64_t made_ = 0;
};

}  // namespace umwelt
