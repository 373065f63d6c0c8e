// The conditions that builders put on opportunities and on loops.
#pragma once

#include <algorithm>
#include <array>
#include <string_view>

#include "actors/rules/mind/cycle.h"

namespace umwelt {

using Clauses = google::protobuf::RepeatedPtrField<v1::Clause>;

// Memories that the `needs` loop keeps on both sides. Each goes from 0 (satisfied) to 1 (urgent).
inline constexpr std::string_view kHunger = "needs.hunger";
inline constexpr std::string_view kFatigue = "needs.fatigue";

// What `above` and `below` can test, besides the emotions of the mood. After one of the prefixes
// comes an attribute of the object, a property of the creature's own kind, or a memory.
inline constexpr std::array<std::string_view, 10> kMeasures = {
    "hunger",   "fatigue",    "growth", "intimacy", "attitude",
    "distance", "its.growth", "blame",  "hour",     "light"};
inline constexpr std::string_view kObjectPrefix = "its.";
inline constexpr std::string_view kOwnPrefix = "my.";
inline constexpr std::string_view kMemoryPrefix = "memory.";
// For `at`.
inline constexpr std::string_view kHome = "home";

// Uses only the creature's percepts and its own mind. `object` may be null.
bool Holds(const Clauses& condition, const Cycle& cycle, const Thing* object);

// Whether a thing seems to be of one of these kinds, or to descend from one.
bool SeemsAny(const Thing& thing, const auto& kinds) {
  return thing.kind != nullptr &&
         std::ranges::any_of(kinds, [&](const auto& key) { return IsA(*thing.kind, key); });
}

}  // namespace umwelt
