// Each benchmark, small and short. No assertion depends on the machine's speed.
#include <algorithm>
#include <string>

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "loadtest/harness/files.h"
#include "loadtest/harness/process.h"
#include "umwelt/v1/load.pb.h"

namespace umwelt::load {
namespace {

class BenchTest : public testing::Test {
 protected:
  // Whatever it runs must lose nothing.
  v1::Benchmark Bench(Words arguments, const Words& variables = {}) {
    arguments.insert(arguments.end(), {"--warm-up=0", "--json", "--out", out.path()});
    const ProcessResult ending =
        Process({.arguments = arguments, .variables = variables, .program = UMWELT_BENCH}).Wait();
    progress = ending.err;
    const auto report = FromJson<v1::BenchReport>(ending.out);
    EXPECT_EQ(ReadWholeFile(out / "report.json"), ending.out);
    const v1::Benchmark& benchmark = report.benchmarks().at(0);
    EXPECT_THAT(ReadWholeFile(out / "report.html"), testing::HasSubstr(benchmark.title()));
    EXPECT_EQ(benchmark.failure(), "") << ending.err;
    EXPECT_EQ(ending.status, std::ranges::any_of(benchmark.figures(), &v1::Figure::missed) ? 1 : 0);
    for (const v1::BenchRun& run : benchmark.runs()) {
      EXPECT_THAT(run.load().problems(), testing::IsEmpty()) << run.label();
    }
    return benchmark;
  }

  static double FigureOf(const v1::Benchmark& benchmark, const std::string& name) {
    const auto found = std::ranges::find(benchmark.figures(), name, &v1::Figure::name);
    return found == benchmark.figures().end() ? NAN : found->value();
  }

