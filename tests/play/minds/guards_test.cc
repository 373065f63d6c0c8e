// The loops that patrol, investigate and chase.
#include <chrono>
#include <stdexcept>
#include <string>
#include <vector>

#include <fmt/format.h>

#include "tests/play/minds/helpers.h"
#include "tests/play/scripting/helpers.h"

namespace umwelt {
namespace {

using std::chrono::seconds;
using testing::HasSubstr;

// A wall stands at x = 0, from y = -3 to 1. Players begin at -4, -2.
std::vector<std::string> GuardedYard(const std::string& loops, const std::string& population,
                                     const std::string& lua = "") {
  return {"format: 1\nname: Test\nplayable: [{kind: human, start: start, at: [-4, -2]}]",
          fmt::format(R"(
kinds:
  warden:
    is: creature
    senses: {{sight: {{arc: 120}}}}
    shows: {{sound: {{intensity: 0.1, kind: 1000}}}}
    brain: {{left: [{}]}}
  chimes: {{sound: a tinkling}}
places:
  start:
    ground:
      rows: |
        ...............
        ...............
        .......#.......
        .......#.......
        .......#.......
        .......#.......
        .......#.......
    population: [{}])",
                      loops, population),
          "--\n" + lua};
}

constexpr const char* kWardenFacingEast = "{kind: warden, at: [4, -2], facing: east}";

bool WardenComesTo(Playground& world, Vec spot, double metres = 0.1) {
  return Within(world, seconds(40),
                [&] { return Distance(SpotIn(Watch(world, "warden")), spot) < metres; });
}

std::string WardensMemory(Playground& world, const std::string& path) {
  return MemoryIn(Watch(world, "warden"), path);
}

TEST(Patrol, WalksItsRoundPausesAndPassesOverAPointInAWall) {
  Playground world(GuardedYard("patrol: {route: [[5, 2], [0, -1], [-5, -2]], pause: 4 s}",
                               kWardenFacingEast,
                               "place 'start' { after = { walk = function() print() end } }"));
  ASSERT_TRUE(WardenComesTo(world, {5, 2}));
  world.Wait(seconds(2));
  EXPECT_EQ(WardensMemory(world, "patrol.stage"), "pause");
  EXPECT_TRUE(WardenComesTo(world, {-5, -2}));
  EXPECT_TRUE(WardenComesTo(world, {5, 2}));
  EXPECT_LE(world.tallies.script_notes.size(), 5) << "it orders a walk too often";
}

TEST(Patrol, GoesOnToTheSamePointAfterANoiseAndAfterARestart) {
  Playground world(GuardedYard(
      "investigate: {looks: 2 s}, patrol: {route: [[4, -2], [7, 3], [2, 3]]}", kWardenFacingEast));
  Guest& ann = world.Join("Ann");
  ASSERT_TRUE(
      Within(world, seconds(9), [&] { return WardensMemory(world, "patrol.point") == "1"; }));
  ann("shout Over here");
  EXPECT_TRUE(WardenComesTo(world, {-4, -2}, 3));
  world.Restart();
  EXPECT_EQ(WardensMemory(world, "patrol.point"), "1");
  EXPECT_TRUE(WardenComesTo(world, {7, 3}));
}

TEST(Patrol, WithNoRouteReturnsToItsPostAndFacesAsItDid) {
  Playground world(GuardedYard("investigate, patrol", kWardenFacingEast));
  Guest& ann = world.Join("Ann");
  world.Wait(seconds(2));
  ann("say Psst");
  EXPECT_TRUE(WardenComesTo(world, {-4, -2}, 3));
  EXPECT_TRUE(WardenComesTo(world, {4, -2}));
  world.Wait(seconds(2));
  EXPECT_NEAR(Watch(world, "warden").entities(0).facing(), 90, 1);
  EXPECT_EQ(WardensMemory(world, "investigate.stage"), "");
}

TEST(Patrol, GivesWayToAScriptsLoopOfThatName) {
  Playground world(GuardedYard("patrol: {word: mine}", kWardenFacingEast, R"(loop "patrol" {
    settings = { word = "" }, think = function(mind) mind.memory.whose = mind.settings.word end })"));
  world.Wait(seconds(2));
  EXPECT_EQ(WardensMemory(world, "whose"), "mine");
}

TEST(Investigate, HearsARunBehindAWallButNotAWalk) {
  Playground world(GuardedYard("investigate", kWardenFacingEast));
  Guest& ann = world.Join("Ann");
  ann("walk to -7 2");
  world.Wait(seconds(5));
  EXPECT_EQ(WardensMemory(world, "investigate.stage"), "");
  ann("run to -2 -3");
  world.Wait(seconds(2));
  EXPECT_EQ(WardensMemory(world, "investigate.stage"), "walk");
}

TEST(Investigate, IgnoresWhatItPlainlySeesAndItsFellows) {
  Playground world(
      GuardedYard("investigate",
                  "{kind: warden, at: [-1, -2], facing: west}, "
                  "{kind: warden, at: [-3, -2], facing: west}",
                  R"(verb "cough" { forms = "cough", help = "Make them.", run = function()
                                 for _, each in ipairs(here:all("warden")) do each:say("Ahem") end
                               end })"));
  Guest& ann = world.Join("Ann");
  ann("shout Hello");
  ann("cough");
  world.Wait(seconds(3));
  for (const v1::Row& row : world.Rows()) {
    if (row.state().kind() != "warden") continue;
    EXPECT_EQ(MemoryIn(ReportOn(world, std::to_string(row.id())), "investigate.stage"), "");
  }
}

TEST(Investigate, LooksIntoALastingSoundOnce) {
  Playground world(GuardedYard("investigate: {looks: 2 s}, patrol",
                               std::string(kWardenFacingEast) + ", {kind: chimes, at: [-5, 2]}"));
  EXPECT_TRUE(WardenComesTo(world, {-5, 2}, 3));
  EXPECT_TRUE(WardenComesTo(world, {4, -2}));
  EXPECT_FALSE(WardenComesTo(world, {-5, 2}, 6));
}

constexpr const char* kTagAndBlink = R"(
  verb "tag" { forms = "tag <target>", help = "Tag.", narration = "{subject} tag{s} {whom}.",
    run = function() end }
  verb "blink" { forms = "blink <position>", help = "Blink.",
    run = function(act) act.actor.position = act.position end })";

