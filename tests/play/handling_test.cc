#include <gmock/gmock.h>

#include "actors/rules/core/limits.h"
#include "tests/play/playground.h"

namespace umwelt {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::IsEmpty;
using testing::Not;

constexpr const char* kCellar = R"(
kinds:
  loaf: {is: item, edible: true, description: Still warm.}
  key: {is: item}
  coin: {is: item}
  bag: {is: item, container: true}
  chest: {container: true, state: locked, key: key}
places:
  start:
    name: A Cellar
    description: It is damp.
    details: {"mould, wall": It is green.}
    population:
      - {kind: loaf, count: 3}
      - {kind: key, at: [1, -3.5]}
      - {kind: bag, at: [-3, -3.5]}
      - {kind: chest, at: [0, 3], contents: [{kind: coin, count: 2}]}
)";

TEST(Looking, TheViewGroupsLikeThings) {
  Playground world(kCellar);
  Guest& ann = world.Join("Ann");
  ann("walk to 0 0");
  world.Wait(std::chrono::seconds(10));
  ann("walk to 0 -3.5");
  world.Wait(std::chrono::seconds(10));
  EXPECT_EQ(ann("look"), R"(A Cellar
It is damp.
There is no way out that you can find.
Three loaves are lying nearby.
A key is lying just to your left.
A bag is lying a few meters to your right.
A chest is a few meters behind you.)");
}

TEST(Looking, AtThingsAndDetails) {
  Playground world(kCellar);
  Guest& ann = world.Join("Ann");
  EXPECT_EQ(ann("look at loaf"), "A loaf. Still warm.");
  EXPECT_EQ(ann("look in bag"), "A bag. You find nothing in it.");
  EXPECT_EQ(ann("l chest"), "A chest. It is closed.");
  EXPECT_EQ(ann("look at the wall"), "It is green.");
  EXPECT_EQ(ann("look me"), "Ann, a human.");
  EXPECT_EQ(ann("look north"), "You find nothing of note that way.");
}

TEST(Looking, ALargeViewComesInChunks) {
  Playground world(R"(
format: 1
playable: [{kind: miser, start: start}]
kinds: {coin: {is: item}, miser: {is: human, scene_limit: 500}}
places: {start: {population: [{kind: coin, count: 450}]}}
)");
  const Guest& ann = world.Join("Ann");
  ASSERT_EQ(ann.percepts.size(), 3);
  EXPECT_EQ(ann.percepts[0].view().things_size(), kViewChunkThings);
  EXPECT_FALSE(ann.percepts[1].view().first() || ann.percepts[1].view().last());
  EXPECT_TRUE(ann.percepts[2].view().last());
  EXPECT_EQ(ann.scene.size(), 451);
}

TEST(Handling, EachOnePresentGetsTheirOwnSentence) {
  Playground world(kCellar);
  Guest& ann = world.Join("Ann");
  Guest& bob = world.Join("Bob");
  Guest& cat = world.Join("Cat");
  EXPECT_EQ(ann("take key"), "You take the key.");
  EXPECT_EQ(bob.Read(), "Ann takes a key.");
  EXPECT_EQ(bob.Find("key"), nullptr) << "what others carry is out of sight";
  EXPECT_EQ(ann("give key to Bob"), "You give the key to Bob.");
  EXPECT_EQ(bob.Read(), "Ann gives a key to you.");
  EXPECT_EQ(cat.Read(), "Ann takes a key.\nAnn gives a key to Bob.");
  EXPECT_EQ(bob("drop key"), "You drop the key.");
  EXPECT_NE(cat.Find("key"), nullptr);
}

TEST(Handling, RefusalsSayWhy) {
  Playground world(kCellar);
  Guest& ann = world.Join("Ann");
  EXPECT_EQ(ann("take chest"), "You cannot pick up the chest.");
  EXPECT_EQ(ann("take me"), "You cannot pick up yourself.");
  EXPECT_EQ(ann("drop key"), "You are not carrying the key.");
  EXPECT_EQ(ann("eat key"), "You cannot eat the key.");
  ann("take key");
  EXPECT_EQ(ann("take key"), "You already have the key.");
  EXPECT_EQ(ann("give key to chest"), "The chest cannot take anything.");
  EXPECT_EQ(ann("put key in loaf"), "You cannot put anything in the loaf.");
  EXPECT_EQ(ann("put key in chest"), "The chest is closed.");
  EXPECT_EQ(ann("take coin from chest"), "The chest is closed.");
  EXPECT_EQ(ann("open loaf"), "You cannot open the loaf.");
}

