// Makes sure that no call can leave anything in a sandbox for the next. So any sandbox can serve
// any Place or brain, on any thread, and a shard that moves leaves nothing behind.
#pragma once

#include "umwelt/v1/world.pb.h"

struct lua_State;

namespace umwelt::scripting {

// Pops a list, and freezes each table that is reachable from it. A reachable function that could
// keep state, or reads an undefined global, is a fault in the context's notes.
void Freeze(lua_State* lua, const v1::World& content);

}  // namespace umwelt::scripting
