// What a brain means by a command, beyond the order that a player could have given.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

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
  // For the chronicle: the title of the proposal, and the entry that explains it, or zero.
  std::string title;
  uint64_t because = 0;
  // For `die`: as in ChronicleEntry.cause_of_death.
  std::string_view cause_of_death;
};

}  // namespace umwelt
