#include <algorithm>
#include <chrono>
#include <memory>
#include <string>
#include <vector>

#include "actors/rules/place/state/place_ground.h"
#include "tests/play/ground/movement_helpers.h"
#include "tests/play/perception/helpers.h"

namespace umwelt {
namespace {

using std::chrono::seconds;
using testing::HasSubstr;

// Whether Ann gets from one end of a passage of seven cells to the other. She then walks back.
bool GetsAlongThePassage(Playground& world, Guest& ann) {
  WalkTo(world, ann, "3 0");
  const bool through = SpotOf(ann).x == 3;
  WalkTo(world, ann, "-3 0");
  return through;
}

TEST(Blocking, ADoorBlocksItsCellWhileItIsShut) {
  Playground world(Drawn("@......", "population: [{kind: door, at: [0, 0]}]"));
  Guest& ann = world.Join("Ann");
  EXPECT_FALSE(GetsAlongThePassage(world, ann));
  ann("open door");
  EXPECT_TRUE(GetsAlongThePassage(world, ann));
  world.Crash();
  EXPECT_TRUE(GetsAlongThePassage(world, world.Join("Ann")));
  world.Join("Ann")("close door");
  world.Restart();
  EXPECT_FALSE(GetsAlongThePassage(world, world.Join("Ann")));
}

TEST(Blocking, ADoorThatIsPutInAWallIsTheWayThroughIt) {
  Playground world(Drawn("..#.. @.#.. ..#..", "population: [{kind: door, at: {cell: [2, 1]}}]"));
  Guest& ann = world.Join("Ann");
  ann("open door");
  ann("walk to 2 0");
  UntilStill(world, ann);
  EXPECT_THAT(SpotOf(ann), IsAbout(2, 0, 0.01));
  ann("close door");
  ann("walk to -2 0");
  UntilStill(world, ann);
  EXPECT_GT(SpotOf(ann).x, 0);
}

TEST(Blocking, AGuardOpensADoorOnItsRoundUnlessItIsLocked) {
  for (const std::string state : {"closed", "locked"}) {
    Playground world(Drawn(
        "@.....#...... ............. ......#......",
        "population: [{kind: gate, at: [0, 0]}, {kind: guard, at: [-5, 0]}]",
        "kinds:\n  key: {is: item}\n  gate: {is: door, key: key, state: " + state +
            "}\n  guard: {is: human, brain: {left: [{patrol: {route: [[-5, 0], [5, 0]]}}]}}"));
    double farthest = -5;
    for (int seconds = 0; seconds < 40; ++seconds) {
      world.Wait(std::chrono::seconds(1));
      farthest = std::max(farthest, SpotsOfAll(world, "guard").at(0).x);
    }
    EXPECT_EQ(farthest > 4, state == "closed") << state << ", and it got to " << farthest;
  }
}

TEST(Blocking, ADoorDoesNotShutOnSomebody) {
  Playground world(Drawn("@......", "population: [{kind: door, state: open, at: [0, 0]}]"));
  Guest& ann = world.Join("Ann");
  Guest& bob = world.Join("Bob");
  WalkTo(world, ann, "0 0");
  EXPECT_EQ(ann("close door"), "You are in the way.");
  bob.Read();
  EXPECT_EQ(bob("close door"), "Something is in the way.");
  WalkTo(world, ann, "1 0");
  EXPECT_THAT(bob("close door"), HasSubstr("You close the door."));
}

TEST(Blocking, ADoorThatShutsAheadOfAWalkerSendsItRound) {
  Playground world(
      Drawn("@...... .#####. .......", "population: [{kind: door, state: open, at: [1, 1]}]"));
  Guest& ann = world.Join("Ann");
  Guest& bob = world.Join("Bob");
  ann("walk to 3 1");
  bob("close door");
  UntilStill(world, ann);
  EXPECT_THAT(SpotOf(ann), IsAbout(3, 1, 0));
  EXPECT_THAT(StretchesOf(ann).back().from, IsAbout(3, -1, 1));
}

TEST(Blocking, BulkDecidesUnlessTheKindDoes) {
  const auto blocks = [](const std::string& kind) {
    Playground world(Drawn("@......", "height: 30 m, population: [{kind: thing, at: [0, 0]}]",
                           "kinds: {thing: " + kind + "}"));
    return !GetsAlongThePassage(world, world.Join("Ann"));
  };
  EXPECT_TRUE(blocks("{material: stone, longest: 2 m}"));
  EXPECT_FALSE(blocks("{material: stone, longest: 1.9 m}"));
  EXPECT_FALSE(blocks("{material: stone, longest: 2 m, blocks: false}"));
  EXPECT_FALSE(blocks("{container: true, longest: 2 m}"));
  EXPECT_TRUE(blocks("{blocks: glass}"));
  EXPECT_TRUE(blocks("{is: plant, blocks: true}"));
  EXPECT_FALSE(blocks("{is: human, blocks: true}"));
}

TEST(Blocking, ACellIsFreeOnceEveryBlockerIsCarriedOff) {
  Playground world(Drawn("@......", "population: [{kind: crate, count: 2, at: [0, 0]}]",
                         "kinds: {crate: {is: item, mass: 1 kg, blocks: true}}"));
  Guest& ann = world.Join("Ann");
  ann("take crate");
  EXPECT_FALSE(GetsAlongThePassage(world, ann));
  ann("take crate");
  EXPECT_TRUE(GetsAlongThePassage(world, ann));

  ann("drop crate");
  EXPECT_THAT(SpotOf(ann), IsAbout(-3, 0, 0)) << "it does not push her along";
  EXPECT_THAT(SpotsOfAll(world, "crate"), testing::Contains(IsAbout(-2, 0, 0)));
  EXPECT_FALSE(GetsAlongThePassage(world, ann));
}

TEST(Blocking, IsNotPutDownOnSomebodyElse) {
  Playground world(
      Drawn("@......", "population: [{kind: rat, at: [-2, 0]}]",
            "kinds: {rat: {is: creature}, block: {is: item, mass: 1 kg, blocks: true}}",
            "human, kit: [block]"));
  EXPECT_EQ(world.Join("Ann")("drop block"), "There is no room to put the block down here.");
}

TEST(Blocking, NobodyGetsThroughAWallByFillingTheirOwnCell) {
  Playground world(Drawn("@#.", "population: [{kind: crate, at: [-1, 0]}]",
                         "kinds: {crate: {is: item, mass: 1 kg, blocks: thicket},\n"
                         "  block: {is: item, mass: 1 kg, blocks: true}}",
                         "human, kit: [block]"));
  Guest& ann = world.Join("Ann");
  EXPECT_EQ(ann("drop block"), "There is no room to put the block down here.");
  ann("take crate");
  EXPECT_EQ(ann("drop crate"), "You drop the crate.");
  EXPECT_THAT(SpotOf(ann), IsAbout(-1, 0, 0));
}

TEST(Reach, StopsAtGlassButNotAtWater) {
  const auto tries = [](const std::string& rows, const char* line) {
    Playground world(Drawn(rows, R"(population: [{kind: coin, at: [1, 0]},
    {kind: bench, at: [1, 0]}, {kind: rat, at: [1, 0]}])",
                           "kinds: {coin: {is: item}, rat: {is: creature},\n"
                           "  bench: {seat: true, longest: 2 m}}"));
    return world.Join("Ann")(line);
  };
  EXPECT_EQ(tries("@=.", "take coin"), "You cannot get at the coin.");
  EXPECT_EQ(tries("@=.", "attack rat"), "You cannot get at the rat.");
  EXPECT_EQ(tries("@~.", "take coin"), "You take the coin.");
  EXPECT_EQ(tries("@~.", "sit on bench"), "You cannot get at the bench.");
  EXPECT_EQ(tries("@..", "sit on bench"), "The bench is too far away. Walk to it first.");
  EXPECT_EQ(tries(".@.", "sit on bench"), "You sit on the bench.");
}

