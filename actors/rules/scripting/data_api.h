// Tables, references and ids, between Lua and v1::Data.
#pragma once

#include <string_view>

#include "umwelt/v1/common.pb.h"

struct lua_State;

namespace umwelt {
class PlaceContext;
}

namespace umwelt::scripting {

// Raises an error for what cannot be kept, or is too large. `what` names it.
v1::Data DataAt(lua_State* lua, int index, std::string_view what);
// An entity that is out of the script's reach comes as its id.
void PushData(lua_State* lua, const v1::Data& data);

// For a controller: each entity becomes the Place's handle for it, and ids are left out. Returns
// whether it has any handle.
bool MakeFitToTell(const PlaceContext& place, v1::Data& data);

}  // namespace umwelt::scripting
