#include "actors/rules/verbs/portions.h"

#include <algorithm>

namespace umwelt {

// What is spared comes last among the portions, and so is taken from what the others have chosen.
CountedOut CountOut(std::span<const Portion> portions, const CountsByHandle& present) {
  CountedOut out;
  for (const Portion& portion : portions) {
    uint64_t wanted = portion.count;
    for (const Handle handle : portion.from) {
      const auto stack = present.find(handle);
      if (stack == present.end()) {
        if (!portion.spared) out.counts[handle] = 0;
        continue;
      }
      uint64_t& meant =
          out.counts.try_emplace(handle, portion.spared ? stack->second : 0).first->second;
      const uint64_t share = std::min(wanted, portion.spared ? meant : stack->second - meant);
      meant = portion.spared ? meant - share : meant + share;
      wanted -= share;
    }
    if (wanted > 0 && !portion.spared) return {.lacking = &portion};
  }
  return out;
}

}  // namespace umwelt
