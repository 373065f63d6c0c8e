// Going through a table. Lua's own order differs from run to run, so ours is that of the keys:
// numbers, texts, booleans and references, and then tables and functions as they were made.
#pragma once

#include <cstdint>
#include <map>
#include <string_view>
#include <tuple>

struct lua_State;

namespace umwelt::scripting {

// Sorts as its key does. The view lasts as long as the key.
using KeyRank = std::tuple<int, double, int64_t, std::string_view>;

// For each table that `next` has been through in one call: its keys, each with its position in a
// list that keeps it from the collector. Some may have been cleared since.
using KeyIndex = std::map<KeyRank, int>;
using KeyIndexes = std::map<const void*, KeyIndex>;

// Pushes a list of a table's keys.
void PushSortedKeys(lua_State* lua, int index);

// Lua's functions of these names.
int Pairs(lua_State* lua);
int Next(lua_State* lua);

// Lets the collector have all that `next` has kept.
void ForgetKeyIndexes(lua_State* lua, KeyIndexes& indexes);

}  // namespace umwelt::scripting
