// Counts out the portions of a command from the stacks as they really are.
#pragma once

#include <cstdint>
#include <map>
#include <span>

#include "actors/rules/commands/portion.h"

namespace umwelt {

using CountsByHandle = std::map<Handle, uint64_t>;

struct CountedOut {
  // For each object that is in a portion: how many of it are meant, which may be none.
  CountsByHandle counts;
  // If not null, the portion that there are too few for.
  const Portion* lacking = nullptr;
};

// `present` has the count of each object that the actor can get at.
CountedOut CountOut(std::span<const Portion> portions, const CountsByHandle& present);

}  // namespace umwelt
