// The values of ChronicleEntry.cause_of_death.
#pragma once

#include <string_view>

namespace umwelt {

inline constexpr std::string_view kStarvation = "starvation";
inline constexpr std::string_view kOldAge = "old_age";
inline constexpr std::string_view kKilled = "killed";
inline constexpr std::string_view kGrazed = "grazed";
// By a script, and after no blow.
inline constexpr std::string_view kScriptedDeath = "script";

}  // namespace umwelt
