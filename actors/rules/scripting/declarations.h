// `verb`, `kind`, `place`, `service`, `channel`, `loop` and `condition`, which fill in the manifest
// as the files run.
#pragma once

#include "actors/rules/scripting/manifest.h"

struct lua_State;

namespace umwelt::scripting {

void OpenDeclarations(lua_State* lua);

// Pushes the list of every function that has been declared, by its number.
void PushHandlers(lua_State* lua);

}  // namespace umwelt::scripting