TEST(Reach, ABrainWalksUpToASeatAndSits) {
  Playground world(Drawn("@........",
                         "population: [{kind: bench, at: [4, 0]}, {kind: idler, at: [-4, 0]}]",
                         R"(kinds:
  bench: {seat: true, longest: 2 m, offers: {sit: {lasts: 10 min}}}
  idler: {is: creature, mass: 70 kg, brain: {right: [{socialise: {every: 1 ms}}]}})"));
  world.Wait(seconds(20));
  EXPECT_THAT(SpotsOfAll(world, "idler"), testing::ElementsAre(IsAbout(4, 0, 0)));
}

TEST(WalkableSpots, AreWhereEverythingIsPlaced) {
  Playground world(Drawn("####### #@##.## #######",
                         R"(population: [{kind: rat, count: 20},
    {kind: cat, count: 5, area: {at: [1, 0], size: [3, 3]}, facing: west}])",
                         "kinds: {rat: {is: creature}, cat: {is: creature}}"));
  EXPECT_THAT(SpotsOfAll(world, "rat"),
              testing::Each(testing::AnyOf(IsAbout(-2, 0, 0.71), IsAbout(1, 0, 0.71))));
  EXPECT_THAT(SpotsOfAll(world, "cat"), testing::Each(IsAbout(1, 0, 0.71)));
  for (const v1::Row& row : world.Rows()) {
    if (row.state().kind() != "cat") continue;
    EXPECT_EQ(row.state().facing(), 270);
  }
}

