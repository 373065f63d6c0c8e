// What a brain means by a command, beyond the order that a player could have given.
#pragma once

#include <memory>
#include <optional>

#include "actors/rules/core/ids.h"
#include "actors/rules/dialog/message.h"

namespace umwelt {

struct BrainIntent {
  // The opportunity that the brain is taking, and its object. The Place grants it to the first
  // creature that asks.
  const v1::Opportunity* opportunity = nullptr;
  Handle provider = Handle::kNone;
  // The intimacy between the creature and the one that it is dealing with.
  std::optional<double> intimacy;
  // For `ask`, `tell` and `order`.
  std::shared_ptr<const Utterance> utterance;
};

}  // namespace umwelt
