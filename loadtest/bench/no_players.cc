#include "loadtest/bench/unwatched.h"

#include <algorithm>
#include <iostream>

#include <fmt/format.h>

#include "loadtest/bench/maps.h"
#include "loadtest/bench/nodes.h"
#include "loadtest/bench/probe.h"

namespace umwelt::load {
namespace {

constexpr double kCycleUs = 25;
constexpr double kCreatureKb = 10;
constexpr double kCostSpread = 1.3;

double EmptyNodeMb(const BenchOptions& options) {
  const GeneratedWorld world(options, kLeastPlaces, 0);
  const Nodes nodes(options, world.path());
  return Probe(nodes.pids()).ResidentMb();
}

v1::LoadReport LeaveAlone(const BenchOptions& options, int creatures) {
  const GeneratedWorld world(options, creatures / kCreaturesPerPlace, creatures);
  const Nodes nodes(options, world.path());
  return Probe(nodes.pids(), nodes.http_addresses()).Watch(options.PaceOf({}, kMapSeconds));
}

}  // namespace

void BenchUnwatched(const BenchOptions& options, const std::vector<int>& populations,
                    Sheet& sheet) {
  const double empty_mb = EmptyNodeMb(options);
  sheet.Report("An empty node's memory", empty_mb, "MB");
  std::vector<double> costs;
  for (const int population : populations) {
    const std::string label = Rounded(population) + " creatures";
    std::cerr << fmt::format(" {}\n", label);
    const v1::LoadReport run = LeaveAlone(options, population);
    const double creatures = Mean(run, &v1::ServerSample::creatures);
    const double cycles = Mean(run, &v1::ServerSample::brain_cycles);
    const double cores = Mean(run, &v1::ServerSample::cpu_seconds);
    costs.push_back(cores / creatures);
    sheet.Keep(label, run);
    sheet.Report(label + ": alive", std::round(creatures));
    sheet.AtLeast(kLeastHertz, label + ": brain cycles of each", cycles / creatures, "Hz");
    sheet.AtLeast(kPercentOnTime, label + ": beats on time", PercentOnTime(run), "%");
    sheet.Report(label + ": server CPU", cores, "cores");
    sheet.AtMost(kCycleUs, label + ": CPU per brain cycle", 1e6 * cores / cycles, "us");
    sheet.Report(label + ": peak memory", PeakMb(run), "MB");
    sheet.Report(label + ": for each, in all", 1000 * PeakMb(run) / creatures, "kB");
    sheet.AtMost(kCreatureKb, label + ": for each, beyond an empty node",
                 1000 * (PeakMb(run) - empty_mb) / creatures, "kB");
  }
  if (costs.size() < 2) return;
  sheet.AtMost(kCostSpread, "CPU per creature, the dearest world against the cheapest",
               std::ranges::max(costs) / std::ranges::min(costs), "x");
}

}  // namespace umwelt::load
