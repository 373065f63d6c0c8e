// Protobuf messages as Lua tables, and back. A field has the name that it has in its .proto file.
#pragma once

#include <google/protobuf/message.h>

#include "services/testing/scripted_player.h"

struct lua_State;

namespace umwelt::tester {

// An empty text or an unset message is nil, an enumerator is a word such as "too_heavy", a Data is
// its value, and a list of Properties is a table by name. A handle in a Data becomes that thing of
// the `scene`, or else a table that has only `handle`.
void PushMessage(lua_State* lua, const google::protobuf::Message& message,
                 const ThingsByHandle& scene);

// Raises a Lua error if the table has a key or a value that the message cannot. In a Data, any
// table with a `handle` stands for that handle.
void ReadMessage(lua_State* lua, int index, std::string_view what,
                 google::protobuf::Message& message);

}  // namespace umwelt::tester
