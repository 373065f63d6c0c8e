// A script's ids: values that name a Place, an entity or a service for good. A script can compare
// and store one, and send to it, but has no way to turn it into text.
#pragma once

#include <string>
#include <string_view>

#include "umwelt/v1/common.pb.h"

struct lua_State;

namespace umwelt::scripting {

// Defines the type, `player_named` and `name_key`.
void OpenIdsApi(lua_State* lua);

bool IsId(lua_State* lua, int index);
void PushId(lua_State* lua, const v1::Address& address);
// Takes an id, an entity, `here`, a Place's key or "TYPE/KEY".
v1::Address AddressAt(lua_State* lua, int index);

// The key of a service or of an instance: a line of text, an entity or an id. It is kept as a text,
// from which PushKey gives back the line or the id.
std::string KeyAt(lua_State* lua, int index, std::string_view what);
void PushKey(lua_State* lua, const std::string& key);

// `service(type, key)`, and `entity:id()`.
int IdOfService(lua_State* lua);
int IdOfEntity(lua_State* lua);

}  // namespace umwelt::scripting
