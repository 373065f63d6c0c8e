#include <algorithm>
#include <chrono>
#include <limits>
#include <map>
#include <string>
#include <vector>

#include "tests/play/ground/movement_helpers.h"
#include "tests/play/perception/helpers.h"

namespace umwelt {
namespace {

using std::chrono::seconds;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

// Two fields of 20 by 5 m. The border is at x = 0, and players begin at x = -5.
std::vector<std::string> TwoFields(const std::string& west = "", const std::string& east = "",
                                   const std::string& rest = "", bool one_shard = false) {
  const std::string row = "\"" + std::string(20, '.') + "\"";
  const std::string ground = fmt::format("ground: {{rows: [{0}, {0}, {0}, {0}, {0}]}}", row);
  const std::string main = fmt::format(R"(format: 1
playable: [{{kind: human, start: west, at: [5, 0]}}]
landscapes: {{fields: {{places: {{west: [0, 0], east: [20, 0]}}}}}}
{}
places:
  west: {{{}, {}}}
)",
                                       rest, ground, west);
  const std::string other = fmt::format("  east: {{{}, {}}}\n", ground, east);
  return one_shard ? std::vector{main + other} : std::vector{main, "places:\n" + other};
}

std::string PlaceWith(Playground& world, const std::string& name) {
  v1::InspectRequest request;
  request.set_subject(name);
  return world.node().Admin<v1::InspectResponse>(request).value().place();
}

int ViewsOf(const Guest& guest) {
  return static_cast<int>(std::ranges::count_if(
      guest.percepts, [](const v1::Percept& percept) { return percept.view().first(); }));
}

// With true, both Places are in one shard.
class AcrossABorder : public testing::TestWithParam<bool> {
 protected:
  static std::vector<std::string> Fields(const std::string& west = "", const std::string& east = "",
                                         const std::string& rest = "") {
    return TwoFields(west, east, rest, GetParam());
  }
};

INSTANTIATE_TEST_SUITE_P(Shards, AcrossABorder, testing::Bool(),
                         [](const auto& each) { return each.param ? "One" : "Two"; });

TEST_P(AcrossABorder, OneSeesAndHearsWithTruePositions) {
  Playground world(Fields("", "population: [{kind: well, at: [-7, 1]}]", "kinds: {well: {}}"));
  Guest& ann = world.Join("Ann");
  ASSERT_NE(ann.Find("well"), nullptr);
  EXPECT_THAT(FromProto(ann.Find("well")->motion().to()), IsAbout(3, 1, 0.3));
  Guest& bob = world.Join("Bob");
  WalkTo(world, bob, "3 0");
  ASSERT_EQ(PlaceWith(world, "Bob"), "east");
  ann.Read();
  bob("say Over here");
  EXPECT_THAT(ann.Read(), HasSubstr("Over here"));
}

TEST_P(AcrossABorder, AWalkGoesOnWithNoNewViewAndNoNewHandles) {
  Playground world(Fields("population: [{kind: well, at: [8, 1]}]", "", "kinds: {well: {}}"));
  Guest& ann = world.Join("Ann");
  Guest& bob = world.Join("Bob");
  const uint64_t self = ann.self().handle();
  const uint64_t well = ann.Find("well")->handle();
  const uint64_t as_bob_sees_her = bob.Find("Ann")->handle();
  ann.percepts.clear();
  bob.percepts.clear();
  ann("walk to 5 0");
  world.Wait(seconds(8));
  EXPECT_EQ(PlaceWith(world, "Ann"), "east");
  EXPECT_THAT(SpotOf(ann), IsAbout(5, 0, 0.01));
  EXPECT_FALSE(IsOnTheMove(ann));
  EXPECT_EQ(ViewsOf(ann), 0);
  EXPECT_EQ(ann.self().handle(), self);
  EXPECT_EQ(ann.Find("well")->handle(), well);
  EXPECT_EQ(bob.Find("Ann")->handle(), as_bob_sees_her);
  for (const Guest* guest : {&ann, &bob}) {
    for (const v1::Percept& percept : guest->percepts)
      EXPECT_FALSE(percept.has_vanished() || percept.has_appeared()) << percept.ShortDebugString();
  }
}

TEST_P(AcrossABorder, AHeldKeyLosesNoGround) {
  Playground world(Fields());
  Guest& ann = world.Join("Ann");
  ann.Steer(90, 1);
  world.Wait(seconds(10));
  ann.Steer(0, 0);
  world.Settle();
  EXPECT_EQ(PlaceWith(world, "Ann"), "east");
  EXPECT_THAT(SpotOf(ann), IsAbout(9, 0, 0.1));
}

TEST_P(AcrossABorder, FocusAndWhatWasHeardGoOn) {
  Playground world(Fields("population: [{kind: well, at: [8, 1]}]", "", "kinds: {well: {}}"));
  Guest& ann = world.Join("Ann");
  world.Join("Bob")("say Mind the ditch");
  ann("focus well");
  const double focused = Why(world, "Ann", "well", "light").focus();
  ASSERT_GT(focused, 1);
  WalkTo(world, ann, "3 0");
  ASSERT_EQ(PlaceWith(world, "Ann"), "east");
  EXPECT_EQ(Why(world, "Ann", "well", "light").focus(), focused);
  EXPECT_THAT(ann("recall"), HasSubstr("Mind the ditch"));
}

TEST_P(AcrossABorder, PacingOnTheLineIsNoCrossing) {
  Playground world(Fields());
  Guest& ann = world.Join("Ann");
  for (int turn = 0; turn < 20; ++turn) {
    WalkTo(world, ann, turn % 2 == 0 ? "1.5 0" : "-1.5 0");
    ASSERT_EQ(PlaceWith(world, "Ann"), "west");
  }
  EXPECT_EQ(world.tallies.counts[Counter::kCrossings], 0);
}

TEST_P(AcrossABorder, OneStepsOverToTakeAThing) {
  Playground world(
      Fields("", "population: [{kind: loaf, at: [-8, 0]}]", "kinds: {loaf: {is: item}}"));
  Guest& ann = world.Join("Ann");
  EXPECT_THAT(ann("take loaf"), HasSubstr("You take"));
  EXPECT_EQ(ann.results.size(), 1);
  EXPECT_THAT(SpotOf(ann), IsAbout(-5, 0, 0.01));
  world.Crash();
  Guest& again = world.Join("Ann");
  EXPECT_THAT(again("inventory"), HasSubstr("loaf"));
  world.Wait(seconds(10));
  EXPECT_EQ(PlaceWith(world, "Ann"), "west");
  EXPECT_THAT(world.Contents("east"), IsEmpty());
  EXPECT_THAT(world.AuditProblems(), IsEmpty());
}

TEST_P(AcrossABorder, OneWhoHasSteppedOverStaysUntilSheWalks) {
  Playground world(
      Fields("", "population: [{kind: loaf, at: [-8, 0]}]", "kinds: {loaf: {is: item}}"));
  Guest& ann = world.Join("Ann");
  ann("take loaf");
  world.Wait(seconds(60));
  EXPECT_EQ(PlaceWith(world, "Ann"), "east");
  WalkTo(world, ann, "-7 0");
  EXPECT_EQ(PlaceWith(world, "Ann"), "west");
}

TEST_P(AcrossABorder, ADoorIsNotShutOnOneFromBeyond) {
  Playground world(Fields("", "population: [{kind: hatch, at: [-9.5, 0]}]",
                          "kinds: {hatch: {is: door, state: open, blocks: wall}}"));
  Guest& ann = world.Join("Ann");
  Guest& bob = world.Join("Bob");
  WalkTo(world, bob, "4 0");
  WalkTo(world, ann, "0.5 0");
  ASSERT_EQ(PlaceWith(world, "Ann"), "west");
  EXPECT_EQ(bob("close door"), "Something is in the way.");
  WalkTo(world, ann, "-2 0");
  EXPECT_THAT(bob("close door"), HasSubstr("You close"));
}

TEST_P(AcrossABorder, OfTwoWhoReachForOneThingOneGetsIt) {
  Playground world(
      Fields("", "population: [{kind: loaf, at: [-8, 0]}]", "kinds: {loaf: {is: item}}"));
  Guest& ann = world.Join("Ann");
  Guest& bob = world.Join("Bob");
  WalkTo(world, bob, "4 0");
  ann.Send("take loaf");
  bob.Send("take loaf");
  world.Settle();
  EXPECT_NE(ann.outcome() == v1::OUTCOME_OK, bob.outcome() == v1::OUTCOME_OK);
  EXPECT_EQ(std::ranges::count(world.Rows(), "loaf",
                               [](const v1::Row& row) { return row.state().kind(); }),
            1);
}

TEST_P(AcrossABorder, AScriptReachesOverOnlyByAMessage) {
  std::vector<std::string> files =
      Fields("", "population: [{kind: gong, at: [-7, 0]}]", "kinds: {gong: {}}");
  files.emplace_back(R"(-- Two ways to strike from afar.
verb "zap" { forms = { "zap" }, help = "Sends.", run = function(act)
  for _, gong in ipairs(here:near_beyond(act.actor, 15, "gong")) do act.actor:send(gong, "zap") end
end }
verb "smash" { forms = { "smash" }, help = "Cannot.", run = function(act)
  here:near_beyond(act.actor, 15, "gong")[1]:destroy()
end }
kind "gong" { messages = { zap = function(self) self:destroy() end } }
)");
  Playground world(files);
  Guest& ann = world.Join("Ann");
  ann("smash");
  ASSERT_EQ(world.tallies.script_notes.size(), 1);
  EXPECT_THAT(world.tallies.script_notes[0].text, HasSubstr("beyond a border"));
  EXPECT_THAT(world.Contents("east"), ElementsAre("gong"));
  ann("zap");
  world.Wait(seconds(1));
  EXPECT_THAT(world.Contents("east"), IsEmpty());
  EXPECT_EQ(ann.Find("gong"), nullptr);
}

TEST_P(AcrossABorder, WhatAControllerKnowsIsStillTold) {
  std::vector<std::string> files = Fields();
  files.emplace_back(R"(-- A count that only its owner is told.
verb "tally" { forms = { "tally" }, help = "Counts.", run = function(act) act.actor.tallied = 7 end }
players { knows = { "tallied" } }
)");
  Playground world(files);
  Guest& ann = world.Join("Ann");
  WalkTo(world, ann, "5 0");
  ann.percepts.clear();
  ann("tally");
  EXPECT_EQ(std::ranges::count(ann.percepts, true, &v1::Percept::has_known), 1);
}

TEST_P(AcrossABorder, AHareFleesOverIt) {
  Playground world(
      Fields("population: [{kind: hare, at: [8, 0]}]", "",
             "kinds: {hare: {is: creature, brain: {right: [{flee: {from: [human]}}]}}}"));
  world.Join("Ann");
  world.Wait(seconds(20));
  EXPECT_THAT(world.Contents("east"), ElementsAre("hare"));
}

TEST_P(AcrossABorder, AWolfHuntsOverIt) {
  Playground world(Fields("population: [{kind: wolf, at: [4, 0]}]",
                          "population: [{kind: sheep, at: [-2, 0]}]", R"(kinds:
  wolf: {is: animal, mass: 80 kg, brain: {both: [{hunt: {prey: [sheep]}}]}}
  sheep: {is: animal, mass: 20 kg})"));
  world.Wait(seconds(60));
  EXPECT_THAT(world.Contents("east"), Contains("carcass/sheep"));
}

TEST_P(AcrossABorder, APatrolGoesThereAndBack) {
  Playground world(
      Fields("population: [{kind: guard, at: [0, 0]}]", "",
             "kinds: {guard: {is: human, brain: {left: [{patrol: {route: [[20, 0], [0, 0]]}}]}}}"));
  std::vector<bool> in_east;
  for (int second = 0; second < 90 && in_east.size() < 4; ++second) {
    world.Wait(seconds(1));
    const bool there = !world.Contents("east").empty();
    if (in_east.empty() || in_east.back() != there) in_east.push_back(there);
  }
  EXPECT_THAT(in_east, ElementsAre(false, true, false, true));
}

TEST_P(AcrossABorder, AnExitBeyondItIsTakenByWalkingIn) {
  std::vector<std::string> files =
      Fields("", "exits: {east: {to: barn, area: {at: [-9, 0], size: [1, 5]}}}");
  files.emplace_back("places: {barn: {exits: {west: east}}}");
  Playground world(files);
  Guest& ann = world.Join("Ann");
  ann.Steer(90, 1);
  world.Wait(seconds(5));
  EXPECT_EQ(PlaceWith(world, "Ann"), "barn");
}

TEST_P(AcrossABorder, AllStaysWhereItWasAfterARestart) {
  Playground world(Fields());
  WalkTo(world, world.Join("Ann"), "7 1");
  world.Restart();
  EXPECT_THAT(SpotOf(world.Join("Ann")), IsAbout(7, 1, 0.01));
}

// A yard with a wall, a window and a thicket, each of which a border runs through or along.
std::string WalledYard(const std::string& landscapes) {
  return R"(format: 1
playable: [{kind: human, start: yard, at: [-9, 5]}]
kinds:
  well: {}
  bell: {sound: ringing, shows: {sound: {intensity: 0.5}}}
  loaf: {is: item}
  brazier: {glow: {intensity: 1, range: 6 m}}
places:
  yard:
    dark: true
    ambient: [{medium: light, intensity: 0.1, what: moonlight}]
    ground:
      legend: {"=": glass, "*": thicket}
      rows: |
        ........................
        ........................
        ........................
        ...........#............
        ...........#....***.....
        ...........=....***.....
        ...........=....***.....
        ....########....***.....
        ........................
        ..............#####.....
        ........................
        ........................
    population:
      - {kind: well, at: [3, 3]}
      - {kind: bell, at: [-3, -3]}
      - {kind: loaf, at: [9, -4]}
      - {kind: brazier, at: [1, -1]}
)" + landscapes;
}

struct Walk {
  // After each second: where each thing is perceived, by what it is taken for and how strongly.
  std::vector<std::multimap<std::string, Vec>> scenes;
  std::vector<std::string> events;
};

Walk WalkRoundTheYard(const std::string& landscapes) {
  Playground world(std::vector{WalledYard(landscapes)});
  Guest& ann = world.Join("Ann");
  Guest& bob = world.Join("Bob");
  WalkTo(world, bob, "3 -2");
  ann.percepts.clear();
  Walk walk;
  for (const char* corner : {"9 5", "9 -5", "-9 -5", "-9 5"}) {
    ann(std::string("walk to ") + corner);
    for (int second = 0; second < 16; ++second) {
      if (second % 4 == 0) bob.Send("say Here");
      world.Wait(seconds(1));
      auto& scene = walk.scenes.emplace_back();
      const Time now = world.node().runtime().Now();
      for (const auto& [handle, thing] : ann.scene) {
        std::string impressions;
        for (const v1::Impression& each : thing.impressions())
          impressions += each.ShortDebugString() + ' ';
        scene.emplace(fmt::format("{} {} {}", thing.name(), thing.noun(), impressions),
                      FromProto(thing.motion()).At(now));
      }
    }
  }
  for (const v1::Percept& percept : ann.percepts) {
    if (percept.has_event())
      walk.events.push_back(percept.event().verb() +
                            percept.event().impression().ShortDebugString());
  }
  return walk;
}

TEST(ALandscape, IsPerceivedAlikeWholeAndCutInFour) {
  // Each world blurs what is faint, and loses faint words, by a secret of its own.
  constexpr double kToleranceMetres = 1;
  const Walk whole = WalkRoundTheYard("");
  const Walk cut = WalkRoundTheYard("landscapes: {yard: {cut: yard, into: [2, 2]}}");
  EXPECT_EQ(cut.events, whole.events);
  EXPECT_GE(whole.events.size(), 8);
  size_t compared = 0;
  for (size_t second = 0; second < whole.scenes.size(); ++second) {
    SCOPED_TRACE(second);
    EXPECT_EQ(cut.scenes[second].size(), whole.scenes[second].size());
    for (const auto& [name, seen] : whole.scenes[second]) {
      double metres = std::numeric_limits<double>::infinity();
      for (auto [other, end] = cut.scenes[second].equal_range(name); other != end; ++other)
        metres = std::min(metres, Distance(other->second, seen));
      EXPECT_LE(metres, kToleranceMetres) << name;
      ++compared;
    }
  }
  EXPECT_GT(compared, 2 * whole.scenes.size());
}

TEST(ALandscape, ThatIsCutStartsOnce) {
  Playground world({WalledYard("landscapes: {yard: {cut: yard, into: [2, 2]}}"), R"(-- One more.
place "yard" { start = function(self) self:create("well") end }
)"});
  world.Settle();
  EXPECT_EQ(std::ranges::count(world.Rows(), "well",
                               [](const v1::Row& row) { return row.state().kind(); }),
            2);
}

TEST(ALandscape, HidesWhatAWallBeyondTheBorderHides) {
  Playground world(std::vector{WalledYard("landscapes: {yard: {cut: yard, into: [2, 2]}}")});
  Guest& ann = world.Join("Ann");
  EXPECT_EQ(ann.Find("loaf"), nullptr);
  EXPECT_THAT(ann.bytes, Not(HasSubstr("loaf")));
  WalkTo(world, ann, "8 -4");
  EXPECT_NE(ann.Find("loaf"), nullptr);
}

}  // namespace
}  // namespace umwelt
