// What the tests of stacks have in common.
#pragma once

#include "tests/play/scripting/helpers.h"

namespace umwelt {

// The count of each stored row of that kind, smallest first.
inline std::vector<uint64_t> StoredCounts(Playground& world, std::string_view kind) {
  std::vector<uint64_t> counts;
  for (const v1::Row& row : world.Rows()) {
    if (row.state().kind() == kind) counts.push_back(std::max<uint64_t>(1, row.state().count()));
  }
  std::ranges::sort(counts);
  return counts;
}

// How many the guest knows itself to have in its hands.
inline uint64_t CountCarried(const Guest& guest, std::string_view noun) {
  uint64_t count = 0;
  for (const auto& [handle, thing] : guest.scene) {
    if (thing.noun() == noun && thing.holder() == guest.self().handle()) count += thing.count();
  }
  return count;
}

}  // namespace umwelt
