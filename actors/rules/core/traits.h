// What a creature has inherited: factors on some of its kind's numbers, by name.
#pragma once

#include <string_view>

#include "umwelt/v1/common.pb.h"

namespace umwelt {

using Traits = google::protobuf::RepeatedPtrField<v1::Property>;

// Any other trait has the name of a sense, an emotion or a property.
inline constexpr std::string_view kSpeedTrait = "speed";
inline constexpr std::string_view kMightTrait = "might";
inline constexpr std::string_view kCourageTrait = "courage";

// 1 if there is no such trait.
inline double TraitOf(const Traits& traits, std::string_view name) {
  for (const v1::Property& trait : traits) {
    if (trait.name() == name) return trait.number();
  }
  return 1;
}

inline double TraitOf(const Traits* traits, std::string_view name) {
  return traits != nullptr ? TraitOf(*traits, name) : 1;
}

}  // namespace umwelt
