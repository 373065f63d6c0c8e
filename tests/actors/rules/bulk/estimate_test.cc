#include "actors/rules/bulk/estimate.h"

#include <numbers>

#include <gmock/gmock.h>

#include "tests/actors/rules/bulk/given.h"

namespace umwelt::bulk {
namespace {

MATCHER_P(Entered, value, "") { return arg.entered() && arg.value() == value; }
MATCHER_P2(EstimatedNear, value, error, "") {
  return !arg.entered() && std::abs(arg.value() - value) <= error;
}
auto Estimated(double value) { return EstimatedNear(value, value * 1e-9); }

TEST(Derived, TheIronKettle) {
  const v1::Bulk kettle = Estimate(Given(kContainer, "iron",
                                         {{"mass", 30},
                                          {"longest", 1},
                                          {"capacity", 0.26},
                                          {"max_weight", 500},
                                          {"max_depth", 0.5},
                                          {"entrance", 0.79}}));
  EXPECT_THAT(kettle.mass(), Entered(30));
  EXPECT_THAT(kettle.density(), Entered(7.8));
  EXPECT_THAT(kettle.longest(), Entered(1));
  EXPECT_THAT(kettle.capacity(), Entered(0.26));
  EXPECT_THAT(kettle.max_weight(), Entered(500));
  EXPECT_THAT(kettle.max_depth(), Entered(0.5));
  ASSERT_EQ(kettle.entrances_size(), 1);
  EXPECT_THAT(kettle.entrances(0).area(), Entered(0.79));
  EXPECT_THAT(kettle.min_volume(), EstimatedNear(0.003846, 5e-7));
  EXPECT_THAT(kettle.actual_volume(), EstimatedNear(0.263846, 5e-7));
  EXPECT_THAT(kettle.frontal_area(), EstimatedNear(0.263846, 5e-7));
}

TEST(Derived, TheWoodenStaff) {
  const v1::Bulk staff = Estimate(Given(kSolid, "wood", {{"mass", 1}, {"longest", 2}}));
  EXPECT_THAT(staff.density(), Entered(0.7));
  EXPECT_THAT(staff.capacity(), Estimated(0));
  EXPECT_THAT(staff.max_weight(), Estimated(0));
  EXPECT_THAT(staff.max_depth(), Estimated(0));
  EXPECT_TRUE(staff.entrances().empty());
  EXPECT_THAT(staff.min_volume(), EstimatedNear(0.0014286, 5e-8));
  EXPECT_THAT(staff.actual_volume(), EstimatedNear(0.0014286, 5e-8));
  EXPECT_THAT(staff.frontal_area(), EstimatedNear(0.0007143, 5e-8));
}

TEST(Derived, DeadSpaceTakesRoomAndHoldsNothing) {
  const v1::Bulk drum = Estimate(Given(kSolid, "wood", {{"mass", 7}, {"capacity", 0.09}}));
  EXPECT_THAT(drum.actual_volume(), Estimated(0.1));
  EXPECT_TRUE(drum.entrances().empty());
}

TEST(Estimates, AWoodenBoxFromItsLengthOrItsMass) {
  for (const auto& measure : {std::pair<std::string, double>("longest", 0.5), {"mass", 8.75}}) {
    const v1::Bulk box = Estimate(Given(kContainer, "wood", {measure}));
    EXPECT_NEAR(box.mass().value(), 8.75, 1e-9);
    EXPECT_NEAR(box.longest().value(), 0.5, 1e-9);
    EXPECT_EQ(box.mass().entered(), measure.first == "mass");
    EXPECT_EQ(box.longest().entered(), measure.first == "longest");
    EXPECT_THAT(box.actual_volume(), Estimated(0.125));
    EXPECT_THAT(box.min_volume(), Estimated(0.0125));
    EXPECT_THAT(box.capacity(), Estimated(0.1125));
    EXPECT_THAT(box.max_depth(), Estimated(0.5));
    EXPECT_THAT(box.max_weight(), Estimated(175));
    ASSERT_EQ(box.entrances_size(), 1);
    EXPECT_THAT(box.entrances(0).area(), Estimated(0.25));
  }
}

TEST(Estimates, SolidIronFromItsMassOrItsLength) {
  EXPECT_THAT(Estimate(Given(kSolid, "iron", {{"mass", 7.8}})).longest(), Estimated(0.1));
  const v1::Bulk block = Estimate(Given(kSolid, "iron", {{"longest", 0.1}}));
  EXPECT_THAT(block.mass(), Estimated(7.8));
  EXPECT_THAT(block.min_volume(), Estimated(0.001));
  EXPECT_THAT(block.capacity(), Estimated(0));
}

TEST(Estimates, EnteringAValueRecomputesOnlyEstimates) {
  const v1::Bulk box =
      Estimate(Given(kContainer, "wood", {{"longest", 0.5}, {"mass", 17.5}, {"max_depth", 0.2}}));
  EXPECT_THAT(box.longest(), Entered(0.5));
  EXPECT_THAT(box.mass(), Entered(17.5));
  EXPECT_THAT(box.max_depth(), Entered(0.2));
  EXPECT_THAT(box.capacity(), Estimated(0.1));
  EXPECT_THAT(box.max_weight(), Estimated(350));
}

TEST(Estimates, AShapeImprovesThem) {
  const auto of = [](const char* shape) {
    return Estimate(Given(kSolid, "wood", {{"longest", 2}}, shape));
  };
  EXPECT_THAT(of("cube").mass(), Estimated(5600));
  EXPECT_THAT(of("box").mass(), Estimated(1344));
  EXPECT_THAT(of("sheet").mass(), Estimated(19.6));
  EXPECT_THAT(of("rod").mass(), EstimatedNear(1.76, 0.01));
  EXPECT_THAT(of("sphere").frontal_area(), Estimated(std::numbers::pi));
  EXPECT_THAT(Estimate(Given(kSolid, "wood", {{"frontal_area", 0.3}})).frontal_area(),
              Entered(0.3));
}

TEST(Estimates, ACreatureIsABodyAndWhatItCanCarryTakesNoRoom) {
  const v1::Bulk person = Estimate(Given(kCreature, "", {{"capacity", 5}}));
  EXPECT_THAT(person.mass(), Estimated(70));
  EXPECT_THAT(person.longest(), Estimated(1.75));
  EXPECT_THAT(person.actual_volume(), Estimated(0.07));
  EXPECT_THAT(person.frontal_area(), Estimated(0.1));
  EXPECT_THAT(person.max_weight(), Estimated(35));
  EXPECT_EQ(person.max_depth().value(), kUnlimited);
  EXPECT_THAT(Estimate(Given(kCreature, "", {{"longest", 1.3}}, "quadruped")).mass(),
              EstimatedNear(40, 1));
}

TEST(Estimates, AKindThatStatesNothingIsBelievable) {
  EXPECT_THAT(Estimate(Given(kSolid, "", {}), {.portable = true}).mass(),
              EstimatedNear(0.24, 0.01));
  EXPECT_THAT(Estimate(Given(kContainer, "", {}), {.portable = true}).capacity(),
              Estimated(0.0243));
  EXPECT_THAT(Estimate(Given(kContainer, "", {})).capacity(), Estimated(0.9));
  EXPECT_THAT(Estimate(Given(kSolid, "", {})).mass(), Estimated(700));
  EXPECT_THAT(Estimate(Given(kSeat, "", {})).capacity(), Estimated(0.1));
}

TEST(Estimates, AGuessedMaterialGivesWayToAMassAndALength) {
  EXPECT_THAT(Estimate(Given(kSolid, "", {{"mass", 8}, {"longest", 0.1}})).density(), Estimated(8));
}

TEST(Estimates, AFluidHasNoLengthOrFrontalArea) {
  const v1::Bulk oil = Estimate(Given(kSolid, "oil", {}));
  EXPECT_TRUE(IsFluid(oil));
  EXPECT_THAT(oil.mass(), Estimated(0.92));
  EXPECT_FALSE(oil.has_longest() || oil.has_frontal_area());
}

}  // namespace
}  // namespace umwelt::bulk
