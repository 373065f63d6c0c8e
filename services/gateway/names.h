// What a player may be called.
#pragma once

#include <string_view>

#include <absl/status/status.h>

namespace umwelt {

// Only ASCII, so that no two names look alike and every player can type every name.
bool IsWellFormedName(std::string_view name);

// INVALID_ARGUMENT, with the rule that it breaks, unless a new account may have this name.
absl::Status CheckNewName(std::string_view name);

}  // namespace umwelt
