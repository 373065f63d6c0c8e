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
constexpr auto kForbiddenGlobals = std::to_array<const char*>(
    {"collectgarbage", "coroutine", "debug", "dofile", "getmetatable", "io", "load", "loadfile",
     "os", "package", "require", "setmetatable", "warn"});

// `items` may be too large for any integer type.
void ChargeItems(lua_State* lua, double items) {
  Charge(lua, static_cast<int64_t>(std::clamp(items, 0.0, 0x1p62)));
}

double IntegerArgument(lua_State* lua, int index, lua_Integer fallback) {
  return static_cast<double>(luaL_optinteger(lua, index, fallback));
}

lua_Integer LengthArgument(lua_State* lua) {
  luaL_checktype(lua, 1, LUA_TTABLE);
  return luaL_len(lua, 1);
}

// A guard runs before a library function, and charges for the work that its arguments imply.

// For a function whose work is proportional to its results, which are always charged for.
void GuardNothing(lua_State* /*lua*/) {}

void GuardScan(lua_State* lua) {
  if (lua_type(lua, 1) == LUA_TSTRING)
    Charge(lua, static_cast<int64_t>(lua_rawlen(lua, 1)) / kBytesPerInstruction);
}

// Repeating an empty string allocates nothing, so the memory budget would not stop it.
void GuardRep(lua_State* lua) {
  ChargeItems(lua, IntegerArgument(lua, 2, 0) / kBytesPerInstruction);
}

// The first argument, from a position as Lua counts them.
std::string_view TextFrom(lua_State* lua, lua_Integer first) {
  const std::string_view text = StringAt(lua, 1);
  const auto size = static_cast<lua_Integer>(text.size());
  const lua_Integer skipped = first > 0 ? first - 1 : first < 0 ? size + first : 0;
  return text.substr(std::clamp<lua_Integer>(skipped, 0, size));
}

void ChargeMatch(lua_State* lua, lua_Integer first, bool anchors, Matches matches) {
  const int64_t left = std::max<int64_t>(Sandbox::Of(lua).instructions_left(), 0);
  const int64_t steps = StepsToMatch(TextFrom(lua, first), StringAt(lua, 2), anchors, matches,
                                     (left + 1) * kStepsPerInstruction);
  Charge(lua, steps / kStepsPerInstruction);
}

void GuardMatch(lua_State* lua) {
  ChargeMatch(lua, luaL_optinteger(lua, 3, 1), true, Matches::kFirst);
}

void GuardFind(lua_State* lua) {
  const std::string_view wanted = StringAt(lua, 2);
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
}

// utf8.offset steps over n characters, but no further than the end of the text.
void GuardOffset(lua_State* lua) {
  const auto bytes = static_cast<double>(StringAt(lua, 1).size());
  ChargeItems(lua, std::min(std::abs(IntegerArgument(lua, 2, 0)), bytes) / kBytesPerInstruction);
}

void GuardGmatch(lua_State* lua) {
  ChargeMatch(lua, luaL_optinteger(lua, 3, 1), false, Matches::kAll);
}

void GuardGsub(lua_State* lua) { ChargeMatch(lua, 1, true, Matches::kAll); }

// With `kArguments` arguments, the second is a position, after which all items shift.
template <int kArguments>
void GuardShift(lua_State* lua) {
  const auto length = static_cast<double>(LengthArgument(lua));
  if (lua_gettop(lua) == kArguments)
    ChargeItems(lua, (length - IntegerArgument(lua, 2, 0)) / kShiftsPerInstruction);
}

void GuardMove(lua_State* lua) {
  ChargeItems(lua, IntegerArgument(lua, 3, 0) - IntegerArgument(lua, 2, 0));
}

void GuardConcat(lua_State* lua) {
  ChargeItems(lua, IntegerArgument(lua, 4, LengthArgument(lua)) - IntegerArgument(lua, 3, 1));
}

// Lua would print a table or a function as its address, which differs between runs.
void HideAddresses(lua_State* lua) {
  for (int index = 1; index <= lua_gettop(lua); ++index) {
    if (!lua_istable(lua, index) && !lua_isfunction(lua, index)) continue;
    lua_pushstring(lua, luaL_typename(lua, index));
    lua_replace(lua, index);
  }
}

void GuardFormat(lua_State* lua) {
  const std::string_view format = StringAt(lua, 1);
  for (size_t at = format.find('%'); at < format.size(); at = format.find('%', at + 1)) {
    at = format.find_first_not_of("-+ #.0123456789", at + 1);
    if (at >= format.size()) break;
    if (format[at] == 'p') Raise(lua, "%p is not available to scripts");
  }
  GuardScan(lua);
  HideAddresses(lua);
}

