// What a brain means by a command, beyond the order that a player could have given.
#pragma once

#include <memory>
#include <optional>

#include "actors/rules/core/ids.h"
#include "actors/rules/dialog/message.h"

namespace umwelt {

struct BrainIntent {
  // The opportunity that it is taking, and its object. The Place gives that to one claimant.
  const v1::Opportunity* opportunity = nullptr;
  Handle provider = Handle::kNone;
  // Between it and the creature that it is dealing with.
  std::optional<double> intimacy;
  // For `ask`, `tell` and `order`.
  std::shared_ptr<const Utterance> utterance;
};

}  // namespace umwelt
