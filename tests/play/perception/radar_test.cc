// A client learns no more of where things are, where they go and which is which than was perceived.
#include <algorithm>
#include <chrono>
#include <cstdint>
#include <string>
#include <vector>

#include "tests/play/perception/staging.h"

namespace umwelt {
namespace {

using std::chrono::seconds;
using testing::HasSubstr;
using testing::Not;

// All that Ann is sent in three seconds after Bob has typed some lines. One seed gives the same
// handles, so two runs can be compared byte for byte.
std::string BytesAfter(const std::vector<std::string>& lines, double bob_y) {
  Stage world(
      {{"Ann", 0, -2.25, "senses: {hearing: none}"}, {"Bob", -9, bob_y}},
      "coin: {is: item}, torch: {is: item, flame: {intensity: 3}}",
      GroundKey({".....................", ".....................", "#####################",
                 ".....................", ".....................", "....................."}) +
          "population: [{kind: coin, at: [-8, 2]}, {kind: torch, at: [-8, 2]}]");
  const int64_t end = world.now_ms() + 3000;
  for (const std::string& line : lines) {
    world[1](line);
    EXPECT_EQ(world[1].outcome(), v1::OUTCOME_OK) << line;
  }
  world.Wait(Millis(end - world.now_ms()));
  for (const char* probe : {"look", "take coin", "examine bob", "recall"}) world[0](probe);
  return world[0].bytes;
}

TEST(Twins, WalksToDifferentEndsLookAlikeUntilTheyPart) {
  const std::string far = BytesAfter({"walk to 10 -1.5"}, -1.5);
  EXPECT_TRUE(far == BytesAfter({"walk to -0.37 -1.5"}, -1.5));
  EXPECT_FALSE(far == BytesAfter({"walk to 10 -2.5"}, -1.5)) << "the heading is seen";
}

TEST(Twins, NothingThatHappensBehindAWallChangesAByte) {
  const std::string idle = BytesAfter({}, 2);
  EXPECT_TRUE(idle == BytesAfter({"take coin", "light torch", "emote waves", "run to 9 2"}, 2));
  EXPECT_FALSE(idle == BytesAfter({}, -1.5));
}

TEST(Parties, ThatAreOutOfSightAreNotNamedByWhatIsDoneToThem) {
  for (const bool hidden : {true, false}) {
    Stage world({{"Ann", -2, -1}, {"Bob", 2, -1, "", "coin"}, {"Cleo", 2, 1}}, "coin: {is: item}",
                GroundKey({".....", hidden ? "####." : ".....", "....."}));
    world[1]("give coin to cleo");
    ASSERT_EQ(world[1].outcome(), v1::OUTCOME_OK);
    ASSERT_EQ(EventsWithVerb(world[0], "give").size(), 1);
    EXPECT_EQ(world[0].bytes.find("Cleo") == std::string::npos, hidden);
  }
}

TEST(Parties, BehindTheObserverAreNotNamedEither) {
  Stage world({{"Ann", 0, 0, "senses: {sight: {arc: 90}}"}, {"Bob", 0, 3}},
              "chest: {container: true, state: closed}",
              "size: [20, 20], population: [{kind: chest, at: [0, -3]}]");
  world[0]("face north");
  world[1]("open chest");
  EXPECT_EQ(world[0].Read(), "Bob opens something.");
  world[0]("face south");
  world[1]("walk to 1 -5");
  world.Wait(seconds(8));
  world[0].Read();
  world[1]("close chest");
  EXPECT_EQ(world[0].Read(), "Bob closes a chest.");
}

const v1::Thing& TheOtherThing(const Guest& guest) {
  EXPECT_EQ(guest.scene.size(), 2);
  return guest.scene.begin()->second.self() ? guest.scene.rbegin()->second
                                            : guest.scene.begin()->second;
}

TEST(Specks, ArePlacedInexactlyAndNothingAveragesThatOut) {
  Stage world({{"Ann", 0, 0}, {"Bob", 258, 0}, {"Cleo", 0, 1}}, "", "size: [600, 600]");
  world[2].HangUp();
  world.Wait(std::chrono::minutes(5));
  Guest& ann = world[0];
  const v1::Point first = TheOtherThing(ann).motion().to();
  EXPECT_GT(MetresApart(first, 258, 0), 0.1);
  EXPECT_LE(MetresApart(first, 258, 0), 8);
  for (const char* line : {"look", "close eyes", "open eyes", "walk to 1 1"}) ann(line);
  world.Wait(seconds(2));
  EXPECT_EQ(MetresApart(TheOtherThing(ann).motion().to(), first.x(), first.y()), 0);

  // Its deeds are where it seems to be, even as it walks.
  world[1]("walk to 258 100");
  const v1::Motion seen = TheOtherThing(ann).motion();
  for (int i = 0; i < 3; ++i) {
    world[1]("emote waves");
    const v1::Percept& deed = ann.percepts.back();
    ASSERT_TRUE(deed.event().has_position());
    const double walked = 1.4 * static_cast<double>(deed.time_ms() - seen.start_ms()) / 1000;
    EXPECT_LT(MetresApart(deed.event().position(), seen.from().x(), seen.from().y() + walked),
              0.01);
  }

  // A new walk brings no new error, which a client could average with the last.
  world[1]("walk to 258 -5");
  world.Wait(seconds(20));
  EXPECT_LT(MetresApart(TheOtherThing(ann).motion().to(), first.x(), first.y() - 5), 0.01);
}

TEST(Specks, AWalkTowardOneIsAimedWhereItSeemsToBe) {
  Stage world({{"Ann", 0, 0}, {"Bob", 258, 0}}, "", "size: [600, 600]");
  const v1::Thing speck = TheOtherThing(world[0]);
  v1::Order order;
  order.set_verb("walk");
  order.mutable_object()->set_handle(speck.handle());
  world[0](order);
  const v1::Point seems = speck.motion().to();
  const v1::Point aim = world[0].self().motion().to();
  EXPECT_NEAR(aim.y() / aim.x(), seems.y() / seems.x(), 1e-5);
}

class Breaks : public testing::Test {
 protected:
  Breaks()
      : world_({{"Ann", 3, 0, "footsteps: 0.1", "wand"}, {"Bob", 0, 0, "senses: {smell: none}"}},
               "sheep: {is: creature}, wand: {is: item, use: {influence: woolly}}",
               "size: [100, 100]", "influences: {woolly: {seems: sheep}}"),
        ann_(world_[0]),
        bob_(world_[1]) {}

