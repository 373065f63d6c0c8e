// What becomes of stored entities whose Place or kind a new revision lacks.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <vector>

#include <absl/status/statusor.h>

#include "actors/rules/core/ids.h"
#include "umwelt/v1/state.pb.h"
#include "umwelt/v1/world.pb.h"

namespace umwelt {

// How many stored entities stand in each Place, and how many there are of each kind, wherever and
// however present they are.
struct StoredCensus {
  std::map<EntityId, int64_t> by_place;
  std::map<std::string, int64_t> by_kind;
  // Of those, the players' characters.
  std::map<EntityId, int64_t> characters_by_place;
  std::map<std::string, int64_t> characters_by_kind;
};

// It points into the new revision.
struct Resettlement {
  struct Removal {
    EntityId place = EntityId::kNone;
    // Null if nothing takes its place.
    const v1::Place* successor = nullptr;
    // The successor is new, so it is this Place under another key.
    bool renamed = false;
  };

  std::vector<Removal> places;
  // To the successor's key, or to "" for none.
  std::map<std::string, std::string> kinds;
  // For the builder, a line for each of those that has entities.
  std::vector<std::string> notes;
};

// FAILED_PRECONDITION, with a list and a remedy, if `next` lacks a Place or a kind that is in use,
// and its `removed` does not say what takes its place.
absl::StatusOr<Resettlement> Resettle(const StoredCensus& census, const v1::World& previous,
                                      const v1::World& next);

// A placement is known by its kind, as in "box#1/loaf#2". This is its id once `kinds` are replaced.
std::string PlacementIdWith(const std::map<std::string, std::string>& kinds, const std::string& id);

// Has `state` know the placements of `place` by those ids, so that none is made again. Returns
// whether any changed.
bool RenamePlacements(const std::map<std::string, std::string>& kinds, const v1::Place& place,
                      v1::PlaceState& state);

}  // namespace umwelt
