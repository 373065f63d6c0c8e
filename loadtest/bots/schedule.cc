#include "loadtest/bots/schedule.h"

#include <algorithm>
#include <ctime>
#include <numeric>
#include <vector>

#include "actors/rules/core/random.h"

namespace umwelt::load {
namespace {

constexpr Millis kFinalPollStep(10);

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

v1::LoadReport Scenario::Run(const char* name, Schedule schedule, RunObserver& observer) {
  using std::chrono::nanoseconds;
  using std::chrono::seconds;
  const std::vector<int> order = OrderOfTurns(size(), schedule.seed);
  size_t turn = 0;
  Instant due = SteadyClock::now();
  const auto play_until = [&](Instant end) {
    // Rounded up, so that an interval never has an extra turn.
    const nanoseconds gap = (schedule.interval - nanoseconds(1)) / size() + nanoseconds(1);
    for (;;) {
      const Instant now = SteadyClock::now();
      for (; due <= now && due < end; due += gap) TakeTurn(order[turn++ % order.size()], due);
      Poll(std::min(due, end));
      if (now >= end) return;
    }
  };

  const Instant start = due + seconds(schedule.warm_up_seconds);
  recorder.MeasureFrom(start);
  if (schedule.warm_up_seconds > 0) observer.OnStep("warming up");
  play_until(start);
  recorder.TakeSample();
  observer.OnStart();
  const double cpu_before = OwnCpuSeconds();
  v1::LoadReport& report = recorder.report();
  for (int second = 1; second <= schedule.seconds; ++second) {
    play_until(start + seconds(second));
    v1::LoadSample& sample = *report.add_samples() = recorder.TakeSample();
    sample.set_second(second);
    FillSample(sample);
    observer.OnSecond(sample, schedule);
  }
  report.set_players(size());
  report.set_seconds(report.samples_size());
  double bytes = 0;
  for (const v1::LoadSample& sample : report.samples()) bytes += sample.bytes();
  report.set_bytes_per_client_second(bytes / size() / report.samples_size());
  report.set_bot_cores((OwnCpuSeconds() - cpu_before) / report.samples_size());

  const Instant deadline = SteadyClock::now() + schedule.timeout;
  while (!AllArrived() && SteadyClock::now() < deadline) {
    Poll(SteadyClock::now() + kFinalPollStep);
  }
  CountLosses();
  report.set_scenario(name);
  return recorder.Finish();
}

}  // namespace umwelt::load
