// Whole maps, with a player in every Place and durable commits.
#include <algorithm>
#include <cmath>
#include <iostream>

#include <fmt/format.h>

#include "loadtest/bench/benchmarks.h"
#include "loadtest/bench/nodes.h"
#include "loadtest/bench/server_monitor.h"
#include "loadtest/scenarios/full_map/full_map.h"

namespace umwelt::load {
namespace {

constexpr std::chrono::seconds kCircleInterval(2);
constexpr double kCircleP99Ms = 150;
constexpr int kClusterNodes = 3;
constexpr double kClusterP99Ms = 300;
constexpr double kGeneratedMb = 1000;
// A bot that is between two Places, or is changing characters, covers no Place.
constexpr double kPercentCovered = 98;
// Some doors are locked, but a server that refuses everything would be quick and lose nothing.
constexpr double kPercentRefused = 10;
// The search grows by this factor, and ends once it has the size to within this one.
constexpr double kSearchStride = 1.5;
constexpr double kSearchPrecision = 1.1;
constexpr int kSoakSeconds = 20 * 60;
// Longer than a character lingers, so that each is parked before it comes back.
constexpr int kSoakStaySeconds = 120;
constexpr double kSoakGrowthPercent = 2;

v1::LoadReport FillMap(const Nodes& nodes, const FullMapOptions& map) {
  ServerMonitor monitor = nodes.Monitor();
  return monitor.Complete(OrThrow(RunFullMap(nodes.target(), map, monitor)));
}

v1::LoadReport FillGenerated(const BenchOptions& options, int places, const FullMapOptions& map,
                             int nodes = 1) {
  const GeneratedWorld world(options, places, places * kCreaturesPerPlace);
  return FillMap(Nodes(options, world.path(), nodes), map);
}

std::optional<v1::LoadReport> FillCircle(const BenchOptions& options, int nodes,
                                         BenchResults& results) {
  const std::optional<std::filesystem::path> source = CircleWorld();
  if (!source) {
    results.Skip("UMWELT_CIRCLE_WORLD does not name the lib/world folder of a CircleMUD");
    return std::nullopt;
  }
  const TempDir folder;
  RunUmwelt(options, {"import", "circle", *source, folder / "world"});
  return FillMap(Nodes(options, folder / "world", nodes),
                 {.schedule = options.MakeSchedule(kCircleInterval, kMapSeconds)});
}

// The figures and goals of every full map.
void ReportMap(const v1::LoadReport& run, double p99_ms, BenchResults& results) {
  results.AddRun(fmt::format("{} players, for {} s", Rounded(run.players()), run.seconds()), run);
  results.Report("Players", run.players());
  results.AtLeast(run.places(), "Places occupied at the end", run.places_occupied());
  results.AtLeast(kPercentCovered, "Mean coverage", 100 * run.coverage(), "%");
  const double creatures = Mean(run, &v1::ServerSample::creatures);
  const double cycles = Mean(run, &v1::ServerSample::brain_cycles);
  results.Report("Creatures", std::round(creatures));
  results.Report("Brain cycles a second", cycles);
  // A beat that is never run would not be counted as late or as shed.
  if (creatures > 0) results.AtLeast(kLeastHertz, "Brain cycles of each", cycles / creatures, "Hz");
  results.Report("Commands a second", Sum(run, &v1::LoadSample::commands) / run.seconds());
  results.Report("Percepts a second", Sum(run, &v1::LoadSample::percepts) / run.seconds());
  results.Report("Frames a second", Sum(run, &v1::LoadSample::frames) / run.seconds());
  results.Report("Command to result, p50", run.p50_ms(), "ms");
  results.AtMost(p99_ms, "Command to result, p99", run.p99_ms(), "ms");
  results.AtMost(0, "Lost", run.lost());
  results.AtMost(0, "Errors", run.errors());
  double refused = 0;
  for (const auto& [outcome, count] : run.refusals()) refused += count;
  results.AtMost(kPercentRefused, "Commands refused", 100 * refused / run.commands(), "%");
  results.AtLeast(kPercentOnTime, "Beats on time", PercentOnTime(run), "%");
  results.Report("Server CPU", Mean(run, &v1::ServerSample::cpu_seconds), "cores");
  results.Report("The bots' own CPU", run.bot_cores(), "cores");
  results.Report("The bots' own lateness, p99", run.bot_lag_p99_ms(), "ms");
}

}  // namespace

void BenchCircle(const BenchOptions& options, BenchResults& results) {
  const std::optional<v1::LoadReport> run = FillCircle(options, 1, results);
  if (!run) return;
  ReportMap(*run, kCircleP99Ms, results);
  results.Report("Peak memory", PeakMb(*run), "MB");
}

void BenchCluster(const BenchOptions& options, std::optional<int> places, BenchResults& results) {
  const FullMapOptions map = {.schedule = options.MakeSchedule(kCircleInterval, kMapSeconds)};
  const std::optional<v1::LoadReport> run =
      places ? FillGenerated(options, *places, map, kClusterNodes)
             : FillCircle(options, kClusterNodes, results);
  if (!run) return;
  ReportMap(*run, kClusterP99Ms, results);
  results.Report("Peak memory, of all nodes", PeakMb(*run), "MB");
  const double between = Sum(*run, &v1::ServerSample::peer_messages);
  const double with_players =
      Sum(*run, &v1::LoadSample::commands) + Sum(*run, &v1::LoadSample::frames);
  results.Report("Crossings between shards a second", Mean(*run, &v1::ServerSample::crossings));
  results.Report("Messages between nodes a second", between / run->seconds());
  results.Report("Their share, with players' commands and frames",
                 100 * between / (between + with_players), "%");
}

void BenchGenerated(const BenchOptions& options, int places, BenchResults& results) {
  const v1::LoadReport run = FillGenerated(
      options, places, {.schedule = options.MakeSchedule(kGeneratedInterval, kMapSeconds)});
  ReportMap(run, kGeneratedP99Ms, results);
  results.AtMost(kGeneratedMb, "Peak memory", PeakMb(run), "MB");
}

void BenchLargest(const BenchOptions& options, MapSearch search, BenchResults& results) {
  int holds = 0;
  std::optional<int> fails;
  for (int places = std::min(search.first, search.most); places > holds && places != fails;) {
    std::cerr << fmt::format(" {} Places\n", places);
    v1::Benchmark trial;
    BenchResults trial_results(trial);
    BenchGenerated(options, places, trial_results);
    const v1::LoadReport& run = trial.runs(0).load();
    results.AddRun(trial.runs(0).label(), run);
    const auto missed = std::ranges::find_if(trial.figures(), &v1::Figure::missed);
    if (missed == trial.figures().end()) {
      holds = places;
      results.Report(Rounded(places) + " Places hold, with a p99 of", run.p99_ms(), "ms");
    } else {
      fails = places;
      results.Report(fmt::format("{} Places miss. {}", Rounded(places), missed->name()),
                     missed->value(), missed->unit());
    }
    if (fails && *fails <= holds * kSearchPrecision) break;
    const int next = fails ? (holds + *fails) / 2 : static_cast<int>(places * kSearchStride);
    places = std::min(search.most, std::max(next - (next % kLeastPlaces), kLeastPlaces));
    if (!fails) places = std::min(search.most, std::max(places, holds + kLeastPlaces));
  }
  results.AtLeast(std::min(search.first, search.most),
                  fails ? "The largest map that holds" : "The largest map that was tried", holds,
                  "Places");
}

void BenchSoak(const BenchOptions& options, int places, BenchResults& results) {
  const Schedule schedule = options.MakeSchedule(kGeneratedInterval, kSoakSeconds);
  const v1::LoadReport run =
      FillGenerated(options, places,
                    {.stay_seconds = std::clamp(schedule.seconds / 4, 1, kSoakStaySeconds),
                     .schedule = schedule});
  ReportMap(run, kGeneratedP99Ms, results);
  results.Report("Players who left, and were replaced", run.logins());
  std::vector<double> mb;
  for (int quarter = 0; quarter < 4; ++quarter) {
    const int from = quarter * schedule.seconds / 4;
    const int to = std::max(from + 1, (quarter + 1) * schedule.seconds / 4);
    mb.push_back(Mean(SliceOf(run, from, to), &v1::ServerSample::resident_mb));
    results.Report(fmt::format("Memory in quarter {}", quarter + 1), mb.back(), "MB");
  }
  results.AtMost(kSoakGrowthPercent, "Growth from the third quarter to the last",
                 100 * ((mb[3] / mb[2]) - 1), "%");
}

}  // namespace umwelt::load
