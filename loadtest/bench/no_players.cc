// What a world of creatures costs with no players.
#include <algorithm>
#include <cmath>
#include <iostream>

#include <fmt/format.h>

#include "loadtest/bench/benchmarks.h"
#include "loadtest/bench/nodes.h"
#include "loadtest/bench/server_monitor.h"

namespace umwelt::load {
namespace {

constexpr double kCycleUs = 25;
constexpr double kCreatureKb = 10;
constexpr double kCostSpread = 1.3;

double EmptyNodeMb(const BenchOptions& options) {
  const GeneratedWorld world(options, kLeastPlaces, 0);
  return Nodes(options, world.path()).Monitor().ResidentMb();
}

v1::LoadReport RunWithoutPlayers(const BenchOptions& options, int creatures) {
  const GeneratedWorld world(options, creatures / kCreaturesPerPlace, creatures);
  return Nodes(options, world.path()).Monitor().Watch(options.MakeSchedule({}, kMapSeconds));
}

}  // namespace

void BenchNoPlayers(const BenchOptions& options, const std::vector<int>& populations,
                    BenchResults& results) {
  const double empty_mb = EmptyNodeMb(options);
  results.Report("An empty node's memory", empty_mb, "MB");
  std::vector<double> costs;
  for (const int population : populations) {
    const std::string label = Rounded(population) + " creatures";
    std::cerr << fmt::format(" {}\n", label);
    const v1::LoadReport run = RunWithoutPlayers(options, population);
    const double creatures = Mean(run, &v1::ServerSample::creatures);
    const double cycles = Mean(run, &v1::ServerSample::brain_cycles);
    const double cores = Mean(run, &v1::ServerSample::cpu_seconds);
    costs.push_back(cores / creatures);
    results.AddRun(label, run);
    results.Report(label + ": alive", std::round(creatures));
    results.AtLeast(kLeastHertz, label + ": brain cycles of each", cycles / creatures, "Hz");
    results.AtLeast(kPercentOnTime, label + ": beats on time", PercentOnTime(run), "%");
    results.Report(label + ": server CPU", cores, "cores");
    results.AtMost(kCycleUs, label + ": CPU per brain cycle", 1e6 * cores / cycles, "us");
    results.Report(label + ": peak memory", PeakMb(run), "MB");
    results.Report(label + ": for each, in all", 1000 * PeakMb(run) / creatures, "kB");
    results.AtMost(kCreatureKb, label + ": for each, beyond an empty node",
                   1000 * (PeakMb(run) - empty_mb) / creatures, "kB");
  }
  if (costs.size() < 2) return;
  results.AtMost(kCostSpread, "CPU per creature, the dearest world against the cheapest",
                 std::ranges::max(costs) / std::ranges::min(costs), "x");
}

}  // namespace umwelt::load
