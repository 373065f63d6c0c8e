// Starts servers on loopback, loads them, and compares the results with the project's goals.
#include <unistd.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <functional>
#include <iostream>
#include <thread>

#include <CLI/CLI.hpp>
#include <absl/strings/numbers.h>
#include <absl/strings/str_split.h>
#include <absl/synchronization/mutex.h>
#include <fmt/format.h>

#include "loadtest/baselines/baselines.h"
#include "loadtest/bench/benchmarks.h"
#include "loadtest/bots/bot_pool.h"
#include "loadtest/harness/node/require.h"
#include "loadtest/reports/html_report.h"
#include "loadtest/reports/text_report.h"
#include "services/system/json.h"

namespace umwelt::load {
namespace {

struct BenchFlags {
  BenchOptions options;
  bool json = false;
  std::vector<std::string> crowds = {"10x100", "100x10", "500x1"};
  std::set<std::string> servers = {"bare", "nats", "umwelt", "varied"};
  std::optional<int> cluster_places;
  std::vector<int> maps = {4000};
  MapSearch search;
  std::vector<int> populations = {50'000, 5000};
  OverloadOptions overload;
  int soak_places = 2000;
  SizePair wanderers = {300, 3000};
  SizePair standing = {500, 2000};
  FieldSize ground = {.side = 1000, .creatures = 10'000};
  int field_players = 1000;
  std::set<std::string> parts = {"channel", "instances", "messages", "ranks"};
  std::string out;
};

struct BenchCase {
  std::string title;
  std::string arguments;
  std::function<void(BenchResults&)> run;
};

std::optional<CrowdSize> ParseCrowdSize(const std::string& text) {
  const std::pair<std::string, std::string> parts = absl::StrSplit(text, absl::MaxSplits('x', 1));
  CrowdSize size;
  if (!absl::SimpleAtoi(parts.first, &size.room_size) ||
      !absl::SimpleAtoi(parts.second, &size.rooms) || size.room_size < 1 || size.rooms < 1 ||
      size.rooms > kMaxBots / size.room_size) {
    return std::nullopt;
  }
  return size;
}

std::string Hardware() {
  std::string model = "an unknown CPU";
  std::ifstream cpus("/proc/cpuinfo");
  for (std::string line; std::getline(cpus, line);) {
    if (line.starts_with("model name")) model = line.substr(line.find(':') + 2);
  }
  return fmt::format("{} cores of {}, {:.0f} GB", std::thread::hardware_concurrency(), model,
                     static_cast<double>(sysconf(_SC_PHYS_PAGES)) * getpagesize() / 1e9);
}

void AddBenchFlags(CLI::App& app, BenchFlags& flags) {
  app.option_defaults()->always_capture_default();
  app.fallthrough()->require_subcommand(0, 0);
  app.add_option("--seconds", flags.options.seconds, "How long to measure, if not as usual")
      ->check(CLI::Range(1, 86'400));
  app.add_option("--warm-up", flags.options.warm_up_seconds, "Seconds of load before measuring")
      ->check(CLI::Range(0, 3600));
  app.add_option("--umwelt", flags.options.umwelt, "Another binary to measure")
      ->check(CLI::ExistingFile)
      ->transform([](const std::string& path) { return std::filesystem::absolute(path).string(); });
  app.add_option("--serve-flag", flags.options.serve_flags,
                 "For `umwelt serve`, as in --serve-flag=--threads=1")
      ->allow_extra_args(false);
  app.add_flag("--json", flags.json, "Print the report as JSON");
  app.add_option("--out", flags.out, "A folder in which to write report.json and report.html")
      ->envname("UMWELT_BENCH_OUT");

  CLI::App& crowds = *app.add_subcommand("crowds", "The cost of a line to a room, and baselines");
  crowds.add_option("SIZES", flags.crowds, "Each is a room's size, x, and the number of rooms")
      ->check([](const std::string& text) {
        return ParseCrowdSize(text) ? "" : text + " is no size; write one like 100x10";
      });
  crowds.add_option("--only", flags.servers, "The servers. `varied` has listeners that differ")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->check(CLI::IsMember(flags.servers));
  app.add_subcommand("parts", "Messages, a channel, instances and ranks, on 3 nodes")
      ->add_option("PARTS", flags.parts, "Which of them")
      ->check(CLI::IsMember(flags.parts));
  app.add_subcommand("bare-server")->group("");
}

void AddMapFlags(CLI::App& app, BenchFlags& flags) {
  const CLI::Range places(kLeastPlaces, kMaxBots);
  app.add_subcommand("circle", "A player in every Place of the world in UMWELT_CIRCLE_WORLD");
  app.add_subcommand("cluster", "The same on 3 nodes with PostgreSQL")
      ->add_option("PLACES", flags.cluster_places, "Use a generated map of this size instead")
      ->check(places);
  app.add_subcommand("generated", "A player and four creatures for each Place")
      ->add_option("PLACES", flags.maps, "The size of each map")
      ->check(places);
  CLI::App& largest = *app.add_subcommand("largest", "Search for the largest such map that holds");
  largest.add_option("FIRST", flags.search.first, "The size to try first")->check(places);
  largest.add_option("MOST", flags.search.most, "The size to stop at")->check(places);
  app.add_subcommand("no-players", "What creatures cost on their own")
      ->add_option("CREATURES", flags.populations, "The size of each world")
      ->check(CLI::Range(kLeastPlaces * kCreaturesPerPlace, kMaxBots * kCreaturesPerPlace));
  CLI::App& overload = *app.add_subcommand("overload", "Twice the load that it holds, and back");
  overload.add_option("PLACES", flags.overload.places, "The size of the map")->check(places);
  overload.add_option("--holds", flags.overload.holds, "Its commands a second, to skip the search")
      ->check(CLI::Range(1, 1'000'000));
  app.add_subcommand("soak", "20 minutes of players coming and going")
      ->add_option("PLACES", flags.soak_places, "The size of the map")
      ->check(places);
}

void AddLargePlaceFlags(CLI::App& app, BenchFlags& flags) {
  // The most creatures that a Place may begin with.
  const CLI::Range count(1, 20'000);
  CLI::App& wanderers = *app.add_subcommand("wanderers", "A creature's cost as its Place grows");
  wanderers.add_option("FEW", flags.wanderers.few, "In the smaller Place")->check(count);
  wanderers.add_option("MANY", flags.wanderers.many, "In the larger")->check(count);
  CLI::App& standing = *app.add_subcommand("standing", "Players who arrive in one plain Place");
  standing.add_option("FEW", flags.standing.few, "In the first run")->check(count);
  standing.add_option("MANY", flags.standing.many, "In the second")->check(count);
  CLI::App& ground = *app.add_subcommand("ground", "One walled Place of creatures, in real time");
  ground.add_option("SIDE", flags.ground.side, "In cells")
      ->check(CLI::Range(kLeastFieldSide, kMaxFieldSide));
  ground.add_option("CREATURES", flags.ground.creatures, "How many wander there")->check(count);
  app.add_subcommand("field", "Players who steer about one walled Place")
      ->add_option("PLAYERS", flags.field_players, "How many")
      ->check(count);
}

void AddLargePlaceCases(const BenchFlags& flags, std::vector<BenchCase>& cases) {
  const BenchOptions& options = flags.options;
  cases.push_back(
      {"Wanderers at one density",
       fmt::format("wanderers {} {}", flags.wanderers.few, flags.wanderers.many),
       [&](BenchResults& results) { BenchWanderers(options, flags.wanderers, results); }});
  cases.push_back(
      {"Players standing in one Place",
       fmt::format("standing {} {}", flags.standing.few, flags.standing.many),
       [&](BenchResults& results) { BenchStanding(options, flags.standing, results); }});
  cases.push_back({fmt::format("A Place of {0} x {0} cells", Rounded(flags.ground.side)),
                   fmt::format("ground {} {}", flags.ground.side, flags.ground.creatures),
                   [&](BenchResults& results) { BenchGround(options, flags.ground, results); }});
  cases.push_back(
      {"Players steering about one Place", fmt::format("field {}", flags.field_players),
       [&](BenchResults& results) { BenchField(options, flags.field_players, results); }});
}

std::vector<BenchCase> AllCases(const BenchFlags& flags) {
  const BenchOptions& options = flags.options;
  std::vector<BenchCase> cases;
  for (const std::string& text : flags.crowds) {
    const CrowdSize size = *ParseCrowdSize(text);
    cases.push_back(
        {fmt::format("Crowd: rooms of {} x {}", size.room_size, size.rooms), "crowds " + text,
         [&, size](BenchResults& results) { BenchCrowd(options, size, flags.servers, results); }});
  }
  cases.push_back({"The Circle world", "circle",
                   [&](BenchResults& results) { BenchCircle(options, results); }});
  const std::optional<int> places = flags.cluster_places;
  cases.push_back({places ? "A generated map on 3 nodes" : "The Circle world on 3 nodes",
                   places ? fmt::format("cluster {}", *places) : "cluster",
                   [&, places](BenchResults& results) { BenchCluster(options, places, results); }});
  for (const int size : flags.maps) {
    cases.push_back({fmt::format("A generated map of {} Places", Rounded(size)),
                     fmt::format("generated {}", size),
                     [&, size](BenchResults& results) { BenchGenerated(options, size, results); }});
  }
  cases.push_back({"The largest map that holds",
                   fmt::format("largest {} {}", flags.search.first, flags.search.most),
                   [&](BenchResults& results) { BenchLargest(options, flags.search, results); }});
  cases.push_back(
      {"No players", fmt::format("no-players {}", fmt::join(flags.populations, " ")),
       [&](BenchResults& results) { BenchNoPlayers(options, flags.populations, results); }});
  AddLargePlaceCases(flags, cases);
  cases.push_back({"Beyond one Place", fmt::format("parts {}", fmt::join(flags.parts, " ")),
                   [&](BenchResults& results) { BenchParts(options, flags.parts, results); }});
  cases.push_back(
      {"Twice the load that it can hold", fmt::format("overload {}", flags.overload.places),
       [&](BenchResults& results) { BenchOverload(options, flags.overload, results); }});
  cases.push_back({"A soak, with players coming and going",
                   fmt::format("soak {}", flags.soak_places),
                   [&](BenchResults& results) { BenchSoak(options, flags.soak_places, results); }});
  return cases;
}

// After each benchmark, so that a run which is cut short leaves what it has found.
void SaveReports(const std::filesystem::path& folder, const v1::BenchReport& report) {
  if (folder.empty()) return;
  std::filesystem::create_directories(folder);
  absl::Status status = WriteReport(folder / "report.json", cli::JsonOf(report) + '\n');
  status.Update(WriteReport(folder / "report.html", HtmlReport(report)));
  Require(status.ok(), std::string(status.message()));
}

v1::Benchmark RunCase(const BenchCase& bench_case, const BenchOptions& options) {
  std::cerr << bench_case.title << '\n';
  v1::Benchmark benchmark;
  benchmark.set_title(bench_case.title);
  benchmark.set_arguments(bench_case.arguments +
                          (options.seconds ? fmt::format(" --seconds {}", *options.seconds) : ""));
  try {
    BenchResults results(benchmark);
    bench_case.run(results);
  } catch (const std::exception& failure) {
    benchmark.set_failure(failure.what());
  }
  return benchmark;
}

int BenchMain(int argc, char** argv) {
  CLI::App app("Runs the benchmarks of load, or those named. Exits with 1 if a goal is missed.",
               "bench");
  BenchFlags flags;
  AddBenchFlags(app, flags);
  AddMapFlags(app, flags);
  AddLargePlaceFlags(app, flags);
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : 2;
  }
  if (app.got_subcommand("bare-server")) {
    if (!AllowConnections(0).ok()) return 1;
    ServeBareRooms(Millis(kCrowdFlushMs), [](int port) {
      std::cout << port << '\n' << std::flush;
    });
    return 1;
  }

  v1::BenchReport report;
  report.set_hardware(Hardware());
  SaveReports(flags.out, report);
  for (const BenchCase& bench_case : AllCases(flags)) {
    const std::string name = bench_case.arguments.substr(0, bench_case.arguments.find(' '));
    if (!app.get_subcommands().empty() && !app.got_subcommand(name)) continue;
    const v1::Benchmark& benchmark = *report.add_benchmarks() = RunCase(bench_case, flags.options);
    (flags.json ? std::cerr : std::cout) << TextReport(benchmark) << std::flush;
    SaveReports(flags.out, report);
  }
  if (!flags.out.empty()) std::cerr << fmt::format("The report is {}/report.html\n", flags.out);
  if (flags.json) cli::PrintJson(report);
  return std::ranges::all_of(report.benchmarks(), MeetsGoals) ? 0 : 1;
}

}  // namespace
}  // namespace umwelt::load

int main(int argc, char** argv) try {
  // As in umwelt itself, so that the comparison with the bare server is fair.
  absl::SetMutexDeadlockDetectionMode(absl::OnDeadlockCycle::kIgnore);
  return umwelt::load::BenchMain(argc, argv);
} catch (const std::exception& failure) {
  std::cerr << "bench: " << failure.what() << '\n';
  return 1;
}
