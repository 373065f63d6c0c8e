// A full map under twice the command rate that it can sustain, and then under its usual load again.
#include <algorithm>
#include <cmath>
#include <iostream>
#include <utility>

#include <fmt/format.h>

#include "loadtest/bench/benchmarks.h"
#include "loadtest/bench/nodes.h"
#include "loadtest/bench/server_monitor.h"
#include "loadtest/scenarios/full_map/full_map.h"

namespace umwelt::load {
namespace {

// Of the overload. The recovery gets twice as long, and each step of the search a sixth.
constexpr int kSurgeSeconds = 30;
constexpr double kRateStride = 1.3;
// Beyond this a node rate-limits each player, which is not overload.
constexpr double kMostCommandsPerPlayer = 20;
constexpr double kPeakMemoryTimes = 1.5;
constexpr double kLateGrowthPercent = 5;

bool CommandsKeepUp(const v1::LoadSample& sample) {
  return sample.p99_ms() <= kGeneratedP99Ms && sample.waiting() <= sample.results();
}

bool CreaturesKeepUp(const v1::LoadSample& sample) {
  const v1::ServerSample& server = sample.server();
  return server.beats() > 0 &&
         100 * server.beats_on_time() >= kPercentOnTime * (server.beats() + server.beats_shed());
}

bool KeepsUp(const v1::LoadSample& sample) {
  return CommandsKeepUp(sample) && CreaturesKeepUp(sample);
}

// Sets the load as the run goes: usual, rising, twice the highest sustained rate, and usual again.
class OverloadDriver final : public ServerMonitor {
 public:
  OverloadDriver(const Nodes& nodes, const OverloadOptions& options, int surge_seconds)
      : ServerMonitor(nodes.Monitor()), options_(options), surge_seconds_(surge_seconds) {}

  void OnSecond(v1::LoadSample& sample, Schedule& schedule) override {
    ServerMonitor::OnSecond(sample, schedule);
    const auto second = static_cast<int>(sample.second());
    if (surge_start_ > 0) {
      if (second == surge_start_) SetRate(2 * holds_, schedule);
      if (second == surge_end()) SetRate(UsualRate(), schedule);
      return;
    }
    schedule.seconds = second + 1 + (3 * surge_seconds_);
    // One bad second may be chance.
    bad_seconds_ += KeepsUp(sample) ? 0 : 1;
    if (second % step_seconds() != 0) return;
    const bool held = 2 * std::exchange(bad_seconds_, 0) < step_seconds();
    if (held || holds_ == 0) holds_ = options_.holds.value_or(rate_);
    const bool may_rise = 2 * rate_ * kRateStride <= kMostCommandsPerPlayer * options_.places;
    if (held && may_rise && !options_.holds) return SetRate(rate_ * kRateStride, schedule);
    // The surge starts from the usual load, or the failed step would decide what slows down first.
    SetRate(UsualRate(), schedule);
    surge_start_ = second + (2 * step_seconds());
    schedule.seconds = surge_end() + (2 * surge_seconds_);
  }

  double holds() const { return holds_; }
  int step_seconds() const { return std::max(1, surge_seconds_ / 6); }
  int surge_start() const { return surge_start_; }
  int surge_end() const { return surge_start_ + surge_seconds_; }

 private:
  double UsualRate() const { return 1.0 * options_.places / kGeneratedInterval.count(); }

  void SetRate(double rate, Schedule& schedule) {
    std::cerr << fmt::format("  now {} commands a second\n", Rounded(rate));
    rate_ = rate;
    schedule.interval = std::chrono::nanoseconds(std::llround(1e9 * options_.places / rate));
  }

