// Whatever players and scripts do, and however the node stops, the store has every coin once.
#include <array>
#include <numeric>

#include "actors/rules/core/random.h"
#include "tests/play/stacks/helpers.h"

namespace umwelt {
namespace {

constexpr const char* kNearMarket = R"(
format: 1
playable: [{kind: human, start: start, kit: [{kind: coin, count: 300}, purse]}]
kinds:
  coin: {is: item, stacks: true, mass: 20 g}
  purse: {is: item, container: true, capacity: 1 l, max_weight: 1 kg, mass: 50 g}
  chest: {container: true, capacity: 50 l, mass: 5 kg}
places:
  start: {size: [2, 2], exits: {north: far}, population: [chest, {kind: coin, count: 5000}]}
)";
// Another region, and so another shard.
constexpr const char* kFarMarket = R"(
places:
  far: {size: [2, 2], exits: {south: start}, population: [chest]}
)";
constexpr const char* kMarketScript = R"(--
local function trade(name, run)
  verb(name) { forms = { name .. " <words>" }, help = "Trade.",
    run = function(act) run(act.actor, tonumber(act.words)) end }
end
trade("bank", function(me, n)
  for _, each in ipairs(me:take("coin", n)) do each:move(here:find("chest")) end
end)
trade("post", function(me, n)
  for _, each in ipairs(me:take("coin", n)) do each:teleport(here.key == "far" and "start" or "far") end
end)
trade("remint", function(me, n)
  for _, each in ipairs(me:take("coin", n)) do each.count = 0 end
  here:create("coin", n)
end)
trade("fumble", function(me, n)
  me:create("coin", n):split(1):destroy()
  refuse("No.")
end)
verb "stamp" { forms = { "stamp <things>" }, help = "Stamp.", object = "carried",
  run = function(act) act.object.stamped = not act.object.stamped or nil end }
)";

constexpr auto kMarketLines = std::to_array<std::string_view>({"take {} coins",
                                                               "take {} coins from chest",
                                                               "take coins from purse",
                                                               "take coin",
                                                               "take all",
                                                               "drop {} coins",
                                                               "drop all but {} coins",
                                                               "give {} coins to ann",
                                                               "give {} coins to bob",
                                                               "put {} coins in chest",
                                                               "put {} coins in purse",
                                                               "push {} coins north",
                                                               "push {} coins south",
                                                               "north",
                                                               "south",
                                                               "bank {}",
                                                               "post {}",
                                                               "remint {}",
                                                               "fumble {}",
                                                               "stamp {} coins"});

TEST(StackConservation, HoldsThroughRandomPlayAndCrashes) {
  constexpr uint64_t kTotal = 5600;
  std::map<std::string, int> successes;
  for (uint64_t seed = 1; seed <= 8; ++seed) {
    SCOPED_TRACE(seed);
    Random random(seed);
    Playground world(std::vector<std::string>{kNearMarket, kFarMarket, kMarketScript});
    std::array<Guest*, 2> guests = {&world.Join("Ann"), &world.Join("Bob")};
    const auto tally = [&] {
      for (const Guest* guest : guests) {
        for (const v1::Result& result : guest->results) {
          if (result.outcome() == v1::OUTCOME_OK) ++successes[result.verb()];
          EXPECT_NE(result.outcome(), v1::OUTCOME_INTERNAL_ERROR);
        }
      }
    };
    for (int step = 0; step < 200; ++step) {
      const std::string line =
          fmt::format(fmt::runtime(kMarketLines.at(random.Below(kMarketLines.size()))),
                      1 + random.Below(random.Chance(0.8) ? 40 : 4000));
      guests.at(random.Below(2))->Send(line);
      // Often too short for the command to be committed, or for both players to have had a turn.
      world.Wait(Millis(random.Chance(0.5) ? random.Below(3) : 100));
      if (random.Chance(0.05)) {
        tally();
        random.Chance(0.7) ? world.Crash() : world.Restart();
        guests = {&world.Join("Ann"), &world.Join("Bob")};
      }
      const std::vector<uint64_t> counts = StoredCounts(world, "coin");
      ASSERT_EQ(std::accumulate(counts.begin(), counts.end(), uint64_t{0}), kTotal)
          << step << ": " << line;
    }
    world.Settle();
    tally();
    EXPECT_THAT(world.AuditProblems(), testing::IsEmpty());
    EXPECT_THAT(TakeFaults(world), testing::IsEmpty());
  }
  for (const char* verb :
       {"take", "drop", "give", "put", "push", "go", "bank", "post", "remint", "stamp"})
    EXPECT_GT(successes[verb], 5) << verb;
}

}  // namespace
}  // namespace umwelt
