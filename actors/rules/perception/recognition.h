// From action stimuli to events, and from a look through an exit to things.
#pragma once

#include <vector>

#include "actors/rules/perception/scene_tracker.h"

namespace umwelt {

// Resolves the handles in an event for one observer.
struct HandleResolver {
  const SceneTracker& scene;
  const Aliases& aliases;
};

EventPtr PerceiveEvent(const SenseModel& sense_model, const AttributeReader& reader,
                       const Emission& emission, const Reception& reception,
                       const HandleResolver& resolver);

// What is seen through an exit.
struct ExitView {
  // Whether there is light enough to see the Place by.
  bool lit = false;
  // These have no handles.
  std::vector<ThingPtr> things;
};

ExitView PerceiveExitView(const World& world, const SenseModel& sense_model,
                          const AttributeReader& reader, const v1::Glimpse& glimpse);

}  // namespace umwelt
