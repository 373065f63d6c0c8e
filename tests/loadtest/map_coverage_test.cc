#include "loadtest/swarm/cover.h"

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

class CoverTest : public testing::Test {
 protected:
  Cover Covered(int bots) const {
    Cover cover(survey, bots);
    for (int bot = 0; bot < bots; ++bot) cover.Return(bot);
    return cover;
  }

  std::vector<Cover::Step> Depart(Cover& cover, int bot) {
    return cover.Depart(bot, random, [](int) { return true; });
  }

  const v1::SurveyResponse survey = Homestead();
  Random random{1};
};

TEST_F(CoverTest, HasNeighboursChangePlaces) {
  Cover cover = Covered(3);
  EXPECT_THAT(Depart(cover, 0), ElementsAre(FieldsAre(0, "out"), FieldsAre(1, "in")));
  EXPECT_THAT(Depart(cover, 1), IsEmpty());
  EXPECT_EQ(cover.Conclude(0, true), std::nullopt);
  EXPECT_EQ(cover.occupied(), 2);
  EXPECT_EQ(cover.Conclude(1, true), std::nullopt);
  EXPECT_EQ(cover.occupied(), 3);
  EXPECT_THAT(Depart(cover, 0), ElementsAre(FieldsAre(0, "in"), FieldsAre(1, "out")));
}

TEST_F(CoverTest, LetsNobodyLeaveAPlaceEmpty) {
  Cover cover = Covered(3);
  EXPECT_THAT(Depart(cover, 2), IsEmpty());
  EXPECT_THAT(cover.Depart(0, random, [](int) { return false; }), IsEmpty());
}

TEST_F(CoverTest, LetsABotGoAloneToAnEmptyPlace) {
  Cover cover = Covered(1);
  EXPECT_THAT(Depart(cover, 0), ElementsAre(FieldsAre(0, "out")));
  cover.Conclude(0, true);
  EXPECT_EQ(cover.PostOf(0).key(), "yard");
  EXPECT_EQ(cover.occupied(), 1);
}

TEST_F(CoverTest, CallsOffATripThatBothAreRefused) {
  Cover cover = Covered(3);
  Depart(cover, 0);
  for (const int bot : {0, 1}) {
    cover.Bar(bot);
    EXPECT_EQ(cover.Conclude(bot, false), std::nullopt);
  }
  EXPECT_EQ(cover.PostOf(0).key(), "hall");
  EXPECT_TRUE(cover.free(0));
  EXPECT_THAT(Depart(cover, 0), IsEmpty());
}

TEST_F(CoverTest, NamesTheOneWhoIsLeftBehind) {
  Cover cover = Covered(3);
  Depart(cover, 0);
  EXPECT_EQ(cover.Conclude(0, false), std::nullopt);
  EXPECT_EQ(cover.Conclude(1, true), 0);
  EXPECT_EQ(cover.occupied(), 2);
  EXPECT_EQ(cover.PostOf(0).key(), "yard");
  cover.Return(0);
  EXPECT_EQ(cover.occupied(), 3);
}

}  // namespace
}  // namespace umwelt::load
