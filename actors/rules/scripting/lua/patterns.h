// The cost of a Lua pattern match. Lua's matcher backtracks without running an instruction, so no
// hook can stop it. This does a dry run of the match first, counting steps, and stops at a limit.
#pragma once

#include <cstdint>
#include <string_view>

namespace umwelt::scripting {

enum class Matches { kFirst, kAll };

// The steps that matching takes, or more than `max_steps`. A "^" is an anchor if `anchors`.
int64_t StepsToMatch(std::string_view text, std::string_view pattern, bool anchors, Matches matches,
                     int64_t max_steps);

}  // namespace umwelt::scripting
