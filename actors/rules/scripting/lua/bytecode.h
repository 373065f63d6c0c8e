// Reads a function as Lua 5.4 dumps it. No hook or metatable can catch an assignment to an upvalue
// as it runs, but it is plain to see beforehand. So is a misspelt global.
#pragma once

#include <string_view>
#include <vector>

namespace umwelt::scripting {

struct OuterUse {
  enum class Sort { kAssignsLocal, kAssignsGlobal, kReadsGlobal };

  Sort sort;
  // A view of the dump.
  std::string_view variable;
  int line;
};

// What the function, or any within it, does with variables from outside it.
std::vector<OuterUse> OuterUsesIn(std::string_view dump);

}  // namespace umwelt::scripting