  TempDir out;
  // The standard error of the latest run.
  std::string progress;
};

TEST_F(BenchTest, CrowdGetsEveryLineFromEachServer) {
  for (const std::string server : {"bare", "umwelt", "nats"}) {
    const v1::Benchmark benchmark = Bench({"crowds", "4x3", "--only", server, "--seconds=1"});
    if (!benchmark.skipped().empty()) GTEST_SKIP() << benchmark.skipped();
    EXPECT_EQ(benchmark.runs().at(0).load().deliveries(), 4 * 4 * 3) << server;
  }
}

TEST_F(BenchTest, VariedCrowdHearsWhatItsSensesAllow) {
  const v1::Benchmark benchmark = Bench({"crowds", "21x1", "--only=varied", "--seconds=1"});
  // Three have their ears closed.
  EXPECT_EQ(benchmark.runs().at(0).load().deliveries(), 18 * 21);
}

TEST_F(BenchTest, CircleIsSkippedWithoutItsWorld) {
  const v1::Benchmark benchmark = Bench({"circle"}, {"UMWELT_CIRCLE_WORLD=" + out.path().string()});
  EXPECT_THAT(benchmark.skipped(), testing::HasSubstr("UMWELT_CIRCLE_WORLD"));
}

TEST_F(BenchTest, CircleIsImportedAndFilled) {
  const TempDir circle;
  circle.Put("wld/1.wld",
             "#100\nA Porch~\nIt is bare.\n~\n1 d 0\nD0\n~\n~\n0 -1 101\nS\n"
             "#101\nA Study~\nIt is dim.\n~\n1 ad 0\nD2\n~\n~\n0 -1 100\nS\n$\n");
  circle.Put("zon/1.zon", "#1\nHouse~\n100 199 10 2\nS\n$\n");
  circle.Put("mob/1.mob", "$\n");
  circle.Put("obj/1.obj", "$\n");
  const v1::Benchmark benchmark =
      Bench({"circle", "--seconds=2"}, {"UMWELT_CIRCLE_WORLD=" + circle.path().string()});
  EXPECT_EQ(FigureOf(benchmark, "Places occupied at the end"), 2);
}

TEST_F(BenchTest, ClusterCountsTrafficBetweenNodes) {
  // A busy machine may do nothing within one short run.
  EXPECT_TRUE(Eventually([&] {
    const v1::Benchmark benchmark = Bench({"cluster", "64", "--seconds=2"});
    EXPECT_EQ(FigureOf(benchmark, "Places occupied at the end"), 64);
    return FigureOf(benchmark, "Messages between nodes a second") > 0;
  }));
}

TEST_F(BenchTest, GeneratedMapIsFilled) {
  const v1::Benchmark benchmark = Bench({"generated", "64", "--seconds=2"});
  EXPECT_EQ(FigureOf(benchmark, "Places occupied at the end"), 64);
  EXPECT_NEAR(FigureOf(benchmark, "Creatures"), 256, 16);
  EXPECT_GT(FigureOf(benchmark, "Peak memory"), 1);
}

TEST_F(BenchTest, SearchEndsAtItsBound) {
  const v1::Benchmark benchmark = Bench({"largest", "16", "32", "--seconds=1"});
  EXPECT_EQ(benchmark.runs().at(0).load().players(), 16);
  EXPECT_LE(benchmark.runs_size(), 2);
}

TEST_F(BenchTest, CreaturesThinkWithNoPlayers) {
  // A busy machine may do nothing within one short run.
  EXPECT_TRUE(Eventually([&] {
    const v1::Benchmark benchmark = Bench({"no-players", "256", "--seconds=2"});
    EXPECT_NEAR(FigureOf(benchmark, "256 creatures: alive"), 256, 16);
    return FigureOf(benchmark, "256 creatures: brain cycles of each") > 0 &&
           FigureOf(benchmark, "256 creatures: CPU per brain cycle") > 0;
  }));
}

TEST_F(BenchTest, WanderersAreComparedWithWallsAndWithout) {
  const v1::Benchmark benchmark = Bench({"wanderers", "3", "30", "--seconds=1"});
  EXPECT_EQ(benchmark.runs_size(), 4);
  EXPECT_EQ(benchmark.runs().rbegin()->load().samples(0).server().creatures(), 30);
  EXPECT_GT(FigureOf(benchmark, "Walled, 30 wanderers: peak memory"), 1);
}

TEST_F(BenchTest, StandingPlayersArrive) {
  const v1::Benchmark benchmark = Bench({"standing", "2", "8", "--seconds=1"});
  EXPECT_EQ(benchmark.runs().at(1).load().players(), 8);
  EXPECT_GT(FigureOf(benchmark, "8 players: server CPU for each arrival"), 0);
}

TEST_F(BenchTest, GroundIsPopulated) {
  const v1::Benchmark benchmark = Bench({"ground", "64", "40", "--seconds=1"});
  EXPECT_EQ(benchmark.runs().at(0).load().samples(0).server().creatures(), 40);
}

TEST_F(BenchTest, FieldIsSteeredAbout) {
  const v1::Benchmark benchmark = Bench({"field", "10", "--seconds=2"});
  EXPECT_EQ(benchmark.runs().at(0).load().commands(), 20);
}

TEST_F(BenchTest, OverloadIsTwiceWhatHolds) {
  const v1::Benchmark benchmark = Bench({"overload", "80", "--holds=100", "--seconds=1"});
  EXPECT_THAT(progress,
              testing::ContainsRegex("now 200 commands a second.*now 16 commands a second"));
  // The schedule has about 16 turns in each of five seconds, and 200 in one. The first turn of the
  // overload was set at the old rate, and each bot may have used one more turn early.
  EXPECT_THAT(benchmark.runs().at(0).load().commands(),
              testing::AllOf(testing::Ge(265), testing::Le(282 + 80)));
}

TEST_F(BenchTest, SoakReplacesPlayers) {
  const v1::Benchmark benchmark = Bench({"soak", "64", "--seconds=3"});
  EXPECT_GT(FigureOf(benchmark, "Players who left, and were replaced"), 0);
  EXPECT_EQ(FigureOf(benchmark, "Places occupied at the end"), 64);
}

}  // namespace
}  // namespace umwelt::load
