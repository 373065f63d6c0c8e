#include "actors/rules/scripting/lua/standard_library.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>
#include <vector>

#include "actors/rules/scripting/lua/iteration.h"
#include "actors/rules/scripting/lua/patterns.h"
#include "actors/rules/scripting/lua/stack.h"

namespace umwelt::scripting {
namespace {

// What counts as one instruction.
constexpr int64_t kBytesPerInstruction = 32;
constexpr int64_t kStepsPerInstruction = 4;
constexpr int64_t kShiftsPerInstruction = 8;

// Without metatables there is no __gc or __close, which run where no budget can stop them.
constexpr auto kWithheld = std::to_array<const char*>(
    {"collectgarbage", "coroutine", "debug", "dofile", "getmetatable", "io", "load", "loadfile",
     "os", "package", "require", "setmetatable", "warn"});

std::string_view StringArgument(lua_State* lua, int index) {
  size_t size = 0;
  const char* text = luaL_checklstring(lua, index, &size);
  return {text, size};
}

// For a number of items that may be beyond any integer.
void ChargeItems(lua_State* lua, double items) {
  Charge(lua, static_cast<int64_t>(std::clamp(items, 0.0, 0x1p62)));
}

double IntegerArgument(lua_State* lua, int index, lua_Integer usual) {
  return static_cast<double>(luaL_optinteger(lua, index, usual));
}

lua_Integer LengthArgument(lua_State* lua) {
  luaL_checktype(lua, 1, LUA_TTABLE);
  return luaL_len(lua, 1);
}

// Each guard looks at a function's arguments before the function does.

// For one that works only as long as it gives results, which are charged for in any case.
int GuardNothing(lua_State* /*lua*/) { return 0; }

int GuardScan(lua_State* lua) {
  if (lua_type(lua, 1) == LUA_TSTRING)
    Charge(lua, static_cast<int64_t>(lua_rawlen(lua, 1)) / kBytesPerInstruction);
  return 0;
}

// To repeat nothing allocates nothing.
int GuardRep(lua_State* lua) {
  ChargeItems(lua, IntegerArgument(lua, 2, 0) / kBytesPerInstruction);
  return 0;
}

// The first argument, from a position as Lua counts them.
std::string_view TextFrom(lua_State* lua, lua_Integer first) {
  const std::string_view text = StringArgument(lua, 1);
  const auto size = static_cast<lua_Integer>(text.size());
  const lua_Integer skipped = first > 0 ? first - 1 : first < 0 ? size + first : 0;
  return text.substr(std::clamp<lua_Integer>(skipped, 0, size));
}

void ChargeMatch(lua_State* lua, lua_Integer first, bool anchors, Matches matches) {
  const int64_t left = std::max<int64_t>(Sandbox::Of(lua).instructions_left(), 0);
  const int64_t steps = StepsToMatch(TextFrom(lua, first), StringArgument(lua, 2), anchors, matches,
                                     (left + 1) * kStepsPerInstruction);
  Charge(lua, steps / kStepsPerInstruction);
}

int GuardMatch(lua_State* lua) {
  ChargeMatch(lua, luaL_optinteger(lua, 3, 1), true, Matches::kFirst);
  return 0;
}

int GuardFind(lua_State* lua) {
  const std::string_view wanted = StringArgument(lua, 2);
  if (lua_toboolean(lua, 4) == 0 && wanted.find_first_of("^$*+?.([%-") != std::string_view::npos)
    return GuardMatch(lua);
  // Lua compares wherever the first byte is, until it finds the rest.
  const std::string_view text = TextFrom(lua, luaL_optinteger(lua, 3, 1));
  const auto per_comparison = static_cast<int64_t>(wanted.size()) / kBytesPerInstruction;
  int64_t comparisons = 1;
  size_t at = wanted.empty() ? 0 : text.find(wanted.front());
  for (; at < text.size() && !text.substr(at).starts_with(wanted); ++comparisons) {
    Charge(lua, per_comparison);
    at = text.find(wanted.front(), at + 1);
  }
  Charge(lua, per_comparison + (comparisons / kStepsPerInstruction) +
                  (static_cast<int64_t>(std::min(at, text.size())) / kBytesPerInstruction));
  return 0;
}

// It steps over so many characters, and no further than the text goes.
int GuardOffset(lua_State* lua) {
  const auto bytes = static_cast<double>(StringArgument(lua, 1).size());
  ChargeItems(lua, std::min(std::abs(IntegerArgument(lua, 2, 0)), bytes) / kBytesPerInstruction);
  return 0;
}

int GuardGmatch(lua_State* lua) {
  ChargeMatch(lua, luaL_optinteger(lua, 3, 1), false, Matches::kAll);
  return 0;
}

int GuardGsub(lua_State* lua) {
  ChargeMatch(lua, 1, true, Matches::kAll);
  return 0;
}

int GuardShift(lua_State* lua) {
  const auto length = static_cast<double>(LengthArgument(lua));
  const bool positioned = lua_gettop(lua) == lua_tointeger(lua, lua_upvalueindex(3));
  if (positioned) ChargeItems(lua, (length - IntegerArgument(lua, 2, 0)) / kShiftsPerInstruction);
  return 0;
}

int GuardMove(lua_State* lua) {
  ChargeItems(lua, IntegerArgument(lua, 3, 0) - IntegerArgument(lua, 2, 0));
  return 0;
}

int GuardConcat(lua_State* lua) {
  ChargeItems(lua, IntegerArgument(lua, 4, LengthArgument(lua)) - IntegerArgument(lua, 3, 1));
  return 0;
}

// Lua would tell a table or a function by its address.
int HideAddresses(lua_State* lua) {
  for (int index = 1; index <= lua_gettop(lua); ++index) {
    if (!lua_istable(lua, index) && !lua_isfunction(lua, index)) continue;
    lua_pushstring(lua, luaL_typename(lua, index));
    lua_replace(lua, index);
  }
  return 0;
}

int GuardFormat(lua_State* lua) {
  const std::string_view format = StringArgument(lua, 1);
  for (size_t at = format.find('%'); at < format.size(); at = format.find('%', at + 1)) {
    at = format.find_first_not_of("-+ #.0123456789", at + 1);
    if (at >= format.size()) break;
    if (format[at] == 'p') Raise(lua, "%p is not available to scripts");
  }
  GuardScan(lua);
  return HideAddresses(lua);
}

// Both run in this one frame, so that Lua's messages still name the function.
int Guarded(lua_State* lua) {
  lua_tocfunction(lua, lua_upvalueindex(1))(lua);
  const int results = lua_tocfunction(lua, lua_upvalueindex(2))(lua);
  Charge(lua, results);
  return results;
}

// Of the table on top. `detail` is for the guard.
void Guard(lua_State* lua, const char* name, lua_CFunction guard, int detail = 0) {
  lua_pushcfunction(lua, guard);
  lua_getfield(lua, -2, name);
  lua_pushinteger(lua, detail);
  lua_pushcclosure(lua, Guarded, 3);
  lua_setfield(lua, -2, name);
}

void Replace(lua_State* lua, const char* name, lua_CFunction function) {
  function != nullptr ? lua_pushcfunction(lua, function) : lua_pushnil(lua);
  lua_setfield(lua, -2, name);
}

int ProtectedCall(lua_State* lua) {
  luaL_checkany(lua, 1);
  const int status = lua_pcall(lua, lua_gettop(lua) - 1, LUA_MULTRET, 0);
  if (status != LUA_OK && Sandbox::Of(lua).IsFinal(status)) return lua_error(lua);
  // An error costs what many instructions do.
  if (status != LUA_OK) Charge(lua, 100);
  luaL_checkstack(lua, 1, nullptr);
  lua_pushboolean(lua, status == LUA_OK ? 1 : 0);
  lua_insert(lua, 1);
  return lua_gettop(lua);
}

// Lua's own calls the handler where the error is, and so where no budget can stop it.
int ProtectedCallWithHandler(lua_State* lua) {
  luaL_checktype(lua, 2, LUA_TFUNCTION);
  lua_pushvalue(lua, 2);
  lua_insert(lua, 1);
  lua_remove(lua, 3);
  lua_pushcfunction(lua, ProtectedCall);
  lua_insert(lua, 2);
  lua_call(lua, lua_gettop(lua) - 2, LUA_MULTRET);
  if (lua_toboolean(lua, 2) != 0) return lua_gettop(lua) - 1;
  lua_pushcfunction(lua, ProtectedCall);
  lua_pushvalue(lua, 1);
  lua_pushvalue(lua, 3);
  lua_call(lua, 2, 2);
  lua_replace(lua, 3);
  lua_settop(lua, 3);
  return 2;
}

int Print(lua_State* lua) {
  HideAddresses(lua);
  std::string line;
  for (int index = 1, last = lua_gettop(lua); index <= last; ++index) {
    size_t size = 0;
    const char* text = luaL_tolstring(lua, index, &size);
    if (line.size() < kMaxTextBytes) line.append(text, std::min(size, kMaxTextBytes)) += ' ';
    lua_pop(lua, 1);
  }
  Sandbox::Of(lua).Print(lua, std::move(line));
  return 0;
}

// With no metatables, a raw access is an ordinary one. That also keeps frozen tables so.

int RawGet(lua_State* lua) {
  luaL_checktype(lua, 1, LUA_TTABLE);
  lua_settop(lua, 2);
  PushFields(lua, 1);
  lua_insert(lua, 2);
  lua_rawget(lua, 2);
  return 1;
}

int RawSet(lua_State* lua) {
  luaL_checktype(lua, 1, LUA_TTABLE);
  lua_settop(lua, 3);
  lua_settable(lua, 1);
  return 1;
}

int RawLength(lua_State* lua) {
  lua_pushinteger(lua, luaL_len(lua, 1));
  return 1;
}

// Lua's own picks pivots by the clock. A merge is stable, and is safe with any comparison.
int Sort(lua_State* lua) {
  const lua_Integer length = std::max<lua_Integer>(LengthArgument(lua), 0);
  Charge(lua, length);
  if (!lua_isnoneornil(lua, 2)) luaL_checktype(lua, 2, LUA_TFUNCTION);
  lua_settop(lua, 2);
  lua_createtable(lua, static_cast<int>(length), 0);
  for (lua_Integer i = 1; i <= length; ++i) {
    lua_geti(lua, 1, i);
    lua_rawseti(lua, 3, i);
  }
  const auto less = [lua](int a, int b) {
    Charge(lua, 1);
    lua_settop(lua, 3);
    lua_pushvalue(lua, 2);
    lua_rawgeti(lua, 3, a);
    lua_rawgeti(lua, 3, b);
    if (lua_isnil(lua, 2)) return lua_compare(lua, -2, -1, LUA_OPLT) != 0;
    lua_call(lua, 2, 1);
    return lua_toboolean(lua, -1) != 0;
  };
  std::vector<int> order(length);
  std::vector<int> merged(length);
  std::iota(order.begin(), order.end(), 1);
  const auto at = [&](lua_Integer i) { return order.begin() + std::min(i, length); };
  for (lua_Integer run = 1; run < length; run *= 2, order.swap(merged)) {
    for (lua_Integer i = 0; i < length; i += 2 * run)
      std::merge(at(i), at(i + run), at(i + run), at(i + (2 * run)), merged.begin() + i, less);
  }
  for (lua_Integer i = 0; i < length; ++i) {
    lua_rawgeti(lua, 3, order[i]);
    lua_seti(lua, 1, i + 1);
  }
  return 0;
}

int Draw(lua_State* lua) {
  Random* random = ContextOf(lua).random;
  if (random == nullptr) Raise(lua, "math.random cannot be used while the files are loaded");
  if (lua_gettop(lua) == 0) {
    lua_pushnumber(lua, random->Fraction());
    return 1;
  }
  const int last = lua_gettop(lua);
  if (last > 2) return luaL_error(lua, "wrong number of arguments");
  const lua_Integer low = last == 2 ? luaL_checkinteger(lua, 1) : 1;
  const lua_Integer high = luaL_checkinteger(lua, last);
  if (last == 1 && high == 0) {
    lua_pushinteger(lua, static_cast<lua_Integer>(random->Next()));
    return 1;
  }
  luaL_argcheck(lua, low <= high, last, "interval is empty");
  const uint64_t count = static_cast<uint64_t>(high) - static_cast<uint64_t>(low) + 1;
  const uint64_t drawn = count == 0 ? random->Next() : random->Below(count);
  const uint64_t wrapped = static_cast<uint64_t>(low) + drawn;
  lua_pushinteger(lua, static_cast<lua_Integer>(wrapped));
  return 1;
}

int RefuseSeed(lua_State* lua) {
  Raise(lua, "math.randomseed is not available to scripts; math.random is seeded already");
}

// A slip of the pen is an error, and not nil. But a file may ask whether another has defined a
// name.
int MissingGlobal(lua_State* lua) {
  if (lua_type(lua, 2) != LUA_TSTRING) return 0;
  const std::string_view name = lua_tostring(lua, 2);
  if (ContextOf(lua).manifest == nullptr || std::ranges::count(kWithheld, name) > 0)
    Raise(lua, "{}", WhyUndefined(name));
  return 0;
}

void OpenStrings(lua_State* lua) {
  luaL_requiref(lua, LUA_STRLIBNAME, luaopen_string, 1);
  Replace(lua, "dump", nullptr);
  for (const char* name : {"pack", "packsize", "unpack"}) Guard(lua, name, GuardScan);
  Guard(lua, "byte", GuardNothing);
  Guard(lua, "find", GuardFind);
  Guard(lua, "format", GuardFormat);
  Guard(lua, "gmatch", GuardGmatch);
  Guard(lua, "gsub", GuardGsub);
  Guard(lua, "match", GuardMatch);
  Guard(lua, "rep", GuardRep);
  luaL_requiref(lua, LUA_UTF8LIBNAME, luaopen_utf8, 1);
  Guard(lua, "codepoint", GuardNothing);
  Guard(lua, "len", GuardScan);
  Guard(lua, "offset", GuardOffset);
  lua_pop(lua, 2);
}

void OpenTables(lua_State* lua) {
  luaL_requiref(lua, LUA_TABLIBNAME, luaopen_table, 1);
  Guard(lua, "concat", GuardConcat);
  // With this many arguments, the second is a position, after which all items shift.
  Guard(lua, "insert", GuardShift, 3);
  Guard(lua, "remove", GuardShift, 2);
  Guard(lua, "move", GuardMove);
  Guard(lua, "unpack", GuardNothing);
  Replace(lua, "sort", Sort);
  lua_pop(lua, 1);
}

}  // namespace

void OpenLibrary(lua_State* lua) {
  OpenStrings(lua);
  OpenTables(lua);
  luaL_requiref(lua, LUA_MATHLIBNAME, luaopen_math, 1);
  Replace(lua, "random", Draw);
  Replace(lua, "randomseed", RefuseSeed);

  luaL_requiref(lua, LUA_GNAME, luaopen_base, 1);
  for (const char* name : kWithheld) Replace(lua, name, nullptr);
  Guard(lua, "tonumber", GuardScan);
  Guard(lua, "tostring", HideAddresses);
  Replace(lua, "next", Next);
  Replace(lua, "pairs", Pairs);
  Replace(lua, "pcall", ProtectedCall);
  Replace(lua, "print", Print);
  Replace(lua, "rawget", RawGet);
  Replace(lua, "rawlen", RawLength);
  Replace(lua, "rawset", RawSet);
  Replace(lua, "xpcall", ProtectedCallWithHandler);
  lua_newtable(lua);
  Replace(lua, "__index", MissingGlobal);
  lua_setmetatable(lua, -2);
  lua_pop(lua, 2);
}

std::string WhyUndefined(std::string_view name) {
  return std::ranges::count(kWithheld, name) > 0
             ? fmt::format("{} is not available to scripts", name)
             : fmt::format("\"{}\" is not defined", name);
}

bool IsStateful(lua_State* lua, int index) {
  if (lua_tocfunction(lua, index) == Guarded || lua_getupvalue(lua, index, 1) == nullptr)
    return false;
  lua_pop(lua, 1);
  return true;
}

}  // namespace umwelt::scripting
