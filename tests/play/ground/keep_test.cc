// Stealth in the sample world's keep. Each trick is played beside the move that gives it away.
#include <chrono>
#include <cstdint>
#include <string>

#include <fmt/format.h>

#include "tests/play/minds/helpers.h"
#include "tests/play/scripting/helpers.h"

namespace umwelt {
namespace {

using std::chrono::seconds;
using testing::HasSubstr;

// The parameter is the seed.
class Keep : public testing::TestWithParam<uint64_t> {
 protected:
  static constexpr Vec kWatchmansPost{2, -10};
  static constexpr Vec kSentrysPost{0, 2};
  // South of the short wall in the bailey, 6 m in front of the sentry.
  static constexpr Vec kBehindTheWall{-2, -4};

  void SetUp() override {
    Do("north");
    world.Wait(seconds(1));
    ASSERT_EQ(ReportOn(world, "Ann").place(), "keep");
    Do("take stone");
    Move("sneak", {0, -13});
    Do("open gate");
  }
  void TearDown() override { EXPECT_THAT(TakeFaults(world), testing::IsEmpty()); }

  void Do(const std::string& line) {
    story += "> " + line + '\n' + ann(line) + '\n';
    EXPECT_EQ(ann.outcome(), v1::OUTCOME_OK) << story;
  }
  // Returns when she is there, or has been thrown out.
  void Move(const std::string& verb, Vec to) {
    if (ThrownOut()) return;
    Do(fmt::format("{} to {} {}", verb, to.x, to.y));
    for (int i = 0; i < 200; ++i, world.Settle()) {
      const v1::InspectResponse report = ReportOn(world, "Ann");
      if (report.place() != "keep" || Distance(SpotIn(report), to) < 0.1) return;
    }
    ADD_FAILURE() << "she never got there\n" << story;
  }
  void SneakIntoTheBailey() {
    Move("sneak", {0, -10});
    Move("sneak", {-5, -10});
  }

  // A guard shouts as soon as he sees her for what she is.
  bool Spotted() {
    story += ann.Read() + '\n';
    return story.find("Halt!") != std::string::npos;
  }
  bool ThrownOut() { return ReportOn(world, "Ann").place() == "causeway"; }
  bool IsSoonThrownOut() {
    return Within(world, seconds(30), [&] { return ThrownOut(); });
  }
  std::string Memory(const std::string& guard, const std::string& path) {
    return MemoryIn(Watch(world, guard), path);
  }
  double MetresFrom(const std::string& guard, Vec spot) {
    return Distance(SpotIn(Watch(world, guard)), spot);
  }

  // Stands by the stable until the sergeant comes down that side on his round, and shouts.
  void BeSpottedByTheSergeant() {
    SneakIntoTheBailey();
    world.Wait(seconds(12));
    Move("sneak", {-10, -5});
    ASSERT_FALSE(Spotted()) << story;
    for (int i = 0; i < 400 && !Spotted(); ++i) world.Settle();
    ASSERT_THAT(story, HasSubstr("sergeant shouts"));
  }

