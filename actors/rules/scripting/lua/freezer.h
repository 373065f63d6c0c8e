// Makes sure that no call can leave anything in a sandbox for the next. So any sandbox can serve
// any Place or brain, on any thread, and a shard that moves leaves nothing behind.
#pragma once

struct lua_State;

namespace umwelt::scripting {

// Freezes each table that can be reached from the list on top of the stack, which it takes off.
// What cannot be frozen is a fault in the context's notes.
void Freeze(lua_State* lua);

}  // namespace umwelt::scripting
