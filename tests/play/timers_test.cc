// A Place has timers only for what is in it, however often things come, go and change.
#include <gmock/gmock.h>

#include "tests/play/scripting/helpers.h"

namespace umwelt {
namespace {

constexpr const char* kTimedKit = R"(
format: 1
playable: [{kind: human, start: start, kit: [{kind: apple, count: 20}, watch, lantern]}]
kinds:
  apple: {is: item, mass: 10 g, rots: 7 d}
  watch: {is: item, mass: 10 g}
  lantern: {is: item, mass: 100 g, flame: {burns: 30 d}}
influences: {blessed: {properties: {aura: 1}}}
places:
  start: {size: [4, 4], exits: {east: yard, west: far}}
  yard: {size: [4, 4], max_occupants: 9, exits: {west: start}}
)";

// Each winding is due sooner than the last.
constexpr const char* kWindingWatch = R"(kind "watch" {
  start = function(self) self:schedule("ring", 1e6) end,
  timers = { ring = function() end },
  instead = { use = function(self, act)
    self.wound = (self.wound or 0) + 1
    self:schedule("ring", 1e6 - 1000 * self.wound)
    act.actor:influence("blessed", 1e6)
    here:emit { medium = "smell", what = "oil", lasts = 1e6 }
    local apple = act.actor:create("apple")
    if self.wound % 2 == 0 then apple:destroy() else apple:teleport("far") end
  end } })";

class PlaceTimers : public testing::Test {
 protected:
  static std::vector<std::string> Files() {
    std::vector<std::string> files = Scripted(kTimedKit, kWindingWatch);
    files.emplace_back("places: {far: {size: [4, 4], exits: {east: start}}}");
    return files;
  }

  size_t TimersIn(std::string_view key) {
    size_t timers = 0;
    const auto count = [&](const PlaceContext& place) {
      if (place.definition().key() == key) timers = place.timers().size();
    };
    for (const auto& shard : world.node().shards().Running()) shard->ForEachPlace(count, [] {});
    world.Settle();
    return timers;
  }

  void Repeat(int times, std::initializer_list<const char*> lines) {
    for (int time = 0; time < times; ++time) {
      for (const char* line : lines) {
        ann(line);
        ASSERT_EQ(ann.outcome(), v1::OUTCOME_OK) << line;
      }
    }
    // For the checkpoint.
    world.Wait(std::chrono::seconds(10));
  }

  Playground world{Files()};
  Guest& ann = world.Join("Ann");
};

TEST_F(PlaceTimers, LeaveWithWhatTheyAreFor) {
  Repeat(5, {"east", "west", "west", "east"});
  EXPECT_EQ(TimersIn("start"), 21) << "one for each apple, and the watch's";
  EXPECT_EQ(TimersIn("yard"), 0);
  EXPECT_EQ(TimersIn("far"), 0);
}

TEST_F(PlaceTimers, AreReplacedWhenTheyAreSetAgain) {
  Repeat(10, {"light lantern", "use watch", "extinguish lantern"});
  EXPECT_EQ(TimersIn("start"), 23) << "the blessing's and the smell's as well";
  EXPECT_THAT(TakeFaults(world), testing::IsEmpty());
}

}  // namespace
}  // namespace umwelt