  const OverloadOptions options_;
  const int surge_seconds_;
  double rate_ = UsualRate();
  double holds_ = 0;
  int bad_seconds_ = 0;
  int surge_start_ = 0;
};

// How many seconds pass before `holds` first fails.
double SecondsWhile(bool (*holds)(const v1::LoadSample&), const v1::LoadReport& run) {
  return static_cast<double>(std::ranges::find_if_not(run.samples(), holds) -
                             run.samples().begin());
}

// Until the node keeps up for so many seconds in a row. Infinite if it never does.
double SecondsToRecover(const v1::LoadReport& run, int in_a_row) {
  int good = 0;
  for (int second = 1; second <= run.samples_size(); ++second) {
    good = KeepsUp(run.samples(second - 1)) ? good + 1 : 0;
    if (good == in_a_row) return second - in_a_row;
  }
  return INFINITY;
}

}  // namespace

void BenchOverload(const BenchOptions& options, const OverloadOptions& overload,
                   BenchResults& results) {
  const GeneratedWorld world(options, overload.places, overload.places * kCreaturesPerPlace);
  const Nodes nodes(options, world.path());
  const Schedule schedule = options.MakeSchedule(kGeneratedInterval, kSurgeSeconds);
  OverloadDriver driver(nodes, overload, schedule.seconds);
  const v1::LoadReport run =
      driver.Complete(OrThrow(RunFullMap(nodes.target(), {.schedule = schedule}, driver)));
  results.AddRun(
      fmt::format("Overloaded from {} s to {} s", driver.surge_start(), driver.surge_end()), run);

  const v1::LoadReport usual = SliceOf(run, 0, driver.step_seconds());
  const v1::LoadReport during = SliceOf(run, driver.surge_start(), driver.surge_end());
  const v1::LoadReport after = SliceOf(run, driver.surge_end(), run.samples_size());
  const double offered = Sum(during, &v1::LoadSample::commands);
  const double answered = 100 * Sum(during, &v1::LoadSample::results) / offered;
  const double creatures_last = SecondsWhile(CreaturesKeepUp, during);
  const double commands_last = SecondsWhile(CommandsKeepUp, during);
  const auto good_seconds = static_cast<double>(std::ranges::count_if(usual.samples(), KeepsUp));
  results.AtLeast(driver.step_seconds() / 2.0, "Under the usual load, it keeps up for",
                  good_seconds, "s");
  results.Report("Commands a second that it holds", driver.holds());
  results.Report("Commands a second in the overload", offered / schedule.seconds);
  results.Under(schedule.seconds, "The overload tells after",
                std::min(creatures_last, commands_last), "s");
  results.Report("Commands keep up for", commands_last, "s");
  results.AtMost(commands_last, "Creatures keep up for", creatures_last, "s");
  results.Report("Commands answered meanwhile", answered, "%");
  results.Report("Their p99 in the worst second",
                 std::ranges::max(during.samples(), {}, &v1::LoadSample::p99_ms).p99_ms(), "ms");
  results.AtMost(
      answered, "Beats meanwhile, against the usual",
      100 * Mean(during, &v1::ServerSample::beats) / Mean(usual, &v1::ServerSample::beats), "%");

  const double late_mb = PeakMb(SliceOf(during, 0, std::max(1, 2 * schedule.seconds / 3)));
  const double before_mb = PeakMb(SliceOf(run, 0, driver.surge_start()));
  results.Report("Memory under the usual load, at first", PeakMb(usual), "MB");
  results.Report("Peak memory", PeakMb(run), "MB");
  results.Report("Peak memory in the search for what it holds", before_mb, "MB");
  results.AtMost(kPeakMemoryTimes, "Peak memory against that of the search",
                 PeakMb(run) / before_mb, "x");
  results.AtMost(kLateGrowthPercent, "Growth in the last third of the overload",
                 100 * ((PeakMb(during) / late_mb) - 1), "%");
  results.AtMost(schedule.seconds, "It recovers after",
                 SecondsToRecover(after, driver.step_seconds()), "s");
  results.AtMost(0, "Lost", run.lost());
  results.AtMost(0, "Errors", run.errors());
  results.Report("The bots' own lateness, p99", run.bot_lag_p99_ms(), "ms");
}

}  // namespace umwelt::load
