// Values on their way between Lua and the rules. Whatever does not fit raises an error that tells
// the builder what would.
#pragma once

#include <cstdlib>
#include <functional>
#include <initializer_list>
#include <lua.hpp>
#include <optional>
#include <string>
#include <string_view>

#include <fmt/format.h>

#include "actors/rules/core/value.h"
#include "actors/rules/scripting/lua/sandbox.h"

namespace umwelt::scripting {

inline void PushText(lua_State* lua, std::string_view text) {
  lua_pushlstring(lua, text.data(), text.size());
}

// Returns how many values that is.
inline int PushFlag(lua_State* lua, bool flag) {
  lua_pushboolean(lua, flag ? 1 : 0);
  return 1;
}

template <typename... Parts>
[[noreturn]] void Raise(lua_State* lua, fmt::format_string<Parts...> message, Parts&&... parts) {
  PushText(lua, fmt::format(message, std::forward<Parts>(parts)...));
  lua_error(lua);
  std::abort();
}

inline CallContext& ContextOf(lua_State* lua) { return Sandbox::Of(lua).context(); }
inline void Charge(lua_State* lua, int64_t instructions) {
  Sandbox::Of(lua).Charge(lua, instructions);
}

// `what` names the value in a message. A view lasts while the value is on the stack.
std::string_view TextAt(lua_State* lua, int index, std::string_view what);
std::string_view NameAt(lua_State* lua, int index, std::string_view what);
double NumberAt(lua_State* lua, int index, std::string_view what, double least, double most);

// Nothing is nil.
std::optional<Value> ValueAt(lua_State* lua, int index, std::string_view what);
void PushValue(lua_State* lua, const Value& value);
// Nil if it is empty.
void PushTextOrNil(lua_State* lua, std::string_view text);
// Sets a field of the table on top, unless the text is empty.
void SetText(lua_State* lua, const char* key, std::string_view text);

// A reference is a number that means something to the present call alone. Each has one userdata for
// good, so that two are equal, and the same key, whenever their numbers are. `type` is the name of
// a metatable, and its address is the type's identity.
void DefineReference(lua_State* lua, const char* type, const luaL_Reg* metamethods,
                     const luaL_Reg* methods);
void PushReference(lua_State* lua, const char* type, int number);
int ReferenceAt(lua_State* lua, int index, const char* type);
// In an __index: pushes the method that is asked for, if there is one.
bool PushMethod(lua_State* lua);

// Pushes the table that has a table's fields: itself, unless it is frozen.
void PushFields(lua_State* lua, int index);
// For a table whose keys are names. The value is on top during each visit.
void ForEachField(lua_State* lua, int index, std::string_view what,
                  const std::function<void(std::string_view name)>& visit);

// A table of named arguments.
class Arguments {
 public:
  // It must have none but `keys`.
  Arguments(lua_State* lua, int index, std::string_view what,
            std::initializer_list<std::string_view> keys);

  // Each leaves the value on the stack, unless it is nil.
  bool Push(const char* key) const;
  std::string Text(const char* key) const;
  std::optional<double> Number(const char* key, double least, double most) const;

 private:
  lua_State* lua_;
  int index_;
};

}  // namespace umwelt::scripting
