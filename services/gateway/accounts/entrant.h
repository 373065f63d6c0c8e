#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "actors/rules/core/ids.h"

namespace umwelt {

// Whom a hello has let in: an account's character, or the driver of a creature.
struct Entrant {
  // As in Welcome.
  std::string name;
  EntityId character = EntityId::kNone;
  // As in JoinOptions.
  std::optional<int64_t> account_generation;
  std::string driver_token;
};

}  // namespace umwelt
