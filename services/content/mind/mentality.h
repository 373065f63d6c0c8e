// The keys that give a kind of creature its character, and the world's settings for minds.
#pragma once

#include <span>

#include "services/content/definitions/trait_keys.h"

namespace umwelt::content {

inline constexpr Range kShare{Dimension::kNumber, 0, 1};
inline constexpr Range kLevel{Dimension::kNumber, -1, 1};

// Whichever of the six are among the fields.
void ReadEmotions(Fields& fields, v1::Emotions& emotions);

v1::Mentality UsualMentality();
// Lays what is written over what the kind has inherited.
void ReadMentality(Fields& fields, const Definitions& all, v1::Mentality& mentality);

// Gives each of a list of `relationships` to the kinds on both its sides, and to their heirs.
void ReadRelationships(std::span<const Value> lists, const Definitions& all, v1::World& world);

v1::MindSettings UsualMindSettings();
void ReadMindSettings(const Value& value, v1::MindSettings& settings);

}  // namespace umwelt::content
