#include <chrono>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include <fmt/format.h>

#include "tests/play/perception/staging.h"

namespace umwelt {
namespace {

using testing::HasSubstr;

TEST(Terrains, EachPassesItsShareOfLightAndSound) {
  struct Between {
    const char* row;
    double light, sound;
  };
  for (const auto& [row, light, sound] :
       {Between{".....", 1, 1}, Between{"..#..", 0, 0.05}, Between{"..=..", 1, 0.1},
        Between{"..~..", 1, 1}, Between{"..*..", 0.2, 1}}) {
    SCOPED_TRACE(row);
    Stage world({{"Ann", -2, 0}, {"Bob", 2, 0}}, "", GroundKey({row, row, row}));
    EXPECT_EQ(world[0].scene.size(), light > 0 ? 2 : 1);
    EXPECT_EQ(world[0].Find("Bob") != nullptr, light == 1);
    world[1]("say Meet me by the old mill at dusk");
    ASSERT_EQ(EventsWithVerb(world[0], "say").size(), 1);
    EXPECT_EQ(EventsWithVerb(world[0], "say")[0].words() == "Meet me by the old mill at dusk",
              sound == 1);
    EXPECT_NEAR(Why(world, "Ann", "Bob", "light").walls(), light, 1e-6);
    EXPECT_NEAR(Why(world, "Ann", "Bob", "sound").walls(), sound, 1e-6);
  }
}

TEST(FieldOfView, ASenseHasAnArcAndARange) {
  Stage world({{"Ann", 0, 0, "senses: {sight: {arc: 120, range: 20 m}}"}, {"Bob", 0, -3}},
              "oak: {}, elm: {}, ash: {}, yew: {}",
              "size: [60, 60], population: [{kind: oak, at: [0, 19]}, {kind: elm, at: [0, 21]}, "
              "{kind: ash, at: [8, 5]}, {kind: yew, at: [9, 5]}]");
  Guest& ann = world[0];
  ann("face north");
  EXPECT_TRUE(ann.Find("oak") && ann.Find("ash"));
  EXPECT_FALSE(ann.Find("elm") || ann.Find("yew") || ann.Find("Bob"));
  EXPECT_EQ(Why(world, "Ann", "elm", "light").verdict(),
            "it is beyond the 20 m range of its sight");
  EXPECT_EQ(Why(world, "Ann", "Bob", "light").verdict(),
            "it is outside the 120 degree arc of its sight");
  world[1]("emote waves");
  EXPECT_EQ(ann.Read(), "");
  world[1]("say Boo");
  EXPECT_THAT(ann.Read(), HasSubstr("Boo"));

  ann("face south");
  EXPECT_TRUE(ann.Find("Bob"));
  EXPECT_FALSE(ann.Find("oak"));
  world[1]("emote waves");
  EXPECT_EQ(ann.Read(), "* Bob waves.");
}

TEST(LampsOnGround, LightOnlyWhatTheyReachAndFade) {
  for (const bool ranged : {false, true}) {
    Stage world(
        {{"Ann", -6, -1}},
        fmt::format("lamp: {{glow: {{intensity: 1{}}}}}, urn: {{}}, jar: {{}}, pot: {{}}",
                    ranged ? ", range: 8 m" : ""),
        GroundKey({".......#.............", ".....................", "....................."}) +
            "dark: true, population: [{kind: lamp, at: [0, 1]}, {kind: urn, at: [4, 1]}, "
            "{kind: jar, at: [10, 1]}, {kind: pot, at: [-6, 1]}]");
    EXPECT_NEAR(Why(world, "Ann", "urn", "light").intensity(), 1, 1e-6);
    EXPECT_NEAR(Why(world, "Ann", "jar", "light").intensity(), ranged ? 0 : 0.25, 1e-6);
    EXPECT_THAT(Why(world, "Ann", "pot", "light").verdict(), HasSubstr("no light falls on it"));
    EXPECT_EQ(world[0].scene.size(), ranged ? 3 : 4);
  }
}

TEST(LampsOnGround, AKnownFaceReadsByATorchAtFiveMetres) {
  const std::string row(21, '.');
  Stage world({{"Ann", 0, 0, "", "torch"}, {"Bob", 5, 0}, {"Cleo", -7, 0}},
              "torch: {is: item, flame: {intensity: 3}}",
              GroundKey({row, row, row}) + "dark: true");
  EXPECT_EQ(CountInScene(world[0], "human"), 1);
  world[0]("light torch");
  EXPECT_EQ(CountInScene(world[0], "human"), 3);
  EXPECT_TRUE(world[0].Find("Bob"));
  EXPECT_FALSE(world[0].Find("Cleo"));
}

TEST(InspectingSight, NamesTheWallOrTheThingInTheWay) {
  Stage world({{"Ann", 0, 0}}, "urn: {}, jar: {}, pillar: {blocks: wall}",
              GroundKey({".......", ".#.....", "......."}) +
                  "population: [{kind: urn, at: [-3, 0]}, {kind: pillar, at: [2, 0]}, "
                  "{kind: jar, at: [3, 0]}]");
  EXPECT_EQ(Why(world, "Ann", "urn", "light").verdict(),
            "the wall at -2, 0 (column 1, row 1) is in the way");
  EXPECT_EQ(Why(world, "Ann", "jar", "light").verdict(),
            "the pillar at 2, 0 (column 5, row 1) is in the way");
  EXPECT_EQ(Why(world, "Ann", "pillar", "light").verdict(), "perceived");
}

// Ann sees as far as 20 m, and each of Bob's walks crosses that line after 5 s.
TEST(FollowingMotion, TakesAtMost200MsEvenWithoutGround) {
  Stage world({{"Ann", 0, 0, "senses: {sight: 0.004, hearing: none}"}, {"Bob", 27, 0}}, "",
              "size: [60, 60]");
  for (const bool coming : {true, false}) {
    world.Wait(Millis(37));
    const int64_t crosses = world.now_ms() + 5000;
    world[1](coming ? "walk to 13 0" : "walk to 27 0");
    world.Wait(Millis(crosses - 1 - world.now_ms()));
    EXPECT_EQ(world[0].scene.size(), coming ? 1 : 2);
    world.Wait(Millis(201));
    EXPECT_EQ(world[0].scene.size(), coming ? 2 : 1);
    world.Wait(std::chrono::seconds(6));
  }
}

TEST(CompactMoves, AreOnlyForThoseWhoAskAndHoldUntilTheNext) {
  const std::string keen = "senses: {sight: 10, hearing: none}";
  Stage world({{"Ann", 0, 0, keen}, {"Bob", -9, 1, "speed: 1 m/s"}, {"Cleo", 0, 0, keen}}, "",
              "size: [20, 20]");
  const auto cleo = std::make_shared<Guest>(world);
  cleo->session = world.node().Join(EntityId{world.Truth("Cleo").entities(0).id()},
                                    {.percepts = {.compact_motion = true}}, cleo);
  world.Settle();
  const auto moves_of = [](const Guest& guest) {
    std::vector<v1::Moves::Move> moves;
    for (const v1::Percept& percept : guest.percepts)
      moves.insert(moves.end(), percept.moves().things().begin(), percept.moves().things().end());
    return moves;
  };
  world[1]("walk to 9 1");
  EXPECT_GT(world[0].Find("Bob")->motion().end_ms(), 0);
  ASSERT_EQ(moves_of(*cleo).size(), 1);
  EXPECT_EQ(moves_of(*cleo)[0].handle(), cleo->Find("Bob")->handle());
  EXPECT_EQ(moves_of(*cleo)[0].east(), 100);

  // The motion in a view runs out after 8 s, so one move must follow it.
  (*cleo)("look");
  world.Wait(std::chrono::seconds(8));
  EXPECT_EQ(moves_of(*cleo).size(), 2);
  world.Wait(std::chrono::seconds(12));
  ASSERT_EQ(moves_of(*cleo).size(), 3);
  EXPECT_EQ(moves_of(*cleo)[2].x(), 900);
  EXPECT_EQ(moves_of(*cleo)[2].east(), 0);
  EXPECT_EQ(moves_of(world[0]).size(), 0);
  cleo->HangUp();
  world.Settle();
}

}  // namespace
}  // namespace umwelt
