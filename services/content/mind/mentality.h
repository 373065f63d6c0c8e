// The keys of a creature's mentality: its mood, feelings, voice and knowledge.
#pragma once

#include <span>

#include "services/content/definitions/trait_keys.h"

namespace umwelt::content {

inline constexpr NumberRange kShare{Dimension::kNumber, 0, 1};
inline constexpr NumberRange kLevel{Dimension::kNumber, -1, 1};

// Reads whichever emotions are among the fields.
void ReadEmotions(FieldReader& fields, v1::Emotions& emotions);

v1::Mentality DefaultMentality();
// Overrides what the kind has inherited.
void ReadMentality(FieldReader& fields, const Definitions& all, v1::Mentality& mentality);

// Applies each of the `relationships` to the kinds on both its sides, and to their subkinds.
void ReadRelationships(std::span<const YamlValue> lists, const Definitions& all, v1::World& world);

}  // namespace umwelt::content
