// What a Lua pattern would cost. Lua's matcher backtracks without running an instruction, so no
// hook can stop it. This goes the same way first, counting, and gives up in time.
#pragma once

#include <cstdint>
#include <string_view>

namespace umwelt::scripting {

enum class Matches { kFirst, kAll };

// The steps that matching takes, or more than `most`. A "^" is an anchor if `anchors`.
int64_t StepsToMatch(std::string_view text, std::string_view pattern, bool anchors, Matches matches,
                     int64_t most);

}  // namespace umwelt::scripting
