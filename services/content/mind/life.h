// A kind's `life`, its carcass, and what follows a player's death.
#pragma once

#include <string_view>

#include "services/content/definitions/trait_keys.h"

namespace umwelt::content {

// The kind that carcasses are made from, unless a builder names another.
inline constexpr std::string_view kCarcassBase = "carcass";

// Lays what is written over what the kind has inherited.
void ReadLife(const Value& value, const Definitions& all, v1::Kind& kind);

// Fills in what follows from the kind's bulk.
void SettleLife(v1::Kind& kind);

// Makes the kind of a creature's carcass, which has its bulk, and has the creature leave that.
v1::Kind MakeCarcass(const v1::Kind& base, v1::Kind& creature);

v1::Afterlife ReadAfterlife(const Value& value, const Definitions& all);

}  // namespace umwelt::content