TEST(Handling, ALockedChestHidesItsCoinsUntilItIsOpened) {
  Playground world(kCellar);
  Guest& ann = world.Join("Ann");
  EXPECT_EQ(ann("open chest"), "The chest is locked.");
  EXPECT_EQ(ann("unlock chest"), "You have no key to the chest.");
  ann("take key");
  ann("take loaf");
  EXPECT_EQ(ann("unlock chest with loaf"), "The loaf does not fit.");
  EXPECT_EQ(ann("unlock chest"), "You unlock the chest.");
  EXPECT_EQ(ann.bytes.find("coin"), std::string::npos);
  EXPECT_EQ(ann("open chest"), "You open the chest.\nTwo coins are in the chest.");
  EXPECT_EQ(ann("lock chest"), "Close the chest first.");
  EXPECT_EQ(ann("take coin"), "You take the coin from the chest.");
  ann("close chest");
  EXPECT_EQ(ann("close chest"), "The chest is already closed.");
  EXPECT_EQ(ann("lock chest with key"), "You lock the chest.");
}

TEST(Handling, OfTwoWhoGrabAtOnceOneGetsIt) {
  Playground world(kCellar);
  Guest& ann = world.Join("Ann");
  Guest& bob = world.Join("Bob");
  ann.Send("take key");
  bob.Send("take key");
  world.Settle();
  EXPECT_EQ(ann.Read(), "You take the key.");
  EXPECT_EQ(bob.Read(), "Ann takes a key.\nThe key is no longer there.");
  EXPECT_THAT(world.Contents("Bob"), ElementsAre("Bob"));
}

TEST(Handling, NothingGoesInsideItselfOrTooDeep) {
  Playground world(
      "kinds: {bag: {is: item, container: true, material: cloth, mass: 1 g, capacity: 1 l, "
      "max_weight: 1 kg}}\n"
      "places: {start: {population: [{kind: bag, count: 33}]}}");
  Guest& ann = world.Join("Ann");
  std::vector<uint64_t> bags;
  for (const auto& [handle, thing] : ann.scene) {
    if (!thing.self()) bags.push_back(handle);
  }
  ann("take all");
  const auto put = [&](uint64_t thing, uint64_t into) {
    v1::Order order;
    order.set_verb("put");
    order.mutable_object()->set_handle(thing);
    order.mutable_target()->set_handle(into);
    return ann(order);
  };
  // Ann is at depth 1 and the first bag at 2.
  for (int i = 1; i <= kMaxContainmentDepth - 2; ++i) {
    ASSERT_EQ(put(bags[i], bags[i - 1]), "You put the bag in the bag.");
  }
  EXPECT_EQ(put(bags[31], bags[30]), "Things cannot be packed more than 32 deep.");
  EXPECT_EQ(put(bags[0], bags[0]), "The bag cannot go inside itself.");
  EXPECT_EQ(put(bags[0], bags[9]), "The bag cannot go inside itself.");
  EXPECT_THAT(world.AuditProblems(), IsEmpty());
}

TEST(Handling, AWalkAtNextToNoSpeedEndsWithinTheClocksRange) {
  Playground world("kinds: {human: {is: creature, speed: 1e-300}}\nplaces: {start: {}}");
  Guest& ann = world.Join("Ann");
  EXPECT_EQ(ann("walk to 3 3"), "You set off.");
  const v1::Motion motion = ann.self().motion();
  EXPECT_EQ(Millis(motion.end_ms() - motion.start_ms()), std::chrono::days(3650));
}

TEST(Handling, WhatIsFarOffMustBeWalkedTo) {
  Playground world(R"(
kinds: {coin: {is: item}}
places:
  start: {size: [60, 4], population: [{kind: coin, at: [29, 0]}]}
)");
  Guest& ann = world.Join("Ann");
  ann("walk to 0 0");
  world.Wait(std::chrono::seconds(40));
  ann("walk to 15 0");
  world.Wait(std::chrono::seconds(40));
  EXPECT_THAT(ann("look"), testing::EndsWith("A coin is lying some way in front of you."));
  EXPECT_EQ(ann("take coin"), "The coin is too far away. Walk to it first.");
  EXPECT_EQ(ann("walk to coin"), "You walk toward the coin.");

  const v1::Motion motion = ann.Find("Ann")->motion();
  EXPECT_FLOAT_EQ(motion.from().x(), 15);
  EXPECT_FLOAT_EQ(motion.to().x(), 28.25);
  EXPECT_EQ(motion.end_ms() - motion.start_ms(), 9464) << "13.25 m at 1.4 m/s";
  world.Wait(std::chrono::seconds(10));
  EXPECT_EQ(ann.Read(), "You reach the coin.");
  EXPECT_EQ(ann("take coin"), "You take the coin.");
  EXPECT_THAT(ann("walk to 31,0"), testing::StartsWith("That is outside this Place"));
  EXPECT_THAT(world.Contents("start"), Not(Contains("coin")));
}

}  // namespace
}  // namespace umwelt
