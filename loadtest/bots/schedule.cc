#include "loadtest/swarm/conductor.h"

#include <sys/resource.h>

#include <algorithm>
#include <ctime>
#include <numeric>
#include <vector>

#include <fmt/format.h>

#include "actors/rules/core/random.h"

namespace umwelt::load {
namespace {

constexpr Millis kSettlingStep(10);
constexpr rlim_t kSpareDescriptors = 100;

// Turns are evenly spaced over all the bots, in an order that has nothing to do with their Places.
std::vector<int> OrderOfTurns(int bots, uint64_t seed) {
  std::vector<int> order(bots);
  std::iota(order.begin(), order.end(), 0);
  Random random(seed);
  for (size_t i = order.size(); i > 1; --i) std::swap(order[i - 1], order[random.Below(i)]);
  return order;
}

double OwnCpuSeconds() { return static_cast<double>(std::clock()) / CLOCKS_PER_SEC; }

}  // namespace

void Conduct(Scenario& scenario, Pace pace, Spectator& spectator, Recorder& recorder) {
  using std::chrono::nanoseconds;
  using std::chrono::seconds;
  const std::vector<int> order = OrderOfTurns(scenario.size(), pace.seed);
  size_t turn = 0;
  Instant due = SteadyClock::now();
  const auto play_until = [&](Instant end) {
    // Rounded up, or one more turn would creep in.
    const nanoseconds gap = (pace.interval - nanoseconds(1)) / scenario.size() + nanoseconds(1);
    for (;;) {
      const Instant now = SteadyClock::now();
      for (; due <= now && due < end; due += gap)
        scenario.TakeTurn(order[turn++ % order.size()], due);
      scenario.Poll(std::min(due, end));
      if (now >= end) return;
    }
  };

  const Instant start = due + seconds(pace.warm_up_seconds);
  recorder.MeasureFrom(start);
  if (pace.warm_up_seconds > 0) spectator.OnStep("warming up");
  play_until(start);
  recorder.TakeSample();
  spectator.OnStart();
  const double cpu_before = OwnCpuSeconds();
  v1::LoadReport& report = recorder.report();
  for (int second = 1; second <= pace.seconds; ++second) {
    play_until(start + seconds(second));
    v1::LoadSample& sample = *report.add_samples() = recorder.TakeSample();
    sample.set_second(second);
    scenario.Describe(sample);
    spectator.OnSecond(sample, pace);
  }
  report.set_players(scenario.size());
  report.set_seconds(report.samples_size());
  report.set_bot_cores((OwnCpuSeconds() - cpu_before) / report.samples_size());

  const Instant deadline = SteadyClock::now() + pace.timeout;
  while (!scenario.Settled() && SteadyClock::now() < deadline) {
    scenario.Poll(SteadyClock::now() + kSettlingStep);
  }
}

absl::Status AllowConnections(int count) {
  rlimit limit{};
  getrlimit(RLIMIT_NOFILE, &limit);
  const rlim_t needed = count + kSpareDescriptors;
  if (limit.rlim_max < needed) {
    return absl::ResourceExhaustedError(
        fmt::format("{0} bots need {1} open files, and the limit is {2}; raise it with `ulimit -n "
                    "{1}`, or ask for fewer bots",
                    count, needed, limit.rlim_max));
  }
  limit.rlim_cur = limit.rlim_max;
  setrlimit(RLIMIT_NOFILE, &limit);
  return absl::OkStatus();
}

}  // namespace umwelt::load
