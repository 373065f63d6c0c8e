#include "loadtest/scenarios/full_map/map_coverage.h"

#include <gmock/gmock.h>
#include <google/protobuf/text_format.h>
#include <gtest/gtest.h>

namespace umwelt::load {
namespace {

using testing::ElementsAre;
using testing::FieldsAre;
using testing::IsEmpty;

// The hall and the yard lead to each other. The loft leads down to the hall, and nothing leads up.
v1::SurveyResponse Homestead() {
  v1::SurveyResponse survey;
  EXPECT_TRUE(google::protobuf::TextFormat::ParseFromString(
      R"(places { key: "hall" exits { key: "out" value: "yard" } }
         places { key: "yard" exits { key: "in" value: "hall" } }
         places { key: "loft" exits { key: "down" value: "hall" } })",
      &survey));
  return survey;
}

class MapCoverageTest : public testing::Test {
 protected:
  MapCoverage Covered(int bots) const {
    MapCoverage coverage(survey, bots);
    for (int bot = 0; bot < bots; ++bot) coverage.MarkPresent(bot);
    return coverage;
  }

  std::vector<MapCoverage::Step> PlanMove(MapCoverage& coverage, int bot) {
    return coverage.PlanMove(bot, random, [](int) { return true; });
  }

  const v1::SurveyResponse survey = Homestead();
  Random random{1};
};

TEST_F(MapCoverageTest, HasNeighboursChangePlaces) {
  MapCoverage coverage = Covered(3);
  EXPECT_THAT(PlanMove(coverage, 0), ElementsAre(FieldsAre(0, "out"), FieldsAre(1, "in")));
  EXPECT_THAT(PlanMove(coverage, 1), IsEmpty());
  EXPECT_EQ(coverage.FinishMove(0, true), std::nullopt);
  EXPECT_EQ(coverage.occupied(), 2);
  EXPECT_EQ(coverage.FinishMove(1, true), std::nullopt);
  EXPECT_EQ(coverage.occupied(), 3);
  EXPECT_THAT(PlanMove(coverage, 0), ElementsAre(FieldsAre(0, "in"), FieldsAre(1, "out")));
}

TEST_F(MapCoverageTest, LetsNobodyLeaveAPlaceEmpty) {
  MapCoverage coverage = Covered(3);
  EXPECT_THAT(PlanMove(coverage, 2), IsEmpty());
  EXPECT_THAT(coverage.PlanMove(0, random, [](int) { return false; }), IsEmpty());
}

TEST_F(MapCoverageTest, LetsABotGoAloneToAnEmptyPlace) {
  MapCoverage coverage = Covered(1);
  EXPECT_THAT(PlanMove(coverage, 0), ElementsAre(FieldsAre(0, "out")));
  coverage.FinishMove(0, true);
  EXPECT_EQ(coverage.AssignedPlace(0).key(), "yard");
  EXPECT_EQ(coverage.occupied(), 1);
}

TEST_F(MapCoverageTest, CallsOffATripThatBothAreRefused) {
  MapCoverage coverage = Covered(3);
  PlanMove(coverage, 0);
  for (const int bot : {0, 1}) {
    coverage.BlockExit(bot);
    EXPECT_EQ(coverage.FinishMove(bot, false), std::nullopt);
  }
  EXPECT_EQ(coverage.AssignedPlace(0).key(), "hall");
  EXPECT_TRUE(coverage.free(0));
  EXPECT_THAT(PlanMove(coverage, 0), IsEmpty());
}

TEST_F(MapCoverageTest, NamesTheOneWhoIsLeftBehind) {
  MapCoverage coverage = Covered(3);
  PlanMove(coverage, 0);
  EXPECT_EQ(coverage.FinishMove(0, false), std::nullopt);
  EXPECT_EQ(coverage.FinishMove(1, true), 0);
  EXPECT_EQ(coverage.occupied(), 2);
  EXPECT_EQ(coverage.AssignedPlace(0).key(), "yard");
  coverage.MarkPresent(0);
  EXPECT_EQ(coverage.occupied(), 3);
}

}  // namespace
}  // namespace umwelt::load
