// The default folder for a user's stores and tokens.
#pragma once

#include <cstdlib>
#include <filesystem>
#include <optional>

namespace umwelt {

// ~/.local/state/umwelt, or under XDG_STATE_HOME. It may not exist yet.
inline std::optional<std::filesystem::path> StateFolder() {
  const auto variable = [](const char* name) {
    const char* value = std::getenv(name);
    return std::filesystem::path(value == nullptr ? "" : value);
  };
  std::filesystem::path state = variable("XDG_STATE_HOME");
  if (!state.is_absolute()) state = variable("HOME") / ".local/state";
  if (!state.is_absolute()) return std::nullopt;
  return state / "umwelt";
}

}  // namespace umwelt
