#include <fmt/format.h>
#include <gmock/gmock.h>

#include "tests/play/playground.h"

namespace umwelt {
namespace {

using std::chrono::seconds;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::UnorderedElementsAre;

std::vector<std::string> Pantry(std::string_view population) {
  return {fmt::format(R"(
kinds:
  loaf: {{is: item, edible: true}}
  bin: {{container: true}}
  cat: {{is: creature, brain: {{left: [wander]}}}}
places:
  start: {{population: [{}]}}
)",
                      population)};
}

v1::EntityState StoredState(Playground& world, std::string_view kind) {
  for (const v1::Row& row : world.Rows()) {
    if (row.state().kind() == kind) return row.state();
  }
  return {};
}

std::string StoredMemories(Playground& world) {
  v1::InnerState inner;
  inner.ParseFromString(StoredState(world, "cat").inner());
  return inner.DebugString();
}

TEST(Placements, AnEatenLoafStaysEatenAndANewlyWrittenCatAppears) {
  Playground world(Pantry("loaf, bin"));
  EXPECT_EQ(world.Join("Ann")("eat loaf"), "You eat the loaf.");
  world.Restart(Pantry("cat, {kind: bin, contents: [loaf]}, loaf"));
  EXPECT_THAT(world.Contents("start"), UnorderedElementsAre("Ann", "cat", "bin", "bin/loaf"));
  world.Crash();
  EXPECT_THAT(world.Contents("start"), UnorderedElementsAre("Ann", "cat", "bin", "bin/loaf"));
}

TEST(Placements, RespawnBeginsWhenTheThingIsTakenAndSurvivesACrash) {
  Playground world(
      Pantry("{kind: loaf, respawn: 20 s}, {kind: bin, contents: [{kind: loaf, respawn: 25 s}]}"));
  world.Wait(seconds(100));
  world.Join("Ann")("eat all loaves");
  world.Join("Ann")("eat loaf");
  world.Wait(seconds(10));
  world.Crash();
  Guest& ann = world.Join("Ann");
  EXPECT_THAT(world.Contents("start"), UnorderedElementsAre("Ann", "bin"));
  world.Wait(seconds(100));
  EXPECT_EQ(ann.Read(), "A loaf appears.\nA loaf is in the bin.");
  EXPECT_THAT(world.Contents("start"), UnorderedElementsAre("Ann", "loaf", "bin", "bin/loaf"));
}

TEST(Placements, RespawnCanBeAddedToWhatHasGone) {
  Playground world(Pantry("loaf"));
  world.Join("Ann")("eat loaf");
  world.Restart(Pantry("{kind: loaf, respawn: 5 s}"));
  world.Wait(seconds(5));
  EXPECT_THAT(world.Contents("start"), Contains("loaf"));
}

TEST(SoftState, IsStoredWithinThirtySeconds) {
  Playground world(Pantry("cat"));
  Guest& ann = world.Join("Ann");
  world.Wait(seconds(60));
  ann("walk to 3 -3");
  ann("say Here, puss");
  EXPECT_NE(StoredState(world, "human").motion().to().x(), 3);
  world.Wait(seconds(28));
  EXPECT_EQ(StoredState(world, "human").motion().to().x(), 3);
  EXPECT_THAT(StoredMemories(world), HasSubstr("Here, puss"));
}

TEST(SoftState, AWalkGoesOnWhenItsShardIsLoadedAgain) {
  Playground world("places: {start: {size: [60, 60]}}");
  world.Join("Ann")("walk to 30 30");
  world.Restart();
  Guest& ann = world.Join("Ann");
  world.Wait(seconds(70));
  EXPECT_EQ(ann.self().motion().to().x(), 30);
  EXPECT_EQ(ann.self().motion().end_ms(), 0);
}

TEST(SoftState, IsStoredWhollyOnACleanStop) {
  Playground world(Pantry("cat"));
  world.Join("Ann")("shout Shoo");
  world.Restart();
  EXPECT_THAT(StoredMemories(world), HasSubstr("Shoo"));
  EXPECT_EQ(world.Join("Ann").next_id, 2);
}

TEST(SoftState, MemoriesCrossShards) {
  Playground world(std::vector<std::string>{R"(
kinds: {cat: {is: creature, brain: {left: [{wander: {every: 3 s, roam: 1}}]}}}
places: {start: {population: [cat], exits: {east: road}}}
)",
                                            "places: {road: {}}"});
  world.Join("Ann")("shout Shoo");
  world.Wait(seconds(8));
  ASSERT_THAT(world.Contents("road"), ElementsAre("cat"));
  world.Restart();
  EXPECT_THAT(StoredMemories(world), testing::AllOf(HasSubstr("Shoo"), HasSubstr("road")));
}

TEST(Revisions, APlaceCanChangeRegionWithAllThatIsInIt) {
  Playground world(std::vector<std::string>{
      "region: old\nkinds: {loaf: {is: item}}\nplaces: {start: {population: [loaf]}}"});
  world.Join("Ann")("take loaf");
  world.Restart({"region: new\nkinds: {loaf: {is: item}}\nplaces: {start: {population: [loaf]}}"});
  EXPECT_EQ(world.Join("Ann")("drop loaf"), "You drop the loaf.");
  EXPECT_THAT(world.Contents("start"), UnorderedElementsAre("Ann", "loaf"));
  EXPECT_THAT(world.AuditProblems(), IsEmpty());
}

TEST(Operators, SpawnIntoAPlaceOrAPlayer) {
  Playground world(Pantry("loaf"));
  Guest& ann = world.Join("Ann");
  const auto spawn = [&](const char* kind, const char* into) {
    v1::SpawnRequest request;
    request.set_kind(kind);
    request.set_into(into);
    const absl::Status status = world.node().Admin<v1::SpawnResponse>(request).status();
    world.Settle();
    return std::string(status.message()) + ann.Read();
  };
  EXPECT_EQ(spawn("cat", "start"), "A cat appears.");
  EXPECT_EQ(spawn("loaf", "ann"), "A loaf is in your hands.");
  EXPECT_EQ(spawn("cat", "Ann"), "a creature can be spawned only into a Place");
  EXPECT_EQ(spawn("dog", "start"), R"(the world has no kind "dog")");
  EXPECT_EQ(spawn("cat", "moon"), R"(there is no Place, entity or player "moon")");
  world.Crash();
  EXPECT_THAT(world.Contents("start"), UnorderedElementsAre("loaf", "cat", "Ann", "Ann/loaf"));
}

}  // namespace
}  // namespace umwelt
