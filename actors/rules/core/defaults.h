// What a world has unless its files say otherwise, and which is not compiled into it. A store knows
// a world's files by what they compile to, so a release must not add to that.
#pragma once

#include <cstdint>
#include <set>
#include <span>
#include <string_view>
#include <vector>

#include "umwelt/v1/world.pb.h"

namespace umwelt {

// `news`, and the deeds that every world has.
std::span<const v1::Topic> BuiltInDeeds();
// A world's own topics, and the built-in deeds whose keys it has not taken, sorted by key.
std::vector<v1::Topic> TopicsOf(const v1::World& world);

v1::MindSettings MindSettingsOf(const v1::World& world);

// The keys of the creatures that a world has just one of, and that do not multiply.
std::set<std::string_view> UniqueKindsOf(const v1::World& world);

inline double CourageOf(const v1::Mentality& mentality) {
  return mentality.has_courage() ? mentality.courage() : 0.5;
}
inline double SuspicionOf(const v1::Mentality& mentality) {
  return mentality.has_suspicion() ? mentality.suspicion() : 0.5;
}

}  // namespace umwelt
