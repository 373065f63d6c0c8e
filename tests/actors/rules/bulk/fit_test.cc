#include "actors/rules/bulk/fit.h"

#include <deque>

#include <gmock/gmock.h>

#include "actors/rules/bulk/weight_words.h"
#include "tests/actors/rules/bulk/given.h"

namespace umwelt::bulk {
namespace {

using enum Limit;

class Fit : public testing::Test {
 protected:
  Body& Make(const v1::Bulk& given, Body* holder = nullptr,
             const v1::EntityState* state = nullptr) {
    Body& body = bodies_.emplace_back(kinds_.emplace_back(Estimate(given)), state);
    body.MoveTo(holder != nullptr ? holder : &place_);
    return body;
  }
  Body& Block(const char* material, double metres, Body* holder = nullptr) {
    return Make(Given(kSolid, material, {{"longest", metres}}), holder);
  }
  Body& Box(double metres, Body* holder = nullptr) {
    return Make(Given(kContainer, "wood", {{"longest", metres}}), holder);
  }
  Body& Sack(Body* holder = nullptr) {
    return Make(Given(kContainer, "cloth", {{"mass", 0.3}, {"capacity", 0.05}, {"longest", 0.8}}),
                holder);
  }
  Body& Person() { return Make(Given(kCreature, "", {})); }

  static auto StoppedBy(Limit limit, const Body& at) {
    return testing::Optional(testing::FieldsAre(limit, &at));
  }

