// Starts servers on loopback, loads them, and holds what it measures against the project's goals.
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

#include "loadtest/bench/crowds.h"
#include "loadtest/references/bare_server.h"
#include "loadtest/swarm/summary.h"
#include "services/cli/json.h"

namespace umwelt::load {
namespace {

struct BenchFlags {
  BenchOptions options;
  bool json = false;
  std::vector<std::string> crowds = {"10x100", "100x10", "500x1"};
  std::set<std::string> servers = {"bare", "nats", "umwelt", "varied"};
};

struct Trial {
  std::string title;
  std::function<void(Sheet&)> run;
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
  app.fallthrough()->require_subcommand(0, 1);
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

  CLI::App& crowds = *app.add_subcommand("crowds", "The cost of a line to a room, and references");
  crowds.add_option("SIZES", flags.crowds, "Each is a room's size, x, and the number of rooms")
      ->check([](const std::string& text) {
        return ParseCrowdSize(text) ? "" : text + " is no size; write one like 100x10";
      });
  crowds.add_option("--only", flags.servers, "The servers. `varied` has listeners that differ")
      ->delimiter(',')
      ->allow_extra_args(false)
      ->check(CLI::IsMember(flags.servers));
  app.add_subcommand("bare-server")->group("");
}

std::vector<Trial> TrialsOf(const CLI::App& app, const BenchFlags& flags) {
  const auto wanted = [&](const char* name) {
    return app.get_subcommands().empty() || app.got_subcommand(name);
  };
  std::vector<Trial> trials;
  for (const std::string& text : wanted("crowds") ? flags.crowds : std::vector<std::string>()) {
    const CrowdSize size = *ParseCrowdSize(text);
    trials.push_back(
        {fmt::format("Crowd: rooms of {} x {}", size.room_size, size.rooms),
         [&flags, size](Sheet& sheet) { BenchCrowd(flags.options, size, flags.servers, sheet); }});
  }
  return trials;
}

v1::Benchmark Attempt(const Trial& trial) {
  std::cerr << trial.title << '\n';
  v1::Benchmark benchmark;
  benchmark.set_title(trial.title);
  try {
    Sheet sheet(benchmark);
    trial.run(sheet);
  } catch (const std::exception& failure) {
    benchmark.set_failure(failure.what());
  }
  return benchmark;
}

int BenchMain(int argc, char** argv) {
  CLI::App app("Runs the benchmarks of load, or one. Exits with 1 if a goal is missed.", "bench");
  BenchFlags flags;
  AddBenchFlags(app, flags);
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
  bool holds = true;
  for (const Trial& trial : TrialsOf(app, flags)) {
    const v1::Benchmark& benchmark = *report.add_benchmarks() = Attempt(trial);
    (flags.json ? std::cerr : std::cout) << TextOf(benchmark) << std::flush;
    holds &= benchmark.failure().empty() &&
             std::ranges::none_of(benchmark.figures(), &v1::Figure::missed);
  }
  if (flags.json) cli::PrintJson(report);
  return holds ? 0 : 1;
}

}  // namespace
}  // namespace umwelt::load

int main(int argc, char** argv) try {
  // As in umwelt itself, so that the bare reference has no handicap.
  absl::SetMutexDeadlockDetectionMode(absl::OnDeadlockCycle::kIgnore);
  return umwelt::load::BenchMain(argc, argv);
} catch (const std::exception& failure) {
  std::cerr << "bench: " << failure.what() << '\n';
  return 1;
}
