// The Lua half of what tests can call, which the build puts into the binary.
#pragma once

#include <array>
#include <string_view>

namespace umwelt::tester {

// expect.lua and world.lua, to be run in that order. Each is given the table of test_api.cc.
std::array<std::string_view, 2> PreludeSources();

}  // namespace umwelt::tester