  std::deque<v1::Bulk> kinds_ = {EstimatePlace({}, 100)};
  std::deque<Body> bodies_;
  Body place_{kinds_.front()};
};

TEST_F(Fit, EachLimitIsNamed) {
  Body& pot =
      Make(Given(kContainer, "iron",
                 {{"capacity", 0.01}, {"max_weight", 5}, {"max_depth", 0.3}, {"entrance", 0.02}}));
  EXPECT_FALSE(CheckFit(Block("wood", 0.1), pot));
  EXPECT_THAT(CheckFit(Block("wicker", 0.25), pot), StoppedBy(kCapacity, pot));
  EXPECT_THAT(CheckFit(Block("iron", 0.1), pot), StoppedBy(kWeight, pot));
  EXPECT_THAT(CheckFit(Make(Given(kSolid, "wood", {{"longest", 1}}, "rod")), pot),
              StoppedBy(kDepth, pot));
  EXPECT_THAT(CheckFit(Block("wood", 0.15), pot), StoppedBy(kEntrance, pot));
}

TEST_F(Fit, WhatIsExactlyAtALimitFits) {
  Body& tray = Make(
      Given(kContainer, "wood",
            {{"capacity", 0.003}, {"max_weight", 2.1}, {"max_depth", 0.1}, {"entrance", 0.01}}));
  for (int i = 0; i < 3; ++i) {
    Body& block = Block("wood", 0.1);
    ASSERT_FALSE(CheckFit(block, tray));
    block.MoveTo(&tray);
  }
  EXPECT_THAT(CheckFit(Block("wood", 0.002), tray), StoppedBy(kCapacity, tray));
}

TEST_F(Fit, WeightCountsContentsAndIsBorneByEveryHolder) {
  Body& person = Person();
  Body& box = Box(0.5, &person);
  EXPECT_THAT(CheckFit(Block("iron", 0.16), box), StoppedBy(kWeight, person));
  Body& other = Box(0.3);
  EXPECT_FALSE(CheckFit(other, person));
  Block("iron", 0.15, &other);
  EXPECT_THAT(CheckFit(other, person), StoppedBy(kWeight, person));
}

TEST_F(Fit, WhatIsBorneAlreadyIsNotWeighedTwice) {
  Body& person = Person();
  Body& box = Box(0.5, &person);
  Body& iron = Block("iron", 0.2, &person);
  EXPECT_FALSE(CheckFit(iron, box)) << "even though the person is overloaded";
  iron.MoveTo(&box);
  EXPECT_FALSE(CheckFit(iron, person));
}

TEST_F(Fit, NothingGoesInsideItself) {
  Body& outer = Sack();
  const Body& inner = Sack(&Sack(&outer));
  EXPECT_THAT(CheckFit(outer, outer), StoppedBy(kItself, outer));
  EXPECT_THAT(CheckFit(outer, inner), StoppedBy(kItself, outer));
}

TEST_F(Fit, ASackFoldsAndThenExpandsWithinWhatHoldsIt) {
  Body& box = Box(0.2);
  Body& sack = Sack();
  EXPECT_DOUBLE_EQ(sack.size().m3(), 0.001);
  ASSERT_FALSE(CheckFit(sack, box));
  sack.MoveTo(&box);
  EXPECT_THAT(CheckFit(Block("wood", 0.19), sack), StoppedBy(kCapacity, box));
  EXPECT_THAT(CheckFit(Make(Given(kSolid, "wood", {{"longest", 0.5}}, "rod")), sack),
              StoppedBy(kDepth, box));
  const Body& block = Block("wood", 0.18, &sack);
  EXPECT_FALSE(CheckFit(block, box)) << "the sack gives up the room that the block needs";
}

TEST_F(Fit, ARopeCoilsForADepthAndUncoilsForAHole) {
  const Body& rope = Make(Given(kSolid, "hemp", {{"mass", 3}, {"longest", 20}}));
  EXPECT_FALSE(CheckFit(rope, Box(0.2)));
  EXPECT_TRUE(PassesExit(rope.size(), 0.0003));
  EXPECT_FALSE(PassesExit(rope.size(), 0.0002));
}

TEST_F(Fit, AnExitTestsTheWidestOfATravellerAndItsThings) {
  Body& person = Person();
  Make(Given(kSolid, "wood", {{"longest", 5}}, "rod"), &person);
  EXPECT_TRUE(PassesExit(person.size(), 0.1));
  Body& box = Box(0.5, &person);
  EXPECT_FALSE(PassesExit(person.size(), 0.2));
  EXPECT_TRUE(PassesExit(person.size(), 0.25));
  EXPECT_DOUBLE_EQ(person.size().m3(), 0.07);
  box.MoveTo(&place_);
  EXPECT_TRUE(PassesExit(person.size(), 0.1));
}

TEST_F(Fit, OnlyOpenEntrancesCount) {
  v1::Bulk given = Given(kContainer, "wood", {{"longest", 0.5}, {"entrance", 0.25}});
  v1::EntityState state;
  state.set_closure(v1::CLOSURE_LOCKED);
  const Body& plain = Make(given, nullptr, &state);
  v1::Entrance& slot = *given.add_entrances();
  slot.mutable_area()->set_value(0.0002);
  slot.set_always_open(true);
  const Body& slotted = Make(given, nullptr, &state);

  EXPECT_THAT(CheckFit(Block("gold", 0.01), plain), StoppedBy(kShut, plain));
  EXPECT_FALSE(CheckFit(Block("gold", 0.01), slotted));
  EXPECT_THAT(CheckFit(Block("gold", 0.45), slotted), StoppedBy(kEntrance, slotted));
  state.set_closure(v1::CLOSURE_OPEN);
  EXPECT_FALSE(CheckFit(Block("gold", 0.1), slotted));
}

TEST_F(Fit, EveryWallOnTheWayHasItsEntrance) {
  Body& jar = Make(Given(kContainer, "glass", {{"longest", 0.5}, {"entrance", 0.005}}));
  Body& sack = Sack(&jar);
  EXPECT_THAT(CheckFit(Block("wood", 0.1), sack), StoppedBy(kEntrance, jar));
  for (int i = 0; i < 40; ++i) Block("wood", 0.05, &sack);
  EXPECT_THAT(CheckFit(sack, place_), StoppedBy(kEntrance, jar));
}

TEST_F(Fit, WhatProtrudesLengthensItsContainer) {
  Body& quiver =
      Make(Given(kContainer, "wood", {{"longest", 0.5}, {"capacity", 0.004}, {"protrusion", 0.3}}));
  const auto rod = [&](double metres) -> Body& {
    return Make(Given(kSolid, "wood", {{"longest", metres}}, "rod"));
  };
  EXPECT_THAT(CheckFit(rod(0.9), quiver), StoppedBy(kDepth, quiver));
  Body& arrow = rod(0.75);
  ASSERT_FALSE(CheckFit(arrow, quiver));
  const Body& box = Box(0.6);
  EXPECT_FALSE(CheckFit(quiver, box));
  arrow.MoveTo(&quiver);
  EXPECT_TRUE(Protrudes(quiver));
  EXPECT_THAT(CheckFit(quiver, box), StoppedBy(kDepth, box));
}

TEST_F(Fit, ASeatBearsItsSittersAndWhatTheyPickUp) {
  Body& stool = Make(Given(kSeat, "wood", {{"max_weight", 80}}));
  Body& person = Person();
  const Microlitres filled = place_.load().volume();
  ASSERT_FALSE(CheckFit(person, stool));
  person.MoveTo(&stool);
  EXPECT_TRUE(place_.load().volume() == filled);
  EXPECT_THAT(CheckFit(Block("iron", 0.12), person), StoppedBy(kWeight, stool));
  EXPECT_THAT(CheckFit(Person(), stool), StoppedBy(kCapacity, stool));
  EXPECT_THAT(CheckFit(stool, Person()), StoppedBy(kOccupied, stool));
}

TEST_F(Fit, AFluidNeedsATightContainerToItself) {
  const v1::Bulk jug = Given(kContainer, "clay", {{"capacity", 0.0015}});
  Body& full = Make(jug);
  Body& water = Make(Given(kSolid, "water", {}), &full);
  water.SetAmount(1500);
  const Body& box = Box(1);
  EXPECT_THAT(CheckFit(water, box), StoppedBy(kTightness, box));
  EXPECT_THAT(CheckFit(water, place_), StoppedBy(kTightness, place_));
  Body& other = Make(jug);
  Block("stone", 0.05, &other);
  EXPECT_EQ(MostThatFits(water, 1500, other), 1375);
  Make(Given(kSolid, "oil", {}), &other);
  EXPECT_THAT(CheckFit(water, other), StoppedBy(kMixing, other));
}

TEST_F(Fit, WeightWordsAreRelativeToTheBearer) {
  const v1::Bulk& person = Person().bulk();
  const auto weight = [](const Body& thing, const v1::Bulk& bearer) {
    return DescribeWeight(thing.size(), bearer, 0.25);
  };
  EXPECT_EQ(weight(Block("iron", 0.05), person), "");
  EXPECT_EQ(weight(Block("iron", 0.11), person), "heavy");
  EXPECT_EQ(weight(Make(Given(kSolid, "wood", {{"longest", 2}}, "rod")), person), "unwieldy");
  EXPECT_EQ(weight(Box(0.75), person), "very heavy and unwieldy");
  EXPECT_EQ(weight(Box(0.75), Estimate(Given(kCreature, "", {{"longest", 4}}))), "");
}

}  // namespace
}  // namespace umwelt::bulk
