// What a player may be called.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include <absl/status/status.h>

#include "umwelt/v1/world.pb.h"

namespace umwelt {

// Only ASCII, so that no two names look alike and every player can type every name.
bool IsWellFormedName(std::string_view name);

// INVALID_ARGUMENT, with the rule that it breaks, unless a new account may have this name.
absl::Status CheckNewName(std::string_view name);

// The proper name of something in the world, if a player called `name` would answer to what others
// type for it. "Tom" and "tom-2" would answer for the creature "Old Tom".
std::optional<std::string> FindNameConflict(const v1::World& world, std::string_view name);

}  // namespace umwelt
