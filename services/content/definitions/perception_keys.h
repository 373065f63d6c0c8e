// The keys of the world files that are about perception.
#pragma once

#include "services/content/definitions/trait_keys.h"

namespace umwelt::content {

inline constexpr NumberRange kIntensity{Dimension::kNumber, 1e-9, 1e9};
inline constexpr NumberRange kFactor{Dimension::kNumber, 0, 1e6};

// Of a kind or an influence: `colour`, `smell`, `sound`, `taste` and `feel`, which are properties.
void ReadQualities(FieldReader& fields, Repeated<v1::Property>& properties);

// Overrides what the kind has inherited.
void ReadPerceptionOfKind(FieldReader& fields, const Definitions& all, v1::Kind& kind);

// Medium to a gain, to another medium, or to {as, gain}.
void MergeGains(const YamlValue& value, const DefinitionIndex& media, Repeated<v1::Gain>& gains);

void ReadPerceptionOfPlace(FieldReader& fields, const Definitions& all, v1::Place& place);

// In every world, one colour can be mistaken for another.
void AddColourConfusion(v1::World& world);
void ReadActionMinima(const YamlValue& value, const Definitions& all, v1::World& world);
void ReadConfusions(const YamlValue& value, v1::World& world);

}  // namespace umwelt::content