  Playground world{SourcePath("deploy/worlds/sample"), {.seed = GetParam()}};
  Guest& ann = world.Join("Ann", "causeway");
  std::string story;
};

TEST_P(Keep, ASneakPassesBehindTheWatchman) {
  Move("sneak", {0, -10});
  world.Wait(seconds(5));
  EXPECT_NE(ann.Find("watchman"), nullptr);
  Move("sneak", {-5, -10});
  EXPECT_FALSE(Spotted()) << story;
  EXPECT_LT(MetresFrom("watchman", kWatchmansPost), 0.1);
}

TEST_P(Keep, ButNotInFrontOfHim) {
  Move("sneak", {0, -11});
  Move("sneak", {4, -11});
  EXPECT_TRUE(IsSoonThrownOut()) << story;
  EXPECT_TRUE(Spotted());
  EXPECT_THAT(story, HasSubstr("watchman seizes you"));
}

TEST_P(Keep, AndARunBehindHimIsHeard) {
  Move("run", {0, -10});
  Move("run", {-3, -10});
  EXPECT_TRUE(IsSoonThrownOut()) << story;
  EXPECT_TRUE(Spotted());
  EXPECT_THAT(story, HasSubstr("watchman seizes you"));
}

TEST_P(Keep, AWallHidesHerFromTheSentry) {
  SneakIntoTheBailey();
  Move("sneak", kBehindTheWall);
  world.Wait(seconds(10));
  EXPECT_FALSE(Spotted()) << story;
  EXPECT_THAT(Watch(world, "sentry").DebugString(), HasSubstr("obstacle: \"the wall at -"));

  // As far from him, and as far to the side, but in the open.
  Move("sneak", {2, -4});
  EXPECT_TRUE(IsSoonThrownOut()) << story;
  EXPECT_TRUE(Spotted());
  EXPECT_THAT(story, HasSubstr("sentry seizes you"));
}

TEST_P(Keep, MoonlightKeepsHerSecretAndATorchGivesItAway) {
  SneakIntoTheBailey();
  Move("sneak", {-10, -9});
  world.Wait(seconds(10));
  EXPECT_FALSE(Spotted()) << story;

  Do("light torch");
  world.Wait(seconds(3));
  EXPECT_TRUE(Spotted()) << story;
  EXPECT_EQ(Memory("sentry", "chase.stage"), "follow");
  EXPECT_TRUE(IsSoonThrownOut()) << story;
}

TEST_P(Keep, AStoneDrawsTheSentryFromTheDoor) {
  SneakIntoTheBailey();
  Move("sneak", kBehindTheWall);
  Do("throw stone at 12.5 -2");
  world.Wait(seconds(7));
  EXPECT_LT(Distance(SpotRemembered(Watch(world, "sentry"), "investigate.noise"), {12.5, -2}), 4);
  Move("sneak", {0, -4});
  Move("sneak", kSentrysPost);
  Do("open carved door");
  Move("sneak", {0, 4});
  Do("close carved door");
  Move("sneak", {0, 6});
  Do("take crown");
  EXPECT_FALSE(Spotted()) << story;
  EXPECT_TRUE(Within(world, seconds(30), [&] { return MetresFrom("sentry", kSentrysPost) < 1; }));
}

TEST_P(Keep, WithoutOneHeStaysAndCatchesHer) {
  SneakIntoTheBailey();
  Move("sneak", kBehindTheWall);
  world.Wait(seconds(7));
  EXPECT_LT(MetresFrom("sentry", kSentrysPost), 0.1);
  Move("sneak", {0, -4});
  Move("sneak", kSentrysPost);
  EXPECT_TRUE(IsSoonThrownOut()) << story;
}

TEST_P(Keep, APursuerIsLostRoundTheCornerOfTheStable) {
  const Vec corner{-10.5, -6.5};
  const Vec behind_the_stable{-17, -2};
  BeSpottedByTheSergeant();
  Move("run", {-10, -7});
  Move("run", {-17, -7});
  Move("run", behind_the_stable);
  // He is near enough to know her by moonlight, but knows only where he last saw her.
  EXPECT_LT(MetresFrom("sergeant", behind_the_stable), 10);
  EXPECT_THAT(Memory("sergeant", "chase.stage"), testing::AnyOf("last seen", "onward", "search"));
  EXPECT_LT(Distance(SpotRemembered(Watch(world, "sergeant"), "chase.last"), corner), 2);

  Move("run", {-17, 1});
  Move("sneak", {-18, 7});
  EXPECT_TRUE(Within(world, seconds(60), [&] { return MetresFrom("sergeant", {-10, 13}) < 1; }));
  EXPECT_EQ(Memory("sergeant", "chase.stage"), "");
  EXPECT_FALSE(ThrownOut()) << story;
}

TEST_P(Keep, ButNotByRunningAsFarInTheOpen) {
  BeSpottedByTheSergeant();
  Move("run", {-10, -7});
  Move("run", {8, -6});
  EXPECT_TRUE(IsSoonThrownOut()) << story;
}

TEST_P(Keep, TheWinchLowersAPlankOverTheMoat) {
  SneakIntoTheBailey();
  Move("sneak", {-18, -11});
  Do("use winch");
  Move("sneak", {-18, -13});
  ann("use winch");
  EXPECT_EQ(ann.results.back().message(), "The winch will not turn.");
  Move("sneak", {-18, -14});
}

INSTANTIATE_TEST_SUITE_P(Seeds, Keep, testing::Values(1, 2, 3));

class KeepsBank : public testing::Test {
 protected:
  void SetUp() override {
    ann("north");
    world.Wait(seconds(1));
    ann("take all stones");
  }
  void TearDown() override { EXPECT_THAT(TakeFaults(world), testing::IsEmpty()); }

  // Where the one stone that lies about is.
  Vec Stone() {
    const v1::InspectResponse keep = ReportOn(world, "keep");
    for (const v1::EntityReport& entity : keep.entities()) {
      if (entity.kind() == "stone" && entity.holder() == 0) return FromProto(entity.position());
    }
    return {};
  }

  Playground world{SourcePath("deploy/worlds/sample")};
  Guest& ann = world.Join("Ann", "causeway");
};

TEST_F(KeepsBank, AThrowIsStoppedByTheGateOrSinksInTheMoat) {
  EXPECT_THAT(ann("throw stone at 0 0"), HasSubstr("a clatter"));
  EXPECT_NEAR(Stone().y, -12.6, 0.2);
  EXPECT_THAT(ann("throw stone at 5 -13"), HasSubstr("a splash"));
  EXPECT_EQ(CountOf(world, "stone"), 2);
}

TEST_F(KeepsBank, AThrowFallsShortBeyondItsRange) {
  ann("throw stone at 1000 -14");
  EXPECT_NEAR(Stone().x, 15, 0.01);
}

TEST_F(KeepsBank, AThrowTellsNothingToWhoeverCannotSenseWhereItLands) {
  ann("close eyes");
  ann("close ears");
  const std::string along_the_bank = ann("throw stone at 10 -14");
  EXPECT_EQ(ann.outcome(), v1::OUTCOME_OK);
  EXPECT_EQ(ann("throw stone at 5 0"), along_the_bank);
  EXPECT_EQ(ann("throw stone at 0 -500"), along_the_bank);
}

}  // namespace
}  // namespace umwelt
