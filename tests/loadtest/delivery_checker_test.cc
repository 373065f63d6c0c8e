// A count that cannot fail proves nothing, so each test does one wrong to a crowd.
#include "loadtest/scenarios/crowd/delivery_checker.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

namespace umwelt::load {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

// Bots 0 and 1 share a room, and 2 is alone in the next.
class DeliveryCheckerTest : public testing::Test {
 protected:
  DeliveryCheckerTest() { recorder.MeasureFrom(start); }

  void AllHear(const std::string& line) {
    for (const int listener : {0, 1}) checker.Hear(listener, line, start + Millis(40));
  }

  v1::LoadReport Finish() {
    checker.CountLosses();
    return recorder.Finish();
  }

  const Instant start = SteadyClock::now();
  Recorder recorder;
  DeliveryChecker checker{3, 2, recorder};
};

TEST_F(DeliveryCheckerTest, CountsEachLineForEachInTheRoom) {
  const std::string line = checker.Say(0, start);
  EXPECT_EQ(line.size(), 43);
  EXPECT_FALSE(checker.AllArrived());
  AllHear(line);
  checker.Hear(2, checker.Say(2, start), start + Millis(90));
  EXPECT_TRUE(checker.AllArrived());

  const v1::LoadReport report = Finish();
  EXPECT_THAT(report.problems(), IsEmpty());
  EXPECT_EQ(report.expected(), 3);
  EXPECT_EQ(report.deliveries(), 3);
  EXPECT_NEAR(report.delivery_p50_ms(), 40, 0.4);
  EXPECT_EQ(report.delivery_p99_ms(), 90);
}

TEST_F(DeliveryCheckerTest, FindsALostLine) {
  checker.Hear(0, checker.Say(0, start), start);
  AllHear(checker.Say(0, start));
  const v1::LoadReport report = Finish();
  EXPECT_EQ(report.lost(), 1);
  EXPECT_THAT(report.problems(), ElementsAre("bot 1 missed 1 of 2 lines"));
}

TEST_F(DeliveryCheckerTest, LetsNoDoubledLineMakeUpForALostOne) {
  const std::string line = checker.Say(0, start);
  checker.Hear(0, line, start);
  checker.Hear(0, line, start);
  const v1::LoadReport report = Finish();
  EXPECT_EQ(report.doubled(), 1);
  EXPECT_EQ(report.errors(), 1);
  EXPECT_EQ(report.lost(), 1);
}

TEST_F(DeliveryCheckerTest, FindsAnyCharacterChanged) {
  for (size_t i = 0; i < kLineLength; ++i) {
    std::string line = checker.Say(1, start);
    line[i] ^= 1;
    AllHear(line);
  }
  const v1::LoadReport report = Finish();
  EXPECT_EQ(report.garbled(), 2 * kLineLength);
  EXPECT_EQ(report.lost(), 2 * kLineLength);
}

TEST_F(DeliveryCheckerTest, TakesNoCreaturesSpeechForALine) {
  checker.Say(0, start);
  AllHear("Sold out!");
  AllHear("Enough! ... yield!");
  EXPECT_FALSE(checker.AllArrived());
  const v1::LoadReport report = Finish();
  EXPECT_EQ(report.garbled(), 0);
  EXPECT_EQ(report.lost(), 2);
}

TEST_F(DeliveryCheckerTest, FindsALineFromAnotherRoom) {
  const std::string line = checker.Say(0, start);
  AllHear(line);
  checker.Hear(2, line, start);
  EXPECT_THAT(Finish().problems(), ElementsAre(HasSubstr("bot 2 heard bot 0")));
}

TEST_F(DeliveryCheckerTest, TakesARecalledLineOnce) {
  const std::string line = checker.Say(0, start);
  checker.Hear(0, line, start);
  for (const int listener : {0, 1}) checker.Hear(listener, line, start, /*recalled=*/true);
  const v1::LoadReport report = Finish();
  EXPECT_THAT(report.problems(), IsEmpty());
  EXPECT_EQ(report.deliveries(), 2);
}

TEST_F(DeliveryCheckerTest, CountsFaintLinesAndHoldsTheDeafToSilence) {
  checker.SetHearing(
      [](int listener, int) { return listener == 0 ? Hearing::kFaint : Hearing::kNothing; });
  AllHear(checker.Say(1, start));
  checker.Say(1, start);
  checker.Hear(0, "Line ... of bot ...", start);
  checker.Say(1, start);
  const v1::LoadReport report = Finish();
  EXPECT_EQ(report.garbled(), 0);
  EXPECT_THAT(report.problems(),
              ElementsAre("bot 1 heard bot 1, and should not have", "bot 0 missed 1 of 3 lines"));
}

}  // namespace
}  // namespace umwelt::load
