// What has been built in since world format 1 was released. A world may have had these names first,
// so its own verb or property takes precedence. For loops, see LoopSpec::replaceable.
#pragma once

#include <algorithm>
#include <array>
#include <string>
#include <string_view>

namespace umwelt {

inline bool IsLaterVerb(std::string_view name) {
  constexpr auto kNames = std::to_array<std::string_view>(
      {"face", "follow", "greet", "map", "nod", "pat", "run", "sneak", "stop", "talk"});
  return std::ranges::count(kNames, name) > 0;
}

// Among the methods that scripts can call on any entity.
inline bool IsLaterMethod(std::string_view name) {
  return name == "seems_to_be" || name == "blame";
}

// What a built-in verb is called once a script has taken its name. No script's verb has a blank.
inline std::string SpareNameOf(std::string_view verb) { return "built-in " + std::string(verb); }

}  // namespace umwelt