  // Bob attends to the only other thing, sees it act, and shuts his eyes. Returns its handle.
  uint64_t LoseSightOf(const std::string& word) {
    const uint64_t handle = TheOtherThing(bob_).handle();
    ann_("emote waves");
    bob_("focus " + word);
    EXPECT_EQ(bob_.outcome(), v1::OUTCOME_OK);
    bob_("close eyes");
    EXPECT_EQ(bob_.scene.size(), 1);
    return handle;
  }

  // Each way in which Bob could link what he sees now to the old handle.
  std::vector<std::string> LinksTo(uint64_t old) {
    bob_("open eyes");
    const v1::Thing now = TheOtherThing(bob_);
    std::vector<std::string> links;
    if (now.handle() == old) links.emplace_back("handle");
    if (Why(world_, "Bob", "Ann", "light").focus() != 1) links.emplace_back("focus");
    bob_("look at it");
    if (bob_.outcome() == v1::OUTCOME_OK) links.emplace_back("it");
    v1::Order order;
    order.set_verb("examine");
    order.mutable_object()->set_handle(old);
    bob_(order);
    if (bob_.outcome() == v1::OUTCOME_OK) links.emplace_back("order");
    bob_("recall");
    const v1::Description& recalled = bob_.percepts.back().description();
    EXPECT_GT(recalled.events_size(), 0);
    const auto is_its = [&](const v1::Event& event) {
      return event.subject().handle() == now.handle();
    };
    if (std::ranges::any_of(recalled.events(), is_its)) links.emplace_back("recall");
    return links;
  }

  Stage world_;
  Guest& ann_;
  Guest& bob_;
};

TEST_F(Breaks, WhatIsRecognisedIsTheSameAgain) {
  EXPECT_THAT(LinksTo(LoseSightOf("ann")), testing::ElementsAre("handle", "it", "order", "recall"));
}

TEST_F(Breaks, TheSheepThatAppearsWhileYourEyesAreShutIsNotAnn) {
  const uint64_t ann = LoseSightOf("ann");
  ann_("use wand");
  EXPECT_THAT(LinksTo(ann), testing::IsEmpty());
  EXPECT_EQ(TheOtherThing(bob_).noun(), "sheep");
}

TEST_F(Breaks, AFigureTooFarToKnowIsANewOneEachTime) {
  bob_("close eyes");
  WalkTo(world_, ann_, "25 0");
  bob_("open eyes");
  EXPECT_THAT(LinksTo(LoseSightOf("human")), testing::IsEmpty());
}

TEST_F(Breaks, FootstepsThatWereListenedToDoNotPointOutTheirMaker) {
  ann_("run to 3 4");
  EXPECT_THAT(bob_("listen"), HasSubstr("footsteps"));
  world_.Wait(seconds(3));
  bob_("close eyes");
  ann_("use wand");
  EXPECT_THAT(bob_("open eyes"), Not(HasSubstr("footsteps")));
  EXPECT_THAT(bob_("recall"), Not(HasSubstr("footsteps")));
}

}  // namespace
}  // namespace umwelt
