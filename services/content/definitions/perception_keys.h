// The keys of the world files that are about perception.
#pragma once

#include "services/content/definitions/trait_keys.h"

namespace umwelt::content {

// Of a kind or an influence: `colour`, `smell`, `sound`, `taste` and `feel`, which are properties.
void ReadQualities(Fields& fields, Repeated<v1::Property>& properties);

// Lays what is written over what the kind has inherited.
void ReadPerceptionOfKind(Fields& fields, const Definitions& all, v1::Kind& kind);

// Medium to a gain, to another medium, or to {as, gain}.
void MergeGains(const Value& value, const Index& media, Repeated<v1::Gain>& gains);

void ReadPerceptionOfPlace(Fields& fields, const Definitions& all, v1::Place& place);

void SetUsualPerception(v1::World& world);
void ReadPerceptionSettings(Fields& fields, v1::Settings& settings);
void ReadActionMinima(const Value& value, const Definitions& all, v1::World& world);
void ReadConfusions(const Value& value, v1::World& world);

}  // namespace umwelt::content
