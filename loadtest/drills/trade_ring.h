// The world in loadtest/drills/world, and its bots. A keeper stays in each shard, taking and
// dropping an item of its own, so its longest wait is that shard's pause. Six traders go round the
// ring. The courier moves only when told to.
#pragma once

#include <array>
#include <string>
#include <vector>

#include "loadtest/drills/deployment.h"
#include "loadtest/scenarios/trading/trader_pool.h"

namespace umwelt::load {

struct RingRegion {
  const char* shard;
  // The first has the window and the keeper. The second leads to the next region.
  std::array<const char*, 2> places;
  const char* keeper;
  const char* keepers_item;
  const char* gem;
};

inline constexpr std::array<RingRegion, 3> kRegions = {{
    {"town", {"market", "gate"}, "grocer", "scale", "ruby"},
    {"farm", {"mill", "field"}, "miller", "sieve", "opal"},
    {"coast", {"quay", "cliff"}, "ferryman", "oar", "pearl"},
}};

// The bots' numbers. A keeper has that of its region, and the traders follow the keepers.
inline constexpr int kKeepers = kRegions.size();
inline constexpr int kCourier = 9;

// In the order of their numbers.
std::vector<TraderConfig> RingBots();

// What differs from the bots' records: in the store, in the running Places, and in the windows.
// The bots must be idle.
std::vector<std::string> CheckWorld(const Deployment& deployment, const TraderPool& bots);

}  // namespace umwelt::load
