// Finds what a Lua function does with variables from outside it, by reading its source. No hook or
// metatable can catch an assignment to an upvalue as it runs, and a misspelt global would otherwise
// be found only when its line runs.
#pragma once

#include <cstddef>
#include <map>
#include <set>
#include <string_view>
#include <vector>

struct lua_Debug;

namespace umwelt::scripting {

struct LuaToken {
  std::string_view text;
  int line;
};

// Without comments and spaces. Lua must have compiled `source` without error.
std::vector<LuaToken> LuaTokensOf(std::string_view source);

struct VariableUse {
  std::string_view name;
  int line;
  bool assigns;
  bool global;
  // The position among the locals in scope of the variable, or for a global of its _ENV.
  size_t slot;
  // Lua may fold a <const> local into the code, and then it is no upvalue.
  bool constant;
};

// The variable uses of one file. It follows the grammar in section 9 of the Lua 5.4 manual.
class VariableUses {
 public:
  // Lua must have compiled `source` without error. It must outlive this.
  explicit VariableUses(std::string_view source);

  // The uses of outer variables in a function and in those nested in it. `function` is from
  // lua_getinfo's "Su". That gives lines but no columns, so functions on the same lines are told
  // apart by their parameters and upvalues, and any that are still alike are all included.
  std::vector<VariableUse> OuterUsesIn(const lua_Debug& function,
                                       const std::set<std::string_view>& upvalues) const;

 private:
  class Parser;

  struct Function {
    // Of the `function` keyword and of the "(". Lua calls one or the other its first line.
    int keyword_line, parameters_line;
    size_t parameters;
    size_t first_slot;
    // Its range in `uses_`.
    size_t begin, end;
  };

  std::vector<VariableUse> uses_;
  // By last line.
  std::multimap<int, Function> functions_;
};

}  // namespace umwelt::scripting
