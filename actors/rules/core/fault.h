// An exception in a rule, or stored state that cannot be decoded, and what was done about it.
#pragma once

#include <string>
#include <string_view>

#include "actors/rules/core/ids.h"

namespace umwelt {

// The entity stays in the store unchanged, with all that it holds, and is not loaded.
inline constexpr std::string_view kSetAside = "it is set aside";

struct Fault {
  // The Place's key. Empty if it is not known.
  std::string place;
  // kNone if no single entity caused the fault.
  EntityId entity = EntityId::kNone;
  // A literal, such as "the command failed".
  std::string_view consequence;
  std::string cause;
};

}  // namespace umwelt
