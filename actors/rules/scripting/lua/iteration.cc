#include "actors/rules/scripting/lua/iteration.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "actors/rules/scripting/lua/stack.h"

namespace umwelt::scripting {
namespace {

constexpr int kInstructionsPerKey = 8;

// Their addresses are keys in the registry.
constexpr char kKeyListsKey = 0;
constexpr char kWatcherKey = 0;

// A C function with no upvalues is not allocated, so it has no serial number, only a code address.
bool IsLightFunction(lua_State* lua, int index) {
  if (lua_iscfunction(lua, index) == 0) return false;
  if (lua_getupvalue(lua, index, 1) == nullptr) return true;
  lua_pop(lua, 1);
  return false;
}

KeyRank RankOf(lua_State* lua, int index) {
  switch (lua_type(lua, index)) {
    case LUA_TNUMBER:
      return {0, lua_tonumber(lua, index), lua_tointeger(lua, index), ""};
    case LUA_TSTRING:
      return {1, 0, 0, StringAt(lua, index)};
    case LUA_TBOOLEAN:
      return {2, 0, lua_toboolean(lua, index), ""};
    case LUA_TUSERDATA: {
      // References of different types may have the same number.
      const int number = *static_cast<const int*>(lua_touserdata(lua, index));
      lua_getmetatable(lua, index);
      const int64_t type = Sandbox::SerialOf(lua_topointer(lua, -1));
      lua_pop(lua, 1);
      return {3, number, type, ""};
    }
    default:
      const void* address = lua_topointer(lua, index);
      if (IsLightFunction(lua, index)) return {4, 0, reinterpret_cast<intptr_t>(address), ""};
      return {5, 0, Sandbox::SerialOf(address), ""};
  }
}

// The iterator of `pairs`. Its upvalues are the table, its keys, and how many of those are done.
int NextPair(lua_State* lua) {
  lua_Integer done = lua_tointeger(lua, lua_upvalueindex(3));
  while (lua_rawgeti(lua, lua_upvalueindex(2), ++done) != LUA_TNIL) {
    lua_pushvalue(lua, -1);
    if (lua_gettable(lua, lua_upvalueindex(1)) != LUA_TNIL) {
      lua_pushinteger(lua, done);
      lua_replace(lua, lua_upvalueindex(3));
      return 2;
    }
    lua_pop(lua, 2);
    Charge(lua, 1);
  }
  return 1;
}

// Pops a key and pushes table[key], first making that a new table if it is nil. Returns if it was.
bool PushOrCreateTable(lua_State* lua, int table) {
  table = lua_absindex(lua, table);
  lua_pushvalue(lua, -1);
  const bool made = lua_rawget(lua, table) == LUA_TNIL;
  if (made) {
    lua_pop(lua, 1);
    lua_newtable(lua);
    lua_pushvalue(lua, -2);
    lua_pushvalue(lua, -2);
    lua_rawset(lua, table);
  }
  lua_remove(lua, -2);
  return made;
}

bool PushRegistered(lua_State* lua, const char& key) {
  lua_pushlightuserdata(lua, const_cast<char*>(&key));
  return PushOrCreateTable(lua, LUA_REGISTRYINDEX);
}

// Pushes the list of keys for the first argument's KeyIndex.
void PushKeyList(lua_State* lua) {
  PushRegistered(lua, kKeyListsKey);
  lua_pushvalue(lua, 1);
  PushOrCreateTable(lua, -2);
  lua_remove(lua, -2);
}

// Pops a key and adds it to the index.
void IndexKey(lua_State* lua, KeyIndex& index, int list) {
  Charge(lua, kInstructionsPerKey);
  const int position = static_cast<int>(lua_rawlen(lua, list)) + 1;
  const bool fresh = index.try_emplace(RankOf(lua, -1), position).second;
  fresh ? lua_rawseti(lua, list, position) : lua_pop(lua, 1);
}

// The __newindex of a table that `next` has iterated.
int AddKey(lua_State* lua) {
  lua_pushvalue(lua, 2);
  lua_pushvalue(lua, 3);
  lua_rawset(lua, 1);
  KeyIndexes& indexes = Sandbox::Of(lua).key_indexes();
  const auto index = indexes.find(lua_topointer(lua, 1));
  if (index == indexes.end() || lua_isnil(lua, 3)) return 0;
  PushKeyList(lua);
  // A table stores the key 2.0 as 2.
  int whole = 0;
  const lua_Integer integer = lua_tointegerx(lua, 2, &whole);
  whole != 0 && lua_type(lua, 2) == LUA_TNUMBER ? lua_pushinteger(lua, integer)
                                                : lua_pushvalue(lua, 2);
  IndexKey(lua, index->second, lua_gettop(lua) - 1);
  return 0;
}

// Makes the first argument call AddKey for each new key. A frozen table gains none.
void WatchKeys(lua_State* lua) {
  if (lua_getmetatable(lua, 1) == 0) {
    PushRegistered(lua, kWatcherKey);
    lua_pushvalue(lua, -1);
    lua_setmetatable(lua, 1);
  }
  if (lua_getfield(lua, -1, "__newindex") == LUA_TNIL) {
    lua_pushcfunction(lua, AddKey);
    lua_setfield(lua, -3, "__newindex");
  }
  lua_pop(lua, 2);
}

}  // namespace

void PushSortedKeys(lua_State* lua, int index) {
  PushFields(lua, index);
  lua_newtable(lua);
  const int found = lua_gettop(lua);
  std::vector<std::pair<KeyRank, int>> ranks;
  for (lua_pushnil(lua); lua_next(lua, found - 1) != 0;) {
    Charge(lua, kInstructionsPerKey);
    ranks.emplace_back(RankOf(lua, -2), ranks.size() + 1);
    lua_copy(lua, -2, -1);
    lua_rawseti(lua, found, ranks.back().second);
  }
  std::ranges::sort(ranks);
  lua_createtable(lua, static_cast<int>(ranks.size()), 0);
  for (lua_Integer position = 0; const auto& [rank, slot] : ranks) {
    lua_rawgeti(lua, found, slot);
    lua_rawseti(lua, -2, ++position);
  }
  lua_replace(lua, found - 1);
  lua_pop(lua, 1);
}

int Pairs(lua_State* lua) {
  luaL_checktype(lua, 1, LUA_TTABLE);
  lua_settop(lua, 1);
  PushSortedKeys(lua, 1);
  lua_pushinteger(lua, 0);
  lua_pushcclosure(lua, NextPair, 3);
  return 1;
}

// Returns the least key above the second argument, which need no longer be in the table.
int Next(lua_State* lua) {
  constexpr int kFields = 3;
  constexpr int kList = 4;
  luaL_checktype(lua, 1, LUA_TTABLE);
  lua_settop(lua, 2);
  PushFields(lua, 1);
  PushKeyList(lua);
  const auto [entry, fresh] = Sandbox::Of(lua).key_indexes().try_emplace(lua_topointer(lua, 1));
  KeyIndex& index = entry->second;
  if (fresh) {
    WatchKeys(lua);
    for (lua_pushnil(lua); lua_next(lua, kFields) != 0; IndexKey(lua, index, kList))
      lua_copy(lua, -2, -1);
  }
  auto key = lua_isnil(lua, 2) ? index.begin() : index.upper_bound(RankOf(lua, 2));
  for (; key != index.end(); key = index.erase(key)) {
    lua_rawgeti(lua, kList, key->second);
    lua_pushvalue(lua, -1);
    if (lua_rawget(lua, kFields) != LUA_TNIL) return 2;
    lua_pop(lua, 2);
  }
  lua_pushnil(lua);
  return 1;
}

void ForgetKeyIndexes(lua_State* lua, KeyIndexes& indexes) {
  indexes.clear();
  lua_pushnil(lua);
  lua_rawsetp(lua, LUA_REGISTRYINDEX, &kKeyListsKey);
}

}  // namespace umwelt::scripting
