// What one large Place costs, as it fills with creatures or with players.
#include <algorithm>
#include <chrono>
#include <cmath>
#include <iostream>
#include <string>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "loadtest/bench/benchmarks.h"
#include "loadtest/bench/nodes.h"
#include "loadtest/bench/server_monitor.h"
#include "loadtest/scenarios/field/field.h"

namespace umwelt::load {
namespace {

constexpr int kFieldSeconds = 20;
// Enough for a node that has nothing to do.
constexpr int kIdleSeconds = 3;
constexpr double kSquareMetresEach = 100;
constexpr double kWandererGrowth = 1.5;
constexpr double kWanderersMb = 200;
// Everybody there is within sight of everybody else.
constexpr int kStandingSide = 100;
constexpr double kStandingMb = 300;
// Four times the players would make it 4, if arriving were quadratic.
constexpr double kArrivalGrowth = 2;

int SideFor(int inhabitants) {
  return std::max(kLeastFieldSide,
                  static_cast<int>(std::lround(std::sqrt(inhabitants * kSquareMetresEach))));
}

// Returns the run, and the node's peak memory.
std::pair<v1::LoadReport, double> WatchField(const BenchOptions& options, FieldSize field,
                                             int seconds = kFieldSeconds) {
  const GeneratedWorld world(options, field);
  const Nodes nodes(options, world.path());
  ServerMonitor monitor = nodes.Monitor();
  v1::LoadReport run = monitor.Watch(options.MakeSchedule({}, seconds));
  return {std::move(run), monitor.PeakResidentMb()};
}

void ReportRealTime(const std::string& label, const v1::LoadReport& run, BenchResults& results) {
  results.AddRun(label, run);
  results.AtLeast(
      kLeastHertz, label + ": brain cycles of each",
      Mean(run, &v1::ServerSample::brain_cycles) / Mean(run, &v1::ServerSample::creatures), "Hz");
  results.Report(label + ": server CPU", Mean(run, &v1::ServerSample::cpu_seconds), "cores");
}

// Also measures the bots' joining.
class ArrivalMonitor final : public ServerMonitor {
 public:
  explicit ArrivalMonitor(ServerMonitor monitor) : ServerMonitor(std::move(monitor)) {}

  void OnJoining() override {
    began_ = SteadyClock::now();
    cpu_before_ = CpuSeconds();
  }
  void OnJoined() override {
    seconds = std::chrono::duration<double>(SteadyClock::now() - began_).count();
    cpu_seconds = CpuSeconds() - cpu_before_;
  }

  double seconds = 0;
  double cpu_seconds = 0;

