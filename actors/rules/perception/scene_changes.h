// What is new to an observer.
#pragma once

#include <map>
#include <utility>
#include <vector>

#include "actors/rules/perception/scene.h"

namespace umwelt {

// The things for handles that the scene does not resolve: a thing that has just left or changed its
// kind, as it was before, or the image of a thing that is elsewhere.
using Aliases = std::map<Handle, ThingPtr>;

struct SceneChanges {
  // The observer is in a new Place, so only `events` and `noticed` are filled in.
  bool entered = false;
  // It has stepped over a border, and its scene goes on.
  bool stepped = false;
  // The observer has gained or lost sight of the Place.
  bool sight_changed = false;
  bool surroundings_changed = false;
  std::vector<ThingPtr> appeared;
  std::vector<ThingPtr> changed;
  // Things that are as they were, but for their motion or facing.
  std::vector<ThingPtr> moved;
  // The changed things that now seem to be of another kind: before and after.
  std::vector<std::pair<ThingPtr, ThingPtr>> reclassified;
  // The changed things whose kind was not made out before.
  std::vector<ThingPtr> recognised;
  std::vector<ThingPtr> vanished;
  // Those that have appeared or vanished while the scene was full of their like. That may be only
  // because attention has shifted, so it is not put into words.
  std::vector<Handle> jostled;
  Aliases aliases;
  std::vector<EventPtr> events;
  std::vector<Sensation> noticed;
};

}  // namespace umwelt
