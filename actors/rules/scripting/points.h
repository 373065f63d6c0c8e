// Spots in a Place, as scripts read and write them.
#pragma once

#include <string_view>

#include "actors/rules/core/geometry.h"

struct lua_State;

namespace umwelt {
class Ground;
struct Thing;
}  // namespace umwelt

namespace umwelt::scripting {

// Takes {x=, y=, z=}, {x, y, z} or {cell = {column, row}}, with z optional. `ground` may be null.
Vec PointAt(lua_State* lua, int index, std::string_view what, const Ground* ground);

// Pushes a new table with x, y and z.
void PushPoint(lua_State* lua, Vec spot);
// Sets the field `position` of the table on top.
void SetPoint(lua_State* lua, Vec spot);

// Pushes a percept's `position`, `facing`, `heading` or `speed`. Nil for what was not perceived,
// and for any other name.
void PushPerceivedMotion(lua_State* lua, const Thing& thing, std::string_view name, Time now);

}  // namespace umwelt::scripting
