#include <chrono>
#include <string>
#include <vector>

#include "tests/play/ground/movement_helpers.h"
#include "tests/play/perception/helpers.h"

namespace umwelt {
namespace {

using std::chrono::seconds;
using testing::HasSubstr;
using testing::Not;

// The exit's area is the north-east cell, behind a wall.
std::vector<std::string> Gatehouse(const std::string& exit_keys = "",
                                   const std::string& rest = "  hall: {}") {
  return Drawn("...#... @..#... .......",
               "exits: {east: {to: hall, area: {at: [3, 1], size: [1, 1]}, arrive: [1, 2], " +
                   exit_keys + "}}",
               rest);
}

TEST(ExitAreas, AreTakenByWalkingIntoThem) {
  Playground world(Gatehouse());
  Guest& ann = world.Join("Ann");
  ann("walk to 3 1");
  UntilStill(world, ann);
  EXPECT_EQ(PlaceSeenBy(ann), "Hall");
  EXPECT_THAT(SpotOf(ann), IsAbout(1, 2, 0));
  EXPECT_EQ(ann.results.size(), 1) << "the walk's";
  EXPECT_EQ(world.Join("Ann").next_id, 2);
}

TEST(ExitAreas, AreTakenWithoutGroundAndIntoAnotherShard) {
  Playground world(std::vector<std::string>{
      "places: {start: {size: [9, 9], exits: {north: {to: hall, arrive: [0, -1],"
      " area: {at: [0, 4.25], size: [9, 0.5]}}}}}",
      "places: {hall: {max_players: 5}}"});
  Guest& ann = world.Join("Ann");
  ann("emote waves");
  ann.Steer(0, 2);
  // Commands are in flight all the while, and each is answered once.
  for (int i = 0; i < 200; ++i) {
    ann.Send("emote waves");
    world.Wait(Millis(20));
  }
  world.Wait(seconds(1));
  EXPECT_EQ(PlaceSeenBy(ann), "Hall");
  EXPECT_THAT(SpotOf(ann), IsAbout(0, -1, 0));
  ASSERT_EQ(ann.results.size(), 201);
  for (size_t i = 0; i < ann.results.size(); ++i) {
    EXPECT_EQ(ann.results[i].command_id(), i + 1);
    EXPECT_EQ(ann.results[i].outcome(), v1::OUTCOME_OK);
  }
  EXPECT_THAT(world.AuditProblems(), testing::IsEmpty());
}

TEST(ExitAreas, StopWhoeverTheyRefuseAndSayWhy) {
  Playground world(Gatehouse("entrance: 0.01 m2"));
  Guest& ann = world.Join("Ann");
  ann("walk to 3 1");
  EXPECT_EQ(UntilStill(world, ann), "You are too wide to go that way.");
  EXPECT_EQ(PlaceSeenBy(ann), "Start");
  ann.Steer(static_cast<float>(Bearing(SpotOf(ann), {3, 1})), 1);
  world.Wait(seconds(2));
  EXPECT_EQ(ann.Read(), "You are too wide to go that way.") << "again, for walking on";
}

TEST(ExitAreas, LetScriptsRefuseOnlyOnArrival) {
  std::vector<std::string> files = Gatehouse();
  files.emplace_back(R"(--
place "start" { before = { go = function() refuse("The porter bars your way.") end } })");
  Playground world(files);
  Guest& ann = world.Join("Ann");
  EXPECT_EQ(ann("east"), "You set off toward the east exit.");
  EXPECT_EQ(UntilStill(world, ann), "The porter bars your way.");
  EXPECT_EQ(ann("east"), "The porter bars your way.");
}

TEST(ExitAreas, WithAShutDoorBlockTheirCellsAndAreNotKnownToBeShutFromAfar) {
  Playground world(Gatehouse("door: gate", "  hall: {}\ndoors: {gate: {state: closed}}"));
  Guest& ann = world.Join("Ann");
  EXPECT_EQ(ann("east"), "You set off toward the east exit.");
  EXPECT_THAT(UntilStill(world, ann), testing::EndsWith("That way is closed."));
  ann("open east");
  EXPECT_EQ(ann.outcome(), v1::OUTCOME_OK);
  ann("run east");
  UntilStill(world, ann);
  EXPECT_EQ(PlaceSeenBy(ann), "Hall");
}

TEST(ExitAreas, DoNotBounceWhoeverArrivesInOneAndMayLeadToTheirOwnPlace) {
  Playground world(Drawn("@..#...", R"(exits: {
    down: {to: start, area: {at: [-1, 0], size: [1, 1]}, arrive: [1, 0]},
    up: {to: start, area: {at: [1, 0], size: [1, 1]}, arrive: [-1, 0]}})"));
  Guest& ann = world.Join("Ann");
  ann("walk to -1 0");
  world.Wait(seconds(10));
  EXPECT_THAT(SpotOf(ann), IsAbout(1, 0, 0));
  WalkTo(world, ann, "3 0");
  EXPECT_THAT(SpotOf(ann), IsAbout(3, 0, 0));
  ann("walk to 1 0");
  world.Wait(seconds(10));
  EXPECT_THAT(SpotOf(ann), IsAbout(-1, 0, 0));
}

TEST(ExitAreas, AreAvoidedOnTheWayElsewhereIfThereIsRoom) {
  const auto ends_in = [](const std::string& rows) {
    Playground world(
        Drawn(rows, "exits: {down: {to: pit, area: {at: [0, 0], size: [1, 1]}}}", "  pit: {}"));
    Guest& ann = world.Join("Ann");
    ann("walk to 3 0");
    UntilStill(world, ann);
    return PlaceSeenBy(ann);
  };
  EXPECT_EQ(ends_in("....... @...... ...#..."), "Start");
  EXPECT_EQ(ends_in("...#... @...... ...#..."), "Pit");
}

TEST(Go, FromBeyondReachWalksThereFirst) {
  Playground world("places: {start: {size: [4, 60], exits: {north: hall}}, hall: {}}");
  Guest& ann = world.Join("Ann");
  WalkTo(world, ann, "0 0");
  EXPECT_EQ(ann("north"), "You set off toward the north exit.");
  ann("stop");
  world.Wait(seconds(60));
  EXPECT_EQ(PlaceSeenBy(ann), "Start");

  ann("north");
  world.Restart();
  Guest& again = world.Join("Ann");
  UntilStill(world, again);
  EXPECT_EQ(PlaceSeenBy(again), "Hall");
}

TEST(Go, InTheDarkDoesNotTellHowFarTheExitIs) {
  Playground world("places: {start: {dark: true, size: [4, 60], exits: {north: hall}}, hall: {}}");
  Guest& ann = world.Join("Ann");
  WalkTo(world, ann, "0 0");
  const std::string before = ann.self().DebugString();
  EXPECT_EQ(ann("north"), "You set off toward the north exit.");
  world.Wait(seconds(20));
  EXPECT_EQ(ann.self().DebugString(), before);
  world.Wait(seconds(2));
  EXPECT_EQ(PlaceSeenBy(ann), "Hall");
}

TEST(Go, LookAndPushDoNotPassAWall) {
  Playground world(Drawn("...#... @..#... .......",
                         "exits: {east: hall}, population: [{kind: coin, at: [-3, 0]}]",
                         "  hall: {}\nkinds: {coin: {is: item}}"));
  Guest& ann = world.Join("Ann");
  ann("take coin");
  EXPECT_THAT(ann("look east"), Not(HasSubstr("Hall")));
  EXPECT_EQ(ann("push coin east"), "You cannot get at the east exit.");
  EXPECT_EQ(ann("east"), "You set off toward the east exit.");
  WalkTo(world, ann, "1 0");
  EXPECT_THAT(ann("look east"), HasSubstr("Hall"));
  ann("push coin east");
  ann("east");
  EXPECT_THAT(world.Contents("hall"), testing::UnorderedElementsAre("coin", "Ann"));
}

TEST(ExitsOnGround, AreFoundByTouchRoundAWall) {
  Playground world(Gatehouse());
  Guest& ann = world.Join("Ann");
  ann("close eyes");
  ann("go east");
  UntilStill(world, ann);
  EXPECT_THAT(world.Contents("hall"), testing::SizeIs(1));
}

TEST(ExitsOnGround, MustStillBeAtHandWhenThePlaceBeyondAnswers) {
  Playground world(Drawn("@......",
                         "exits: {east: hall}, population: [{kind: door, state: open, at: [0, 0]}]",
                         "  hall: {max_players: 5}"));
  Guest& ann = world.Join("Ann");
  Guest& bob = world.Join("Bob");
  ann.Send("go east");
  bob("close door");
  UntilStill(world, ann);
  EXPECT_EQ(PlaceSeenBy(ann), "Start");
  bob("open door");
  ann("go east");
  EXPECT_EQ(PlaceSeenBy(ann), "Hall");
}

}  // namespace
}  // namespace umwelt
