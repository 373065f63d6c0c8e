// What becomes of stored entities whose Place or kind a new revision lacks.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include "actors/rules/core/ids.h"
#include "umwelt/v1/state.pb.h"
#include "umwelt/v1/world.pb.h"

namespace umwelt {

// How many stored entities stand in each Place, and are of each kind, whether live or not.
struct EntityCounts {
  std::map<EntityId, int64_t> by_place;
  std::map<std::string, int64_t> by_kind;
  // Of those, the players' characters.
  std::map<EntityId, int64_t> characters_by_place;
  std::map<std::string, int64_t> characters_by_kind;
};

// Points into the new revision.
struct RemovalPlan {
  struct RemovedPlace {
    EntityId place = EntityId::kNone;
    // Null if no Place replaces it.
    const v1::Place* successor = nullptr;
    // The successor is new, so it counts as this Place with another key.
    bool renamed = false;
  };

  std::vector<RemovedPlace> places;
  // From each removed kind's key to its successor's, or to "" for none.
  std::map<std::string, std::string> kinds;
  // For the builder, a line for each removed Place or kind that has entities.
  std::vector<std::string> notes;
};

// Throws sql::Error (FAILED_PRECONDITION, with a list and a remedy) if `next` lacks a Place or a
// kind that is in use, and its `removed` does not say what replaces that.
RemovalPlan PlanRemovals(const EntityCounts& counts, const v1::World& previous,
                         const v1::World& next);

// A placement's id names kinds, as in "box#1/loaf#2". Returns the id with `kinds` replaced.
std::string PlacementIdWith(const std::map<std::string, std::string>& kinds, const std::string& id);

// Gives the placements in `state` those new ids, so that `place` does not make them again. Returns
// whether any changed.
bool RenamePlacements(const std::map<std::string, std::string>& kinds, const v1::Place& place,
                      v1::PlaceState& state);

}  // namespace umwelt
