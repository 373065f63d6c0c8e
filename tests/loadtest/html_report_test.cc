#include "loadtest/swarm/page.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "loadtest/swarm/latencies.h"
#include "loadtest/swarm/plot.h"

namespace umwelt::load {
namespace {

using testing::HasSubstr;
using testing::Not;

TEST(Page, ShowsWhatAServerSaidAsText) {
  v1::LoadReport report;
  report.add_problems("<script> & co");
  EXPECT_THAT(PageOf(report), HasSubstr("&lt;script&gt; &amp; co"));
}

TEST(Page, MarksAMissedGoal) {
  v1::BenchReport report;
  v1::Figure& figure = *report.add_benchmarks()->add_figures();
  figure.set_goal("at most 150");
  EXPECT_THAT(PageOf(report), HasSubstr("holds: at most 150"));
  figure.set_missed(true);
  EXPECT_THAT(PageOf(report), HasSubstr("missed: at most 150"));
  EXPECT_THAT(PageOf(report), Not(HasSubstr("holds: at most")));
}

TEST(Plot, KeepsASpikeInADayOfSamples) {
  Curve curve;
  for (int second = 1; second <= 86'400; ++second) {
    curve.points.emplace_back(second, second == 4321 ? 500 : 1);
  }
  const std::string plot = LinePlot("Latency", {curve});
  EXPECT_THAT(plot, HasSubstr(">500</text>"));
  EXPECT_THAT(plot, HasSubstr(",8.0 ")) << "no point is at the top";
  EXPECT_LT(plot.size(), 20'000);
}

TEST(Plot, IsLeftOutIfNothingHappened) { EXPECT_EQ(LinePlot("Beats", {{"shed", {{1, 0}}}}), ""); }

TEST(Latencies, ErrByUnderOnePercentAndNeverLow) {
  Latencies latencies;
  for (int ms = 1; ms <= 10'000; ++ms) latencies.Add(std::chrono::milliseconds(ms));
  for (const double share : {0.001, 0.5, 0.99, 1.0}) {
    EXPECT_GE(latencies.Milliseconds(share), 10'000 * share);
    EXPECT_LT(latencies.Milliseconds(share), 10'100 * share);
  }
}

}  // namespace
}  // namespace umwelt::load
