#include "actors/rules/place/travel/walking.h"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <string>
#include <vector>

#include "actors/rules/core/random.h"
#include "tests/play/ground/movement_helpers.h"
#include "tests/play/perception/helpers.h"

namespace umwelt {
namespace {

using std::chrono::seconds;
using testing::HasSubstr;
using testing::Not;

constexpr const char* kScreen = "...#... @..#... .......";

TEST(Walking, GoesStraightIfItCanAndRoundAWallIfItMust) {
  Playground world(Drawn(kScreen));
  Guest& ann = world.Join("Ann");
  EXPECT_THAT(SpotOf(ann), IsAbout(-3, 0, 0));
  ann("walk to -1 1");
  UntilStill(world, ann);
  EXPECT_EQ(StretchesOf(ann).size(), 1);

  EXPECT_EQ(ann("walk to 3 1"), "You set off.");
  EXPECT_EQ(UntilStill(world, ann), "");
  EXPECT_THAT(SpotOf(ann), IsAbout(3, 1, 0));
  EXPECT_THAT(StretchesOf(ann).size(), testing::AllOf(testing::Ge(3), testing::Le(4)));
}

TEST(Walking, SetsOffForWhatItCannotReachAndStopsAsNearAsItCan) {
  for (const char* barrier :
       {"...#... @..#... ...#...", "...~... @..~... ...~...", "....#.. @..#... ..#...."}) {
    Playground world(Drawn(barrier));
    Guest& ann = world.Join("Ann");
    EXPECT_EQ(ann("walk to 3 0"), "You set off.");
    EXPECT_EQ(UntilStill(world, ann), "You feel something in your way.") << barrier;
    EXPECT_THAT(SpotOf(ann), IsAbout(-0.5, 0.5, 0.75)) << barrier;
  }
}

TEST(Walking, TakesTheQuickerWayAndSlowsInAThicket) {
  Playground world(Drawn("......... @*******. ........."));
  Guest& ann = world.Join("Ann");
  ann("walk to 4 0");
  UntilStill(world, ann);
  for (const Motion& stretch : StretchesOf(ann))
    EXPECT_NEAR(Distance(stretch.velocity(), {}), 1.4, 0.01);

  ann("walk to 2.8 0");
  EXPECT_NEAR(MetresASecond(ann), 1.4, 0.01);
  world.Wait(Millis(400));
  EXPECT_NEAR(MetresASecond(ann), 0.7, 0.01);
}

TEST(Walking, ADragonDoesNotPassAGapThatAHumanDoes) {
  const auto gets_through = [](const std::string& kind, const std::string& wall) {
    const std::string open = " ......... ......... ";
    Playground world(Drawn("......... ....@...." + open + wall + open + open, "",
                           "kinds: {dragon: {is: creature, shape: winged, longest: 12 m}}", kind));
    Guest& walker = world.Join("Ann");
    walker("walk to 0 -3");
    UntilStill(world, walker);
    return SpotOf(walker).y == -3;
  };
  EXPECT_TRUE(gets_through("human", "####.####"));
  EXPECT_FALSE(gets_through("dragon", "####.####"));
  EXPECT_FALSE(gets_through("dragon", "#######.."));
  EXPECT_TRUE(gets_through("dragon", "#...#####"));
}

TEST(Walking, NoStretchCrossesAWallAmongRandomWalls) {
  constexpr int kSide = 16;
  Random random(7);
  std::string rows;
  for (int cell = 0; cell < kSide * kSide; ++cell) {
    rows += cell == 0 ? '@' : random.Chance(0.25) ? '#' : random.Chance(0.1) ? '*' : '.';
    if (cell % kSide == kSide - 1) rows += ' ';
  }
  Playground world(Drawn(rows));
  Guest& ann = world.Join("Ann");
  for (int move = 0; move < 150; ++move) {
    // Whole numbers lie on the borders of cells, and multiples of 45 degrees meet their corners.
    const auto coordinate = [&] { return (static_cast<double>(random.Below(33)) / 2) - 8; };
    const double x = coordinate();
    if (random.Chance(0.5)) {
      ann(fmt::format("run to {} {}", x, coordinate()));
    } else {
      ann.Steer(static_cast<float>(random.Below(24) * 15), 2);
    }
    world.Wait(Millis(random.Below(3000)));
  }
  const std::vector<Motion> stretches = StretchesOf(ann);
  EXPECT_GT(stretches.size(), 200);
  for (const Motion& stretch : stretches) {
    for (Time time = stretch.start; time <= stretch.end; time += Millis(1)) {
      const Vec spot = stretch.At(time);
      const auto index = static_cast<size_t>((std::floor(8 - spot.y) * (kSide + 1)) + spot.x + 8);
      ASSERT_THAT(rows.at(index), testing::AnyOf('.', '*', '@')) << spot.x << ", " << spot.y;
    }
  }
}

TEST(Walking, APlayerCrossesAWindingMapThatIsBeyondACreature) {
  constexpr size_t kSide = 250;
  std::string rows;
  for (size_t row = 0; row < kSide; ++row) {
    std::string cells(kSide, row % 50 == 25 ? '#' : '.');
    cells[row % 100 < 50 ? kSide - 1 : 0] = '.';
    if (row == 0) cells[0] = '@';
    rows += cells + ' ';
  }
  static_assert(kSide * kSide > kCreatureSearchCells && kSide * kSide <= kPlayerSearchCells);
  Playground world(Drawn(rows, "", "kinds: {hare: {is: human, speed: 200 m/s}}", "hare"));
  Guest& ann = world.Join("Ann");
  ann("walk to -120 -120");
  EXPECT_EQ(UntilStill(world, ann), "");
  EXPECT_THAT(SpotOf(ann), IsAbout(-120, -120, 0));
}

TEST(Walking, InTheDarkTellsNothingOfAWallBeforeItIsMet) {
  const auto first_second = [](const std::string& rows, const char* felt, double last_x) {
    Playground world(Drawn(rows, "dark: true"));
    Guest& ann = world.Join("Ann");
    ann("walk to 3 0");
    world.Wait(seconds(1));
    std::vector<Vec> ends;
    for (const Motion& stretch : StretchesOf(ann)) ends.push_back(stretch.to);
    EXPECT_EQ(UntilStill(world, ann), felt);
    EXPECT_THAT(SpotOf(ann), IsAbout(last_x, 0, 0.01));
    return ends;
  };
  EXPECT_EQ(first_second(kScreen, "You feel something in your way.", -0.6),
            first_second("....... @...... .......", "", 3));
}

TEST(Walking, BlindlyToAHairBeyondTheWallEnds) {
  Playground world("places: {start: {size: [10, 10]}}");
  Guest& ann = world.Join("Ann");
  ann("close eyes");
  ann("walk to 5.0000005 0");
  world.Wait(seconds(15));
  EXPECT_FALSE(IsOnTheMove(ann));
  EXPECT_THAT(SpotOf(ann), IsAbout(5, 0, 0));
}

TEST(Walking, ACrowdsLongSearchesLeaveTheNextPlayerACreaturesEffort) {
  // The way to the south-west is round the far end of a wall. The north-east corner is walled in.
  constexpr size_t kSide = 150;
  std::string rows;
  for (size_t row = 0; row < kSide; ++row) {
    std::string cells(kSide, row == 100 ? '#' : '.');
    cells.back() = row == 1 ? '#' : '.';
    if (row < 2) cells[kSide - 2] = '#';
    if (row == 99) cells[0] = '@';
    rows += cells + ' ';
  }
  const auto sets_off_round_the_wall = [&](size_t others) {
    Playground world(Drawn(rows));
    std::vector<Guest*> crowd;
    while (crowd.size() < others)
      crowd.push_back(&world.Join("Bob" + std::to_string(crowd.size())));
    Guest& ann = world.Join("Ann");
    for (Guest* bob : crowd) bob->Send("walk to 74.5 74.5");
    ann("walk to -74.5 -26.5");
    return SpotOf(ann).x > -65;
  };
  EXPECT_TRUE(sets_off_round_the_wall(0));
  EXPECT_FALSE(sets_off_round_the_wall(26));
}

TEST(Walking, GoesOnRoundTheWallWhenItsShardIsLoadedAgain) {
  Playground world(Drawn(kScreen));
  world.Join("Ann")("walk to 3 1");
  world.Restart();
  Guest& ann = world.Join("Ann");
  UntilStill(world, ann);
  EXPECT_THAT(SpotOf(ann), IsAbout(3, 1, 0));
}

TEST(Walking, TellsOthersNothingOfTheGoal) {
  Playground world(
      {Drawn("@......", "population: [{kind: chest, at: [3, 0]}, {kind: spy, at: [0, 0]}]",
             "kinds: {chest: {}, spy: {}}")
           .front(),
       R"(--
local function tell(self, event) print(event.verb) end
kind "chest" { on = { walk = tell, reach = tell } }
kind "spy" { on = { walk = tell, reach = tell } }
)"});
  Guest& ann = world.Join("Ann");
  Guest& bob = world.Join("Bob");
  bob.percepts.clear();
  EXPECT_EQ(ann("walk to chest"), "You walk toward the chest.");
  EXPECT_EQ(UntilStill(world, ann), "You reach the chest.");
  EXPECT_THAT(SpotOf(ann), IsAbout(2.25, 0, 0.01));
  for (const v1::Percept& percept : bob.percepts) EXPECT_FALSE(percept.event().has_object());
  EXPECT_THAT(world.tallies.script_notes, testing::IsEmpty());
}

TEST(Paces, SetSpeedAndNoise) {
  Playground world(Drawn("@....#.", "", "kinds: {human: {is: creature, speed: 1 m/s}}"));
  Guest& bob = world.Join("Bob");
  Guest& ann = world.Join("Ann");
  bob("close eyes");
  const auto loudness = [&](const char* line, double speed) {
    ann(line);
    EXPECT_NEAR(MetresASecond(ann), speed, 0.01);
    return Why(world, "Bob", "Ann", "sound").intensity();
  };
  EXPECT_DOUBLE_EQ(loudness("sneak to 1 0", 0.5), 0.0005);
  EXPECT_DOUBLE_EQ(loudness("walk to 1 0", 1), 0.002);
  EXPECT_DOUBLE_EQ(loudness("run to 1 0", 2), 0.2);
}

TEST(Paces, OnlyARunIsHeardInAPlaceWithoutGround) {
  Playground world("places: {start: {}}");
  Guest& bob = world.Join("Bob");
  Guest& ann = world.Join("Ann");
  WalkTo(world, ann, "-3 0");
  bob("close eyes");
  ann("walk to 3 0");
  EXPECT_THAT(bob("listen"), Not(HasSubstr("footsteps")));
  ann("run to 3 0");
  EXPECT_THAT(bob("listen"), HasSubstr("footsteps"));
  ann("stop");
  bob.Read();
  EXPECT_THAT(bob("listen"), Not(HasSubstr("footsteps")));
}

TEST(Paces, AWalkAdaptsToInfluencesAndToWhatIsWorn) {
  Playground world(Drawn("@" + std::string(30, '.'), "population: [{kind: boots, at: [-14, 0]}]",
                         R"(kinds: {boots: {is: item, wearable: true, confers: [swift]}}
influences: {lame: {speed: 0.5}, swift: {speed: 3}, rooted: {speed: 0}})"));
  Guest& ann = world.Join("Ann");
  ann("take boots");
  ann("walk to 15 0");
  PutUnder(world, "Ann", "lame", seconds(2));
  EXPECT_NEAR(MetresASecond(ann), 0.7, 0.01);
  ann("wear boots");
  EXPECT_NEAR(MetresASecond(ann), 2.1, 0.01);
  world.Wait(seconds(2));
  EXPECT_NEAR(MetresASecond(ann), 4.2, 0.01);
  PutUnder(world, "Ann", "rooted", seconds(9));
  EXPECT_FALSE(IsOnTheMove(ann));
  EXPECT_EQ(ann("walk to 15 0"), "You cannot move.");
}

TEST(StopAndFace, EndAWalkWhereItIs) {
  Playground world(Drawn("@......", "population: [{kind: post, at: [3, 0]}]", "kinds: {post: {}}"));
  Guest& ann = world.Join("Ann");
  EXPECT_EQ(ann("stop"), "You are not moving.");
  ann("walk to post");
  EXPECT_EQ(ann("stop"), "You stop.");
  EXPECT_THAT(SpotOf(ann), IsAbout(-2.72, 0, 0.01));
  ann("walk to post");
  EXPECT_EQ(ann("face sw"), "You face southwest.");
  EXPECT_EQ(ann.self().facing(), 225);
  EXPECT_FALSE(IsOnTheMove(ann));
  EXPECT_EQ(ann("face post"), "You face the post.");
  EXPECT_NEAR(ann.self().facing(), 90, 0.1);
  EXPECT_EQ(ann("face -9 0"), "You turn.");
  EXPECT_EQ(ann.self().facing(), 270);
  EXPECT_EQ(ann("face up"), "You cannot tell which way that is.");
}

TEST(BrainsOnGround, WanderInStraightLinesAndTakeNoExitByAccident) {
  Playground world(Drawn("@..#... ...#... ...#...",
                         R"(population: [{kind: rat, count: 5, area: {at: [-3, 0], size: [1, 3]}}],
    exits: {down: {to: pit, area: {at: [-2, 0], size: [1, 3]}}})",
                         R"(  pit: {}
kinds: {rat: {is: creature, brain: {right: [{wander: {every: 3 s, roam: 0}}]}}})"));
  int beyond_the_hole = 0;
  for (int look = 0; look < 20; ++look) {
    world.Wait(seconds(5));
    const std::vector<Vec> rats = SpotsOfAll(world, "rat");
    ASSERT_EQ(rats.size(), 5);
    for (const Vec rat : rats) {
      EXPECT_LT(rat.x, -0.5);
      beyond_the_hole += rat.x > -1.5 ? 1 : 0;
    }
  }
  EXPECT_GT(beyond_the_hole, 0);
}

TEST(BrainsOnGround, WalkRoundGlassToFood) {
  Playground world(Drawn("@..=... ...=... ...=... ...=... .......",
                         "population: [{kind: rat, at: [-1, 2]}, {kind: cheese, at: [1, 2]}]",
                         R"(kinds:
  cheese: {is: item, edible: true}
  rat: {is: creature, brain: {right: [forage]}})"));
  world.Wait(seconds(40));
  EXPECT_THAT(SpotsOfAll(world, "cheese"), testing::IsEmpty());
  EXPECT_GT(SpotsOfAll(world, "rat").at(0).x, 0.5);
}

TEST(BrainsOnGround, FollowARouteThroughADoorBehindAWall) {
  Playground world(Drawn("...#... @..#... .......",
                         R"(population: [{kind: boy, at: [-3, 1]}],
    exits: {east: {to: larder, door: gate, area: {at: [3, 1], size: [1, 1]}}})",
                         R"(  larder: {exits: {west: {to: start, door: gate}}, population: [loaf]}
doors: {gate: {state: closed}}
kinds:
  loaf: {is: item, edible: true}
  boy: {is: human, knows: region, believes: {food: larder}, brain: {right: [forage]}})"));
  for (int i = 0; i < 30 && !SpotsOfAll(world, "boy").empty(); ++i) world.Wait(seconds(1));
  EXPECT_THAT(world.Contents("larder"), testing::Contains("boy"));
}

TEST(BrainsOnGround, FleeRoundAWallAndThroughAnExit) {
  const std::string hare =
      "kinds: {hare: {is: creature, brain: {right: [{flee: {from: [human]}}]}}}";
  Playground world(Drawn("@..=... ...=... .......",
                         R"(population: [{kind: hare, at: [-1, 1]}],
    exits: {east: {to: field, area: {at: [3, 1], size: [1, 1]}}})",
                         "  field: {}\n" + hare));
  world.Join("Ann");
  world.Wait(seconds(10));
  EXPECT_THAT(world.Contents("field"), testing::ElementsAre("hare"));

  Playground pen(Drawn("@...... ....... .......", "population: [{kind: hare, at: [-2, 1]}]", hare));
  pen.Join("Ann");
  pen.Wait(seconds(10));
  EXPECT_GT(SpotsOfAll(pen, "hare").at(0).x, 2.5);
}

}  // namespace
}  // namespace umwelt
