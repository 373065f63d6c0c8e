#include <algorithm>
#include <chrono>
#include <string>

#include "actors/rules/core/population_limit.h"
#include "tests/play/ground/movement_helpers.h"

namespace umwelt {
namespace {

using std::chrono::seconds;
using testing::HasSubstr;

TEST(LargePlaces, WriteEveryWalkerWithinTheirCheckpoints) {
  Playground world(R"(
kinds: {goat: {is: creature, senses: [touch], brain: {left: [{wander: {every: 1 s}}]}}}
places: {start: {size: [500, 500], population: [{kind: goat, count: 1200, at: [0, 0]}]}}
)");
  world.Wait(std::chrono::seconds(12));
  const auto has_walked = [](const v1::Row& row) {
    return row.state().kind() == "goat" && row.state().motion().to().x() != 0;
  };
  EXPECT_EQ(std::ranges::count_if(world.Rows(), has_walked), 1200);
}

TEST(LargePlaces, RefuseABirthAtTheLimitOfCreatures) {
  const std::string file = fmt::format(R"(
kinds:
  moss: {{is: plant}}
  weed: {{is: plant, brain: {{right: [{{grow: {{takes: 1 h}}}}, {{seed: {{every: 1 s}}}}]}}}}
places:
  start:
    size: [2000, 2000]
    population:
      - {{kind: weed, count: 3}}
      - {{kind: moss, count: 10000}}
      - {{kind: moss, count: {}}}
)",
                                       kMaxCreaturesInPlace - 10'004);
  Playground world(file.c_str());
  world.Wait(seconds(6));
  EXPECT_EQ(world.tallies.counts[Counter::kBirths], 1);
}

TEST(LargePlaces, RespawnEachPlacementInItsOwnTime) {
  Playground world(Drawn("@..", R"(population: [{kind: egg, respawn: 5 s},
    {kind: nest, contents: [{kind: coin, respawn: 10 s}]}])",
                         "kinds: {egg: {is: item}, coin: {is: item}, nest: {container: true}}"));
  Guest& ann = world.Join("Ann");
  for (const char* line : {"take egg", "take all"}) {
    ann(line);
    ann("take coin from nest");
    world.Wait(seconds(6));
    EXPECT_THAT(world.Contents("start"), testing::Contains("egg").Times(1));
    EXPECT_THAT(world.Contents("start"), testing::Contains("nest/coin").Times(0));
    world.Wait(seconds(6));
    EXPECT_THAT(world.Contents("start"), testing::Contains("nest/coin").Times(1));
  }
}

TEST(LargePlaces, GiveAThingToOneUserThoughTheirListIsBehind) {
  Playground world(R"(
kinds:
  hearth: {offers: {warm: {do: gesture, words: gets warm at, lasts: 10 min, users: 1}}}
  idler: {is: creature, brain: {right: [{socialise: {every: 1 ms}}]}}
places:
  start: {size: [50, 50], population: [{kind: hearth, at: [0, 0]}, {kind: idler, count: 8, at: [1, 0]}]}
)");
  world.Wait(seconds(10));
  v1::InspectRequest request;
  request.set_subject("start");
  const v1::InspectResponse report = world.node().Admin<v1::InspectResponse>(request).value();
  const auto warm = std::ranges::find(report.opportunities(), "warm", &v1::OpportunityReport::key);
  ASSERT_NE(warm, report.opportunities().end());
  EXPECT_EQ(warm->users_size(), 1);
}

TEST(LargePlaces, OnGroundWhatIsOnlyHeardHasNoPosture) {
  Playground world(
      Drawn("@......", "population: [{kind: hen, at: [0, 0]}]",
            "kinds: {hen: {is: creature, shows: {sound: {intensity: 0.1, kind: 1000}}}}"));
  Guest& ann = world.Join("Ann");
  EXPECT_THAT(ann("look"), HasSubstr("A hen is standing a few meters"));
  ann("close eyes");
  EXPECT_THAT(ann("look"), HasSubstr("A hen is a few meters"));
}

}  // namespace
}  // namespace umwelt
