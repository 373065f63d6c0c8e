// The light that falls on each entity of a Place.
#pragma once

#include <map>
#include <memory>
#include <utility>
#include <vector>

#include "actors/rules/place/stimuli/relayed_images.h"
#include "actors/rules/stimuli/lights.h"

namespace umwelt {

// Whether a carried entity is in plain view, and not in a pocket.
bool IsDisplayed(const Entity& entity);

class PlaceLighting {
 public:
  // What the lights are made from, besides the lamps.
  struct Setting {
    const EncodedStimuli& ambient;
    const RelayedImages& images;
    const std::shared_ptr<const Ground>& ground;
    Time now;
    // Something in the Place is moving.
    bool moving;
  };

  PlaceLighting(const World& world, const Containment& contents);

  // Call these after any change to the entity but one of motion, and before it leaves.
  void OnChanged(const Entity& entity);
  void OnLeaving(const Entity& entity);
  // An entity has set off, turned or stopped.
  void OnMotion() { moved_ = true; }
  // The ambient light, the images or the ground have changed.
  void Invalidate() { lights_ = nullptr; }

  // Makes the lights again, if they are out of date.
  void Update(const Setting& setting);
  // Whether an entity that has not changed may be lit otherwise than at the last call.
  bool TakeChanged() { return std::exchange(changed_, false); }

  // These two are valid after Update.
  const std::shared_ptr<const Lights>& lights() const { return lights_; }
  Illumination On(const Entity& entity, Time now) const;

 private:
  // A light within something that dims it, for what is in there with it.
  struct Enclosed {
    Handle source;
    double intensity;
    uint8_t paint;
  };

  bool IsOutOfDate(const Setting& setting) const;

  const v1::Medium& light_;
  const Containment& contents_;
  // The entities that make light, by visit.
  std::map<uint64_t, const Entity*> lamps_;

  std::shared_ptr<const Lights> lights_;
  std::vector<Enclosed> enclosed_;
  Illumination ambient_;
  bool uniform_ = true;
  Time made_at_;
  bool moved_ = false;
  bool changed_ = false;
};

}  // namespace umwelt
