// Compares what traders were told with what is so.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "loadtest/bots/trader.h"
#include "umwelt/v1/admin.pb.h"
#include "umwelt/v1/state.pb.h"

namespace umwelt::bots {

// One entity, where it was found.
struct Sighting {
  std::string kind;
  // Its holder's kind, or its Place's key.
  std::string holder;
  // For a character in the store.
  std::optional<uint64_t> last_command_id;
};

using Census = std::vector<Sighting>;

// Of all that a store holds.
Census CensusOf(std::span<const v1::Row> rows);
// Of what running Places hold.
Census CensusOf(std::span<const v1::InspectResponse> places);

// What is wrong, in words. `opening` is the stock that the world began with. No command may be
// unanswered, and no character missing from `records`.
std::vector<std::string> Discrepancies(const Stock& opening, std::span<const Record> records,
                                       const Census& census);

}  // namespace umwelt::bots
