// How latency is counted. Every time here is given, and none is read from the clock.
#include <chrono>

#include <gtest/gtest.h>

#include "loadtest/bots/bot_pool.h"
#include "loadtest/bots/latency_histogram.h"
#include "loadtest/bots/recorder.h"

namespace umwelt::load {
namespace {

constexpr Instant kStart(std::chrono::hours(1));

class NoBehaviour : public BotBehaviour {
  void OnPercept(int, std::string_view, Instant) override {}
  void OnResult(int, const PendingCommand&, const v1::Result&) override {}
};

TEST(LatencyHistogram, ErrByUnderOnePercentAndNeverLow) {
  LatencyHistogram latencies;
  for (int ms = 1; ms <= 10'000; ++ms) latencies.Add(std::chrono::milliseconds(ms));
  for (const double share : {0.001, 0.5, 0.99, 1.0}) {
    EXPECT_GE(latencies.Milliseconds(share), 10'000 * share);
    EXPECT_LT(latencies.Milliseconds(share), 10'100 * share);
  }
}

TEST(Latency, RunsFromWhenACommandWasDue) {
  Recorder recorder;
  recorder.MeasureFrom(kStart);
  recorder.Sent(kStart, kStart + Millis(600));
  recorder.Answered(kStart, kStart + Millis(700));
  EXPECT_EQ(recorder.TakeSample().p99_ms(), 700);
  const v1::LoadReport report = recorder.Finish();
  EXPECT_EQ(report.p99_ms(), 700);
  EXPECT_EQ(report.bot_lag_p99_ms(), 600);
}

TEST(Latency, InAStallIsTheLongestWaitSoFar) {
  Recorder recorder;
  NoBehaviour behaviour;
  BotPool pool({}, 2, behaviour, recorder);
  pool.Send(0, MakeOrder("look"), kStart + Millis(200));
  pool.Send(1, MakeOrder("look"), kStart);
  v1::LoadSample sample = recorder.TakeSample();
  pool.FillSample(sample, kStart + Millis(700));
  EXPECT_EQ(sample.waiting(), 2);
  EXPECT_EQ(sample.p99_ms(), 700);
}

}  // namespace
}  // namespace umwelt::load
