// An exception in a rule, or stored state that cannot be decoded, and what was done about it.
#pragma once

#include <string>
#include <string_view>

#include "actors/rules/core/ids.h"

namespace umwelt {

// It is left in the store as it is, with all that it holds, and is not in the world.
inline constexpr std::string_view kSetAside = "it is set aside";

struct Fault {
  // Its key. Empty if it is not known.
  std::string place;
  // kNone if it is no one entity's.
  EntityId entity = EntityId::kNone;
  // A literal, such as "the command failed".
  std::string_view consequence;
  std::string cause;
};

}  // namespace umwelt
