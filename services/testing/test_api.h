// The C++ half of what tests can call. Only the prelude calls it, and checks its arguments first.
#pragma once

struct lua_State;

namespace umwelt::tester {

// Pushes a table of functions.
void PushTestApi(lua_State* lua);

}  // namespace umwelt::tester
