// Compares the traders' records with the state of the world.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "loadtest/scenarios/trading/trader.h"
#include "umwelt/v1/admin.pb.h"
#include "umwelt/v1/state.pb.h"

namespace umwelt::load {

// One entity, where it was found.
struct FoundEntity {
  std::string kind;
  // Its holder's kind, or its Place's key.
  std::string holder;
  // For a character in the store.
  std::optional<uint64_t> last_command_id;
};

using EntityList = std::vector<FoundEntity>;

// From the rows of a store.
EntityList ListEntities(std::span<const v1::Row> rows);
// From running Places.
EntityList ListEntities(std::span<const v1::InspectResponse> places);

// What is wrong, in words. `opening` is the stock that the world began with. No command may be
// unanswered, and no character missing from `records`.
std::vector<std::string> Discrepancies(const Stock& opening, std::span<const TradeRecord> records,
                                       const EntityList& entities);

}  // namespace umwelt::load
