// New states for rows whose own cannot be decoded, made from their columns and the world files.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <tuple>

#include "actors/rules/core/ids.h"
#include "umwelt/v1/state.pb.h"
#include "umwelt/v1/world.pb.h"

namespace umwelt {

// Whatever the lost state had made may still exist. So neither of these has its script's `start`
// run again, and a Place counts all of its placements as made.

// `holder` is null for what stands in a Place.
v1::EntityState DefaultState(const v1::Kind& kind, const v1::Kind* holder);

class DefaultPlaceStates {
 public:
  // Each entity that is no character must be added first.
  void Add(const v1::Row& row);
  v1::EntityState Make(const v1::Place& place);

 private:
  // The Place that it respawns in, or else its holder; whether it is the former; and its kind.
  using Home = std::tuple<uint64_t, bool, std::string>;

  // Pairs placements with entities of their kinds, so that one that is still there is not
  // respawned.
  void Match(const google::protobuf::RepeatedPtrField<v1::Placement>& placements, uint64_t holder,
             v1::PlaceState& state);
  // Zero if there is none.
  uint64_t Take(const Home& home);

  std::multimap<Home, uint64_t> unmatched_;
};

}  // namespace umwelt
