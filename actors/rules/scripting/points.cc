#include "actors/rules/scripting/points.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <utility>

#include "actors/rules/ground/ground.h"
#include "actors/rules/perception/scene.h"
#include "actors/rules/scripting/lua/stack.h"

namespace umwelt::scripting {
namespace {

// Pushes a table's field by its name, or else by its number.
bool PushPart(lua_State* lua, int table, const char* name, int number) {
  if (lua_getfield(lua, table, name) != LUA_TNIL) return true;
  lua_pop(lua, 1);
  return lua_geti(lua, table, number) != LUA_TNIL;
}

Vec CentreOfCellAt(lua_State* lua, int index, const Ground* ground) {
  if (ground == nullptr) Raise(lua, "this Place has no ground, and so no cells");
  if (!lua_istable(lua, index))
    Raise(lua, "a cell must be {{column, row}}, not {}", luaL_typename(lua, index));
  const auto part = [&](const char* name, int number, int count) {
    PushPart(lua, index, name, number);
    const double value = NumberAt(lua, -1, fmt::format("a cell's {}", name), 0, count - 1);
    if (value != std::floor(value)) Raise(lua, "a cell's {} must be a whole number", name);
    return static_cast<int>(value);
  };
  return ground->CentreOf({part("column", 1, ground->columns()), part("row", 2, ground->rows())});
}

}  // namespace

Vec PointAt(lua_State* lua, int index, std::string_view what, const Ground* ground) {
  constexpr double kAny = std::numeric_limits<double>::max();
  // Far outside any Place. A player may type more, which must not make distances overflow.
  constexpr double kFarthest = 1e9;
  index = lua_absindex(lua, index);
  if (!lua_istable(lua, index)) {
    Raise(lua, "{} must be a point, such as {{x = 1, y = 2}}, not {}", what,
          luaL_typename(lua, index));
  }
  luaL_checkstack(lua, LUA_MINSTACK, nullptr);
  const int top = lua_gettop(lua);
  const auto part = [&](const char* name, int number) {
    if (!PushPart(lua, index, name, number) && number == 3) return 0.0;
    const double metres = NumberAt(lua, -1, fmt::format("the {} of {}", name, what), -kAny, kAny);
    return std::clamp(metres, -kFarthest, kFarthest);
  };
  const Vec spot = lua_getfield(lua, index, "cell") != LUA_TNIL
                       ? CentreOfCellAt(lua, top + 1, ground)
                       : Vec{part("x", 1), part("y", 2), part("z", 3)};
  lua_settop(lua, top);
  return spot;
}

void PushPoint(lua_State* lua, Vec spot) {
  lua_createtable(lua, 0, 3);
  for (const auto& [name, metres] : {std::pair("x", spot.x), {"y", spot.y}, {"z", spot.z}}) {
    lua_pushnumber(lua, metres + 0.0);  // Turns -0 into 0.
    lua_setfield(lua, -2, name);
  }
}

void SetPoint(lua_State* lua, Vec spot) {
  PushPoint(lua, spot);
  lua_setfield(lua, -2, "position");
}

void PushPerceivedMotion(lua_State* lua, const Thing& thing, std::string_view name, Time now) {
  const bool placed = thing.handle != Handle::kNone && !thing.remote && !thing.IsUnseenDoor();
  const bool watched = placed && (thing.self || thing.seen());
  const Vec velocity = thing.motion.end > now ? thing.motion.velocity() : Vec();
  if (name == "position" && placed) {
    PushPoint(lua, thing.motion.At(now));
  } else if (name == "facing" && watched && thing.holder == Handle::kNone) {
    lua_pushnumber(lua, thing.facing);
  } else if (name == "heading" && watched && velocity != Vec()) {
    lua_pushnumber(lua, Bearing(Vec(), velocity));
  } else if (name == "speed" && watched) {
    lua_pushnumber(lua, Distance(Vec(), velocity));
  } else {
    lua_pushnil(lua);
  }
}

}  // namespace umwelt::scripting