TEST(Chase, RunsToItsQuarryAndDoesItsVerb) {
  Playground world(GuardedYard("chase: {quarry: human, do: tag}", kWardenFacingEast, kTagAndBlink));
  Guest& ann = world.Join("Ann");
  ann("blink 7 2");
  world.Wait(seconds(5));
  EXPECT_THAT(ann.Read(), HasSubstr("A warden tags you."));
}

TEST(Chase, SearchesWhereTheQuarryWasLastSeenAndNotWhereItIs) {
  Playground world(GuardedYard("chase: {quarry: human, searches: 4 s}",
                               "{kind: warden, at: [1, -3], facing: east}", kTagAndBlink));
  Guest& ann = world.Join("Ann");
  ann("blink 7 -3");
  ASSERT_TRUE(
      Within(world, seconds(2), [&] { return !WardensMemory(world, "chase.stage").empty(); }));
  ann("blink -1 -3");
  EXPECT_TRUE(
      Within(world, seconds(9), [&] { return WardensMemory(world, "chase.stage") == "search"; }));
  EXPECT_EQ(SpotRemembered(Watch(world, "warden"), "chase.last"), (Vec{7, -3}));
  EXPECT_LT(Distance(SpotRemembered(Watch(world, "warden"), "chase.around"), {7, -3}), 1.5);
  world.Wait(seconds(6));
  EXPECT_EQ(WardensMemory(world, "chase.stage"), "");
}

TEST(Chase, NeedsAVerbThatTakesOneThing) {
  const auto load = [](const char* loop) {
    return [loop] { const Playground world(GuardedYard(loop, "")); };
  };
  EXPECT_THAT(load("chase: {do: atack}"),
              testing::ThrowsMessage<std::runtime_error>(HasSubstr(R"(Did you mean "attack"?)")));
  EXPECT_THAT(load("chase: {do: say}"),
              testing::ThrowsMessage<std::runtime_error>(HasSubstr("cannot be done to one thing")));
}

}  // namespace
}  // namespace umwelt
