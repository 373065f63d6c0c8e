// Deterministic table iteration. Lua's own order differs between runs, so this goes by key:
// numbers, strings, booleans and references, and then tables and functions in order of creation.
#pragma once

#include <cstdint>
#include <map>
#include <string_view>
#include <tuple>

struct lua_State;

namespace umwelt::scripting {

// The sort key of a table key. The string view is valid while the table key is.
using KeyRank = std::tuple<int, double, int64_t, std::string_view>;

// For each table that `next` has iterated in one call: its keys, each with its position in a Lua
// list that keeps the key from being collected. Some may have been removed from the table since.
using KeyIndex = std::map<KeyRank, int>;
using KeyIndexes = std::map<const void*, KeyIndex>;

// Pushes a list of a table's keys.
void PushSortedKeys(lua_State* lua, int index);

// Replacements for Lua's `pairs` and `next`.
int Pairs(lua_State* lua);
int Next(lua_State* lua);

// Releases all that `next` has cached.
void ForgetKeyIndexes(lua_State* lua, KeyIndexes& indexes);

}  // namespace umwelt::scripting
