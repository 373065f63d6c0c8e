// The part of some stacks that a command means.
#pragma once

#include <cstdint>
#include <vector>

#include "actors/rules/core/ids.h"

namespace umwelt {

// Only the Place knows what each stack has, so it is the Place that counts them out.
struct Portion {
  // Objects of the command. Each is used up before the next.
  std::vector<Handle> from;
  uint64_t count = 0;
  // So many are left out, as in "all but two coins".
  bool spared = false;
};

}  // namespace umwelt