TEST(WalkableSpots, AreFoundForWhoeverARedrawnMapWouldWallIn) {
  Playground world(Drawn("@......"));
  WalkTo(world, world.Join("Ann"), "0.25 0");
  world.Restart(Drawn("@.##..."));
  EXPECT_THAT(SpotOf(world.Join("Ann")), IsAbout(1, 0, 0));
}

TEST(WalkableSpots, ASeedFallsNearItsParentInALargePlace) {
  Playground world(R"(
kinds: {weed: {is: plant, brain: {right: [{grow: {takes: 1 h}}, {seed: {every: 5 s}}]}}}
places: {start: {size: [900, 900], population: [{kind: weed, at: [300, 300]}]}}
)");
  world.Wait(seconds(20));
  EXPECT_GT(SpotsOfAll(world, "weed").size(), 1);
  EXPECT_THAT(SpotsOfAll(world, "weed"), testing::Each(IsAbout(300, 300, 30)));
}

TEST(ChangedCells, AreStoredOnlyWhileTheyDifferFromTheMapAndUpToALimit) {
  std::string rows = "@";
  for (int row = 0; row < 130; ++row) rows += std::string(row == 0 ? 129 : 130, '.') + ' ';
  Playground playground(Drawn(rows));
  const std::shared_ptr<const World> world = playground.node().world();
  const TerrainId wall = *FindTerrain(*world, "wall");
  const TerrainId floor = *FindTerrain(*world, "floor");
  PlaceGround ground(*world, world->place("start"));
  const std::shared_ptr<const Ground> before = ground.Share();
  v1::PlaceState state;
  for (int cell = 0; cell < int{PlaceGround::kMaxChangedCells}; ++cell)
    ASSERT_TRUE(ground.SetCell({cell % 130, cell / 130}, wall, state));
  EXPECT_FALSE(ground.SetCell({129, 129}, wall, state));
  EXPECT_TRUE(ground.SetCell({0, 0}, floor, state));
  EXPECT_TRUE(ground.SetCell({129, 129}, wall, state));
  EXPECT_EQ(before->IdAt({1, 0}), floor);

  state.mutable_cells(1)->set_terrain("lava");
  state.mutable_cells(2)->set_row(4000000000);
  PlaceGround reloaded(*world, world->place("start"));
  reloaded.Restore(state);
  EXPECT_EQ(state.cells_size(), PlaceGround::kMaxChangedCells - 2);
  for (const int column : {0, 1, 2}) EXPECT_EQ(reloaded.cells().IdAt({column, 0}), floor);
  EXPECT_EQ(reloaded.cells().IdAt({3, 0}), wall);
  EXPECT_EQ(reloaded.cells().IdAt({129, 129}), wall);
}

}  // namespace
}  // namespace umwelt
