// From stimuli to things and events.
#pragma once

#include <map>
#include <span>
#include <vector>

#include "actors/rules/perception/attribute_reader.h"
#include "actors/rules/perception/sense_model.h"

namespace umwelt {

bool Perceives(const SenseModel& sense_model, const PerceptionState& source);

// Null if the source is not perceived. `handled` is a contact medium that it is being tried in.
ThingPtr PerceiveThing(const SenseModel& sense_model, const AttributeReader& reader,
                       const PerceptionState& source, const v1::Medium* handled = nullptr);

// The things for handles that the scene does not resolve: a thing that has just left or changed its
// kind, as it was before, or the image of a thing that is elsewhere.
using Aliases = std::map<Handle, ThingPtr>;

// Resolves the handles in an event for one observer.
struct HandleResolver {
  const Scene& scene;
  const StimulusSnapshot& snapshot;
  // The observer's reading of each source in the snapshot.
  std::span<const ThingPtr> readings;
  const Aliases& aliases;

  // Like Scene::Find, but uses the snapshot's shared index, which is faster in a crowd.
  const ThingPtr& Find(Handle handle) const;
};

EventPtr PerceiveEvent(const AttributeReader& reader, const Emission& emission, double reception,
                       const HandleResolver& resolver);

// What is seen through an exit.
struct ExitView {
  // Whether there is light enough to see the Place by.
  bool lit = false;
  // These have no handles.
  std::vector<ThingPtr> things;
};

// The least reception of light by which a Place's name, description and details can be made out.
inline constexpr double kLightToSeeBy = 0.01;

ExitView PerceiveExitView(const World& world, const SenseModel& sense_model,
                          const AttributeReader& reader, const v1::Glimpse& glimpse);

}  // namespace umwelt