 private:
  Instant began_;
  double cpu_before_ = 0;
};

}  // namespace

void BenchWanderers(const BenchOptions& options, SizePair counts, BenchResults& results) {
  // Left in, this would make the smaller Place look dearer, and so the growth look less.
  const double idle_cores = Mean(WatchField(options, {kLeastFieldSide}, kIdleSeconds).first,
                                 &v1::ServerSample::cpu_seconds);
  results.Report("An idle node's CPU, which is left out", 1000 * idle_cores, "ms/s");
  for (const bool plain : {true, false}) {
    const char* floor = plain ? "Plain" : "Walled";
    std::vector<double> costs;
    for (const int count : {counts.few, counts.many}) {
      const std::string label = fmt::format("{}, {} wanderers", floor, Rounded(count));
      std::cerr << fmt::format(" {}\n", label);
      const auto [run, peak_mb] = WatchField(options, {SideFor(count), count, plain});
      ReportRealTime(label, run, results);
      costs.push_back(1e6 * (Mean(run, &v1::ServerSample::cpu_seconds) - idle_cores) /
                      Mean(run, &v1::ServerSample::brain_cycles));
      results.Report(label + ": CPU per brain cycle", costs.back(), "us");
      results.AtMost(kWanderersMb, label + ": peak memory", peak_mb, "MB");
    }
    results.AtMost(kWandererGrowth,
                   fmt::format("{}: a cycle among {} against one among {}", floor,
                               Rounded(counts.many), Rounded(counts.few)),
                   costs.back() / costs.front(), "x");
  }
}

void BenchStanding(const BenchOptions& options, SizePair players, BenchResults& results) {
  const GeneratedWorld world(options, {.side = kStandingSide, .plain = true});
  std::vector<double> costs;
  for (const int count : {players.few, players.many}) {
    const std::string label = Rounded(count) + " players";
    std::cerr << fmt::format(" {}\n", label);
    const Nodes nodes(options, world.path());
    ArrivalMonitor monitor(nodes.Monitor());
    const FieldOptions field = {
        .players = count,
        .standing = true,
        .schedule = options.MakeSchedule(std::chrono::seconds(1), kIdleSeconds)};
    const v1::LoadReport run = monitor.Complete(OrThrow(RunField(nodes.target(), field, monitor)));
    costs.push_back(1000 * monitor.cpu_seconds / count);
    results.AddRun(label, run);
    results.Report(label + ": time to arrive", monitor.seconds, "s");
    results.Report(label + ": server CPU for each arrival", costs.back(), "ms");
    results.Report(label + ": server CPU while they stand",
                   Mean(run, &v1::ServerSample::cpu_seconds), "cores");
    results.Under(kStandingMb, label + ": peak memory", monitor.PeakResidentMb(), "MB");
    results.AtMost(0, label + ": errors", run.errors());
  }
  results.AtMost(kArrivalGrowth,
                 fmt::format("An arrival among {} against one among {}", Rounded(players.many),
                             Rounded(players.few)),
                 costs.back() / costs.front(), "x");
}

void BenchGround(const BenchOptions& options, FieldSize field, BenchResults& results) {
  const auto [run, peak_mb] = WatchField(options, field);
  const std::string label = Rounded(field.creatures) + " wanderers";
  ReportRealTime(label, run, results);
  results.Report("Brain cycles a second", Mean(run, &v1::ServerSample::brain_cycles));
  results.Report("Beats shed", Sum(run, &v1::ServerSample::beats_shed));
  results.AtLeast(kPercentOnTime, "Beats on time", PercentOnTime(run), "%");
  results.Report("Peak memory", peak_mb, "MB");
}

void BenchField(const BenchOptions& options, int players, BenchResults& results) {
  const GeneratedWorld world(options, {SideFor(players)});
  const Nodes nodes(options, world.path());
  ServerMonitor monitor = nodes.Monitor();
  const FieldOptions field = {
      .players = players, .schedule = options.MakeSchedule(std::chrono::seconds(1), kFieldSeconds)};
  const v1::LoadReport run = monitor.Complete(OrThrow(RunField(nodes.target(), field, monitor)));
  results.AddRun(fmt::format("{} players, for {} s", Rounded(players), run.seconds()), run);
  results.Report("Steer to echo, p50", run.p50_ms(), "ms");
  results.Report("Steer to echo, p99", run.p99_ms(), "ms");
  results.Report("Steer to neighbour, p50", run.delivery_p50_ms(), "ms");
  results.Report("Steer to neighbour, p99", run.delivery_p99_ms(), "ms");
  results.Report("Turns seen by a neighbour", run.deliveries());
  results.Report("Pairs checked across a wall", run.walled_pairs());
  results.AtMost(0, "Lost", run.lost());
  results.AtMost(0, "Errors", run.errors());
  results.Report("Received by each client", run.bytes_per_client_second(), "B/s");
  results.Report("Server CPU", Mean(run, &v1::ServerSample::cpu_seconds), "cores");
  results.Report("Peak memory", monitor.PeakResidentMb(), "MB");
  results.Report("The bots' own CPU", run.bot_cores(), "cores");
  results.Report("The bots' own lateness, p99", run.bot_lag_p99_ms(), "ms");
}

}  // namespace umwelt::load
