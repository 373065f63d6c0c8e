// Reads a function as Lua 5.4 dumps it. No hook or metatable can catch an assignment to an upvalue
// as it runs, but it is plain to see beforehand.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace umwelt::scripting {

struct Assignment {
  std::string variable;
  int line;
};

// Those that the function, or any within it, makes to a local from outside it.
std::vector<Assignment> AssignmentsToUpvalues(std::string_view dump);

}  // namespace umwelt::scripting
