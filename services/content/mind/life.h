// A kind's `life`, and its carcass.
#pragma once

#include <string_view>
#include <vector>

#include "services/content/definitions/trait_keys.h"

namespace umwelt::content {

// The kind that carcasses are made from, unless a builder names another.
inline constexpr std::string_view kCarcassBase = "carcass";

// Overrides what the kind has inherited.
void ReadLife(const YamlValue& value, const Definitions& all, v1::Kind& kind);

// The names that `inherits` may have.
std::vector<std::string_view> InheritableBy(const v1::Kind& kind);

// Fills in what follows from the kind's bulk.
void SetLifeDefaults(v1::Kind& kind);

// Makes a carcass kind with the creature's bulk, and sets it as the creature's carcass.
v1::Kind MakeCarcass(const v1::Kind& base, v1::Kind& creature);

}  // namespace umwelt::content
