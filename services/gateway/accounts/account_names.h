// What a player may be called.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include <absl/status/status.h>

#include "umwelt/v1/world.pb.h"

namespace umwelt {

// INVALID_ARGUMENT, with the rule that it breaks, unless a new character may have this name, which
// NormalizeName has given.
absl::Status CheckNewName(std::string_view name);

// A name such as "Wren482", which may be taken. Later attempts have more digits.
std::string MakeUpName(int attempt);

// The proper name of something in the world, if a player called `name` would answer to what others
// type for it. "Tom" and "tom-2" would answer for the creature "Old Tom", and "Torn" would be
// taken for it.
std::optional<std::string> FindNameConflict(const v1::World& world, std::string_view name);

}  // namespace umwelt
