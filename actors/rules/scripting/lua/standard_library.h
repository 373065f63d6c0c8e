// The part of Lua's own library that scripts get: nothing that reaches outside, keeps state,
// differs between runs, or can work for long without being charged for it.
#pragma once

#include <string>
#include <string_view>

struct lua_State;

namespace umwelt::scripting {

void OpenLibrary(lua_State* lua);

// The error message for an undefined global.
std::string WhyUndefined(std::string_view name);

// Whether a C function has mutable state, as an iterator does.
bool IsStateful(lua_State* lua, int index);

}  // namespace umwelt::scripting
