// Converts values between Lua and C++. A bad value raises an error that tells the builder what is
// expected.
#pragma once

#include <cstdlib>
#include <functional>
#include <initializer_list>
#include <lua.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include <fmt/format.h>

#include "actors/rules/core/value.h"
#include "actors/rules/scripting/lua/sandbox.h"

namespace umwelt::scripting {

inline void PushText(lua_State* lua, std::string_view text) {
  lua_pushlstring(lua, text.data(), text.size());
}

// Returns 1, the number of results, for a lua_CFunction to return.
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

// Any string, with no check of its size or encoding. A number is converted in place.
std::string_view StringAt(lua_State* lua, int index);
// `what` names the value in an error message. A view is valid while the value is on the stack.
std::string_view TextAt(lua_State* lua, int index, std::string_view what);
std::string_view NameAt(lua_State* lua, int index, std::string_view what);
double NumberAt(lua_State* lua, int index, std::string_view what, double min, double max);

// Returns nullopt for nil.
std::optional<Value> ValueAt(lua_State* lua, int index, std::string_view what);
void PushValue(lua_State* lua, const Value& value);
void PushTextOrNil(lua_State* lua, std::string_view text);
// Sets a field of the table on top, unless the text is empty.
void SetText(lua_State* lua, const char* key, std::string_view text);

// A reference is a number that is valid only in the current call. Each number has one permanent
// userdata, so two references are equal, and the same table key, whenever their numbers are. `type`
// is the name of a metatable, and its address identifies the type.
void DefineReference(lua_State* lua, const char* type, const luaL_Reg* metamethods,
                     const luaL_Reg* methods);
void PushReference(lua_State* lua, const char* type, int number);
int ReferenceAt(lua_State* lua, int index, const char* type);
// In an __index: pushes the method that is asked for, if there is one.
bool PushMethod(lua_State* lua);

// Pushes the table that stores a table's fields: the table itself, unless it is frozen.
void PushFields(lua_State* lua, int index);
// For a table whose keys are names. The value is on top during each visit.
void ForEachField(lua_State* lua, int index, std::string_view what,
                  const std::function<void(std::string_view name)>& visit);

// A table of named arguments.
class Arguments {
 public:
  // Raises an error if the table has any key that is not in `keys`.
  Arguments(lua_State* lua, int index, std::string_view what,
            std::initializer_list<std::string_view> keys);

  // These leave the value on the stack, unless it is nil.
  bool Push(const char* key) const;
  std::string Text(const char* key) const;
  std::optional<double> Number(const char* key, double min, double max) const;

 private:
  lua_State* lua_;
  int index_;
};

}  // namespace umwelt::scripting
