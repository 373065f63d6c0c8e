// The keys of a kind whose values have a structure of their own. Each reader merges into what is
// already there, which is how kinds inherit.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <utility>

#include "actors/rules/core/value.h"
#include "services/content/definitions/definitions.h"
#include "services/content/yaml/yaml_value.h"
#include "umwelt/v1/world.pb.h"

namespace umwelt::content {

template <typename T>
using Repeated = google::protobuf::RepeatedPtrField<T>;

// How far a sense or a lamp reaches.
inline constexpr NumberRange kReachRange{Dimension::kLength, 0.01, 100'000};

// Where each (medium, property) that is shown was written.
using ShownSources = std::map<std::pair<std::string, std::string>, SourceLocation>;

// Whether every thing has this property without its being written.
bool IsInnateProperty(std::string_view name);

v1::Closure ReadClosure(const YamlValue& value);
void MergeDetails(const YamlValue& value, Repeated<v1::Detail>& details);
// A whole number is exact to 64 bits, and one that is written with a point is a float.
Numeric ReadNumeric(const YamlValue& value);
v1::Property ReadProperty(const YamlValue& entry);
void MergeProperties(const YamlValue& value, Repeated<v1::Property>& properties);
void MergeSenses(const YamlValue& value, const DefinitionIndex& media, Repeated<v1::Sense>& senses);
void MergeShows(const YamlValue& value, const DefinitionIndex& media, Repeated<v1::Column>& columns,
                ShownSources& sources);

}  // namespace umwelt::content