// Wraps a function of the table on top. The guard and the function run in one frame, so that Lua's
// error messages still name the function.
template <void (*kGuard)(lua_State*)>
void Guard(lua_State* lua, const char* name) {
  const lua_CFunction guarded = [](lua_State* call) {
    kGuard(call);
    const int results = lua_tocfunction(call, lua_upvalueindex(1))(call);
    Charge(call, results);
    return results;
  };
  lua_getfield(lua, -1, name);
  lua_pushcclosure(lua, guarded, 1);
  lua_setfield(lua, -2, name);
}

void Replace(lua_State* lua, const char* name, lua_CFunction function) {
  function != nullptr ? lua_pushcfunction(lua, function) : lua_pushnil(lua);
  lua_setfield(lua, -2, name);
}

int ProtectedCall(lua_State* lua) {
  luaL_checkany(lua, 1);
  const int status = lua_pcall(lua, lua_gettop(lua) - 1, LUA_MULTRET, 0);
  if (status != LUA_OK && Sandbox::Of(lua).IsUncatchable(status)) return lua_error(lua);
  // An error costs what many instructions do.
  if (status != LUA_OK) Charge(lua, 100);
  luaL_checkstack(lua, 1, nullptr);
  lua_pushboolean(lua, status == LUA_OK ? 1 : 0);
  lua_insert(lua, 1);
  return lua_gettop(lua);
}

// Lua's own xpcall runs the handler at the point of the error, where no budget can stop it.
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

// Scripts have no metatables, so a raw access can be an ordinary one, which respects frozen tables.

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

// Lua's own sort picks pivots by the clock. A merge sort is stable, and safe with any comparison.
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

int MathRandom(lua_State* lua) {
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

// A misspelt global is an error, and not nil. But while loading, a file may test for a name.
int MissingGlobal(lua_State* lua) {
  if (lua_type(lua, 2) != LUA_TSTRING) return 0;
  const std::string_view name = lua_tostring(lua, 2);
  if (ContextOf(lua).manifest == nullptr || std::ranges::count(kForbiddenGlobals, name) > 0)
    Raise(lua, "{}", WhyUndefined(name));
  return 0;
}

void OpenStrings(lua_State* lua) {
  luaL_requiref(lua, LUA_STRLIBNAME, luaopen_string, 1);
  Replace(lua, "dump", nullptr);
  for (const char* name : {"pack", "packsize", "unpack"}) Guard<GuardScan>(lua, name);
  Guard<GuardNothing>(lua, "byte");
  Guard<GuardFind>(lua, "find");
  Guard<GuardFormat>(lua, "format");
  Guard<GuardGmatch>(lua, "gmatch");
  Guard<GuardGsub>(lua, "gsub");
  Guard<GuardMatch>(lua, "match");
  Guard<GuardRep>(lua, "rep");
  luaL_requiref(lua, LUA_UTF8LIBNAME, luaopen_utf8, 1);
  Guard<GuardNothing>(lua, "codepoint");
  Guard<GuardScan>(lua, "len");
  Guard<GuardOffset>(lua, "offset");
  lua_pop(lua, 2);
}

void OpenTableLibrary(lua_State* lua) {
  luaL_requiref(lua, LUA_TABLIBNAME, luaopen_table, 1);
  Guard<GuardConcat>(lua, "concat");
  Guard<GuardShift<3>>(lua, "insert");
  Guard<GuardShift<2>>(lua, "remove");
  Guard<GuardMove>(lua, "move");
  Guard<GuardNothing>(lua, "unpack");
  Replace(lua, "sort", Sort);
  lua_pop(lua, 1);
}

}  // namespace

void OpenLibrary(lua_State* lua) {
  OpenStrings(lua);
  OpenTableLibrary(lua);
  luaL_requiref(lua, LUA_MATHLIBNAME, luaopen_math, 1);
  Replace(lua, "random", MathRandom);
  Replace(lua, "randomseed", RefuseSeed);

  luaL_requiref(lua, LUA_GNAME, luaopen_base, 1);
  for (const char* name : kForbiddenGlobals) Replace(lua, name, nullptr);
  Guard<GuardScan>(lua, "tonumber");
  Guard<HideAddresses>(lua, "tostring");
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
  return std::ranges::count(kForbiddenGlobals, name) > 0
             ? fmt::format("{} is not available to scripts", name)
             : fmt::format("\"{}\" is not defined", name);
}

bool IsStateful(lua_State* lua, int index) {
  if (lua_getupvalue(lua, index, 1) == nullptr) return false;
  const bool guarded = lua_iscfunction(lua, -1) != 0;
  lua_pop(lua, 1);
  return !guarded;
}

}  // namespace umwelt::scripting
