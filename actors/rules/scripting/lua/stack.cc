#include "actors/rules/scripting/lua/stack.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "actors/rules/scripting/lua/iteration.h"

namespace umwelt::scripting {
namespace {

bool IsBooleanWord(std::string_view text) { return text == "true" || text == "false"; }

}  // namespace

std::string_view StringAt(lua_State* lua, int index) {
  size_t size = 0;
  const char* text = luaL_checklstring(lua, index, &size);
  return {text, size};
}

std::string_view TextAt(lua_State* lua, int index, std::string_view what) {
  if (lua_type(lua, index) != LUA_TSTRING)
    Raise(lua, "{} must be a text, not {}", what, luaL_typename(lua, index));
  const std::string_view text = StringAt(lua, index);
  if (text.size() > kMaxTextBytes) Raise(lua, "{} is longer than {} bytes", what, kMaxTextBytes);
  Charge(lua, static_cast<int64_t>(text.size() / 8));
  if (!IsValidUtf8(text)) Raise(lua, "{} is not UTF-8", what);
  return text;
}

std::string_view NameAt(lua_State* lua, int index, std::string_view what) {
  const std::string_view name = TextAt(lua, index, what);
  if (name.empty() || name.size() > kMaxNameBytes)
    Raise(lua, "{} must have 1 to {} bytes", what, kMaxNameBytes);
  return name;
}

double NumberAt(lua_State* lua, int index, std::string_view what, double min, double max) {
  if (lua_type(lua, index) != LUA_TNUMBER)
    Raise(lua, "{} must be a number, not {}", what, luaL_typename(lua, index));
  const double number = lua_tonumber(lua, index);
  if (!std::isfinite(number)) Raise(lua, "{} must be a finite number", what);
  if (number < min || number > max)
    Raise(lua, "{} must be from {} to {}, not {}", what, min, max, number);
  return number;
}

std::optional<Value> ValueAt(lua_State* lua, int index, std::string_view what) {
  constexpr double kAny = std::numeric_limits<double>::max();
  switch (lua_type(lua, index)) {
    case LUA_TNONE:
    case LUA_TNIL:
      return std::nullopt;
    case LUA_TBOOLEAN:
      return std::string(lua_toboolean(lua, index) != 0 ? "true" : "false");
    case LUA_TNUMBER:
      return lua_isinteger(lua, index) != 0
                 ? Numeric::Integer(lua_tointeger(lua, index))
                 : Numeric::Float(NumberAt(lua, index, what, -kAny, kAny));
    case LUA_TSTRING: {
      std::string text(TextAt(lua, index, what));
      return IsBooleanWord(text) ? Value(LiteralText{std::move(text)}) : Value(std::move(text));
    }
    default:
      Raise(lua, "{} must be a number, a text or a boolean, not {}", what,
            luaL_typename(lua, index));
  }
}

void PushValue(lua_State* lua, const Value& value) {
  if (const auto* number = std::get_if<Numeric>(&value)) {
    return number->integer() != nullptr ? lua_pushinteger(lua, *number->integer())
                                        : lua_pushnumber(lua, number->AsDouble());
  }
  const auto* text = std::get_if<std::string>(&value);
  if (text != nullptr && IsBooleanWord(*text)) return lua_pushboolean(lua, *text == "true" ? 1 : 0);
  PushText(lua, text != nullptr ? *text : std::get<LiteralText>(value).text);
}

void PushTextOrNil(lua_State* lua, std::string_view text) {
  text.empty() ? lua_pushnil(lua) : PushText(lua, text);
}

void SetText(lua_State* lua, const char* key, std::string_view text) {
  if (text.empty()) return;
  PushText(lua, text);
  lua_setfield(lua, -2, key);
}

void DefineReference(lua_State* lua, const char* type, const luaL_Reg* metamethods,
                     const luaL_Reg* methods) {
  luaL_newmetatable(lua, type);
  lua_newtable(lua);
  if (methods != nullptr) luaL_setfuncs(lua, methods, 0);
  luaL_setfuncs(lua, metamethods, 1);
  lua_pop(lua, 1);
  lua_newtable(lua);
  lua_rawsetp(lua, LUA_REGISTRYINDEX, type);
}

void PushReference(lua_State* lua, const char* type, int number) {
  lua_rawgetp(lua, LUA_REGISTRYINDEX, type);
  if (lua_rawgeti(lua, -1, number + 1) == LUA_TNIL) {
    lua_pop(lua, 1);
    *static_cast<int*>(lua_newuserdatauv(lua, sizeof(int), 0)) = number;
    luaL_setmetatable(lua, type);
    lua_pushvalue(lua, -1);
    lua_rawseti(lua, -3, number + 1);
  }
  lua_remove(lua, -2);
}

int ReferenceAt(lua_State* lua, int index, const char* type) {
  return *static_cast<const int*>(luaL_checkudata(lua, index, type));
}

bool PushMethod(lua_State* lua) {
  lua_pushvalue(lua, 2);
  if (lua_rawget(lua, lua_upvalueindex(1)) != LUA_TNIL) return true;
  lua_pop(lua, 1);
  return false;
}

void PushFields(lua_State* lua, int index) {
  index = lua_absindex(lua, index);
  const int type = luaL_getmetafield(lua, index, "__index");
  if (type == LUA_TTABLE) return;
  if (type != LUA_TNIL) lua_pop(lua, 1);
  lua_pushvalue(lua, index);
}

void ForEachField(lua_State* lua, int index, std::string_view what,
                  const std::function<void(std::string_view name)>& visit) {
  index = lua_absindex(lua, index);
  if (!lua_istable(lua, index))
    Raise(lua, "{} must be a table, not {}", what, luaL_typename(lua, index));
  luaL_checkstack(lua, LUA_MINSTACK, nullptr);
  PushSortedKeys(lua, index);
  const int keys = lua_gettop(lua);
  for (lua_Integer next = 1; lua_rawgeti(lua, keys, next) != LUA_TNIL; ++next) {
    if (lua_type(lua, -1) != LUA_TSTRING) Raise(lua, "each entry of {} needs a name", what);
    const std::string_view name = NameAt(lua, -1, "a name");
    lua_pushvalue(lua, -1);
    lua_gettable(lua, index);
    visit(name);
    lua_settop(lua, keys);
  }
  lua_settop(lua, keys - 1);
}

Arguments::Arguments(lua_State* lua, int index, std::string_view what,
                     std::initializer_list<std::string_view> keys)
    : lua_(lua), index_(lua_absindex(lua, index)) {
  ForEachField(lua, index_, fmt::format("what {} is given", what), [&](std::string_view key) {
    if (std::ranges::count(keys, key) == 0)
      Raise(lua, "{} takes no \"{}\", only {}", what, key, fmt::join(keys, ", "));
  });
}

bool Arguments::Push(const char* key) const {
  luaL_checkstack(lua_, LUA_MINSTACK, nullptr);
  if (lua_getfield(lua_, index_, key) != LUA_TNIL) return true;
  lua_pop(lua_, 1);
  return false;
}

std::string Arguments::Text(const char* key) const {
  return Push(key) ? Sanitize(TextAt(lua_, -1, key)) : "";
}

std::optional<double> Arguments::Number(const char* key, double min, double max) const {
  return Push(key) ? std::optional(NumberAt(lua_, -1, key, min, max)) : std::nullopt;
}

}  // namespace umwelt::scripting
