#include "loadtest/scenarios/field/turn_checker.h"

#include <chrono>
#include <string>

#include <fmt/format.h>
#include <gmock/gmock.h>
#include <google/protobuf/text_format.h>

namespace umwelt::load {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

// The Place is 40 m square. Ann stands at 0, -3, and Bob wherever a test puts him.
class TurnCheckerTest : public testing::Test {
 protected:
  static constexpr int kAnn = 0;
  static constexpr int kBob = 1;

  static v1::Point Extent() { return ToProto(Vec{40, 40, 3}); }

  TurnCheckerTest() {
    recorder.MeasureFrom(start);
    Stand(kAnn, 0, -3);
  }

  void Tell(int bot, const std::string& text, int arrives_ms = 0) {
    v1::Percept percept;
    ASSERT_TRUE(google::protobuf::TextFormat::ParseFromString("time_ms: 1000 " + text, &percept));
    checker.Perceive(bot, percept.SerializeAsString(), start + Millis(arrives_ms));
  }

  static std::string Resting(double x, double y) {
    return fmt::format("motion {{ to {{ x: {} y: {} }} }}", x, y);
  }

  void Stand(int bot, double x, double y) {
    Tell(bot, "view { first: true last: true things { self: true " + Resting(x, y) + " } }");
  }

  void Notice(int bot, double x, double y, const char* medium = "light") {
    Tell(bot, fmt::format("appeared {{ handle: 7 impressions {{ medium: '{}' }} {} }}", medium,
                          Resting(x, y)));
  }

  // All floor, but for a wall along y = 0 that is `cells` long.
  void ShowGround(int cells) {
    std::string runs;
    for (int row = 0; row < 40; ++row) runs += fmt::format("runs {{ row: {} count: 40 }}", row);
    Tell(kAnn, fmt::format("ground {{ cell: 1 terrains {{ speed: 1 light: 1 }} terrains {{ number: "
                           "1 }} {} runs {{ row: 19 column: {} count: {} terrain: 1 }} }}",
                           runs, 20 - (cells / 2), cells));
  }

  // She sets off to the west at 2 m/s.
  void AnnTurns() {
    Tell(kAnn,
         fmt::format("steered {{ number: {} motion {{ from {{ y: -3 }} to {{ x: -8 y: -3 }} "
                     "start_ms: 1000 end_ms: 5000 }} }}",
                     checker.Steer(kAnn, start, start)),
         /*arrives_ms=*/20);
  }

  v1::LoadReport Finish() {
    checker.CountLosses(start + std::chrono::seconds(1));
    return recorder.Finish();
  }

  const Instant start = SteadyClock::now();
  Recorder recorder;
  TurnChecker checker{2, Extent(), std::chrono::seconds(10), recorder};
};

TEST_F(TurnCheckerTest, TimesATurnToItsEchoAndToTheNeighbour) {
  Stand(kBob, 4, -3);
  Notice(kBob, 0, -3);
  AnnTurns();
  checker.Sweep(start);
  EXPECT_FALSE(checker.AllArrived());
  Tell(kBob, "moves { things { handle: 7 y: -300 east: -200 } }", /*arrives_ms=*/80);
  Tell(kBob, "moves { things { handle: 7 x: -1 y: -300 east: -200 } }", /*arrives_ms=*/500);
  checker.Sweep(start + std::chrono::seconds(1));
  EXPECT_TRUE(checker.AllArrived());
  const v1::LoadReport report = Finish();
  EXPECT_THAT(report.problems(), IsEmpty());
  EXPECT_EQ(report.expected(), 2);
  EXPECT_NEAR(report.p50_ms(), 20, 1);
  EXPECT_NEAR(report.delivery_p50_ms(), 80, 1);
}

TEST_F(TurnCheckerTest, ATurnThatArrivesAsAnotherMotionIsLost) {
  Stand(kBob, 4, -3);
  Notice(kBob, 0, -3);
  AnnTurns();
  Tell(kBob, "moves { things { handle: 7 y: -300 east: 200 } }");
  const v1::LoadReport report = Finish();
  EXPECT_EQ(report.lost(), 1);
  EXPECT_THAT(report.problems(), ElementsAre(HasSubstr("bot 1 did not see bot 0 turn")));
}

TEST_F(TurnCheckerTest, ExpectsNothingOfOneWhoIsFarOff) {
  Stand(kBob, 9, -3);
  AnnTurns();
  EXPECT_TRUE(checker.AllArrived());
}

TEST_F(TurnCheckerTest, ExpectsNothingOfOneWhoseSceneMayBeFull) {
  Stand(kBob, 4, -3);
  for (int handle = 1; handle <= 200; ++handle)
    Tell(kBob, fmt::format("appeared {{ handle: {} {} }}", handle, Resting(5, -3)));
  AnnTurns();
  EXPECT_TRUE(checker.AllArrived());
}

TEST_F(TurnCheckerTest, ExpectsNothingOfOneWhoseStreamIsFarBehind) {
  Stand(kBob, 4, -3);
  checker.Steer(kBob, start - std::chrono::seconds(2), start);
  AnnTurns();
  EXPECT_THAT(Finish().problems(), ElementsAre("1 steers had no echo"));
}

TEST_F(TurnCheckerTest, AnEchoAnswersTheSteersThatItReplaced) {
  Stand(kBob, 15, 15);
  checker.Steer(kAnn, start, start);
  AnnTurns();
  EXPECT_EQ(checker.waiting(), 0);
  checker.Steer(kAnn, start, start);
  EXPECT_THAT(Finish().problems(), ElementsAre("1 steers had no echo"));
}

TEST_F(TurnCheckerTest, SeeingThroughAWallIsAnError) {
  ShowGround(10);
  Stand(kBob, 0, 3);
  Notice(kAnn, 0, 3);
  AnnTurns();
  const v1::LoadReport report = Finish();
  EXPECT_EQ(report.errors(), 1);
  EXPECT_THAT(report.problems(), ElementsAre(HasSubstr("through a wall")));
}

TEST_F(TurnCheckerTest, HearingThroughAWallIsNot) {
  ShowGround(10);
  Stand(kBob, 0, 3);
  Notice(kAnn, 0, 3, "sound");
  AnnTurns();
  const v1::LoadReport report = Finish();
  EXPECT_EQ(report.walled_pairs(), 1);
  EXPECT_THAT(report.problems(), IsEmpty());
}

TEST_F(TurnCheckerTest, NearTheEndOfAWallEitherAnswerWillDo) {
  ShowGround(2);
  Stand(kBob, 0, 3);
  Notice(kAnn, 0, 3);
  AnnTurns();
  const v1::LoadReport report = Finish();
  EXPECT_EQ(report.walled_pairs(), 0);
  EXPECT_THAT(report.problems(), IsEmpty());
}

}  // namespace
}  // namespace umwelt::load
