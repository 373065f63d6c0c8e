#include <unistd.h>

#include <cerrno>
#include <chrono>
#include <cstdint>
#include <cstring>
#include <fstream>
#include <iostream>
#include <map>
#include <memory>
#include <set>
#include <string>

#include <absl/strings/str_replace.h>
#include <fmt/format.h>

#include "services/cli/subcommands.h"
#include "services/cli/world_folder.h"
#include "services/cluster/simulation.h"
#include "services/system/json.h"

namespace umwelt::cli {
namespace {

struct SimulateFlags {
  std::string world;
  int64_t seconds = 60;
  uint64_t seed = 1;
  std::string csv;
  int64_t csv_seconds = 60;
  std::string dialog_trace;
  std::string chronicle;
  bool json = false;
};

// Prints progress once a second: in place on a terminal, and otherwise a line each time.
class ProgressLine {
 public:
  using Clock = std::chrono::steady_clock;

  explicit ProgressLine(int64_t seconds) : total_(seconds) {}
  ProgressLine(const ProgressLine&) = delete;
  ProgressLine& operator=(const ProgressLine&) = delete;
  ~ProgressLine() {
    if (terminal_ && printed_at_ != began_) std::cerr << '\n';
  }

  void Reached(Millis elapsed) {
    const Clock::time_point now = Clock::now();
    const int64_t done = elapsed.count() / 1000;
    if (now - printed_at_ < std::chrono::seconds(1) && (done < total_ || printed_at_ == began_))
      return;
    printed_at_ = now;
    std::cerr << fmt::format("{}Simulated {} of {} s ({}%), at {:.0f} times real time.{}",
                             terminal_ ? "\r\033[K" : "", done, total_, 100 * done / total_,
                             std::chrono::duration<double>(elapsed) / (now - began_),
                             terminal_ ? "" : "\n");
  }

 private:
  const int64_t total_;
  const bool terminal_ = isatty(STDERR_FILENO) != 0;
  const Clock::time_point began_ = Clock::now();
  Clock::time_point printed_at_ = began_;
};

// A column for each kind that is placed, or that one of those leaves as its carcass.
class PopulationTable {
 public:
  PopulationTable(const v1::World& world, std::ostream& out) : out_(out) {
    std::map<std::string, const v1::Kind*> creatures;
    for (const v1::Kind& kind : world.kinds()) {
      if (kind.creature()) creatures[kind.key()] = &kind;
    }
    for (const v1::Place& place : world.places()) {
      for (const v1::Placement& placement : place.population()) {
        auto kind = creatures.find(placement.kind());
        while (kind != creatures.end() && kinds_.insert(kind->first).second)
          kind = creatures.find(kind->second->life().carcass());
      }
    }
    out_ << "seconds";
    for (const std::string& kind : kinds_) {
      const bool plain = kind.find_first_of(",\"") == std::string::npos;
      out_ << ',' << (plain ? kind : '"' + absl::StrReplaceAll(kind, {{"\"", "\"\""}}) + '"');
    }
    out_ << '\n';
  }

  void Add(Millis elapsed, const Headcount& counts) {
    out_ << elapsed.count() / 1000;
    for (const std::string& kind : kinds_)
      out_ << ',' << (counts.contains(kind) ? counts.at(kind).size() : 0);
    out_ << '\n' << std::flush;
  }

 private:
  std::ostream& out_;
  std::set<std::string> kinds_;
};

absl::Status CheckWritten(std::ofstream& file, const std::string& name) {
  if (name.empty() || file.flush()) return absl::OkStatus();
  return absl::UnavailableError(fmt::format("cannot write {}: {}", name, std::strerror(errno)));
}

absl::StatusOr<v1::SimulationReport> SimulateToFiles(const v1::World& world,
                                                     const SimulateFlags& flags) {
  SimulationOptions options{.span = std::chrono::seconds(flags.seconds),
                            .seed = flags.seed,
                            .census_interval = std::chrono::seconds(flags.csv_seconds)};
  std::ofstream csv;
  std::ofstream trace;
  std::ofstream chronicle;
  for (const auto& [file, name] : {std::pair(&csv, &flags.csv),
                                   {&trace, &flags.dialog_trace},
                                   {&chronicle, &flags.chronicle}}) {
    if (!name->empty()) file->open(*name);
    if (absl::Status status = CheckWritten(*file, *name); !status.ok()) return status;
  }
  if (csv.is_open()) {
    options.census = [table = PopulationTable(world, csv)](Millis elapsed,
                                                           const Headcount& counts) mutable {
      table.Add(elapsed, counts);
    };
  }
  if (trace.is_open())
    options.heard = [&](const v1::DialogTrace& each) { trace << JsonOf(each) << '\n'; };
  if (chronicle.is_open())
    options.chronicled = [&](const v1::ChronicleEntry& each) { chronicle << JsonOf(each) << '\n'; };
  ProgressLine progress(flags.seconds);
  options.progress = [&](Millis elapsed) { progress.Reached(elapsed); };

  absl::StatusOr<v1::SimulationReport> report = Simulate(world, options);
  absl::Status written = CheckWritten(csv, flags.csv);
  written.Update(CheckWritten(trace, flags.dialog_trace));
  written.Update(CheckWritten(chronicle, flags.chronicle));
  return written.ok() ? report : written;
}

void PrintSimulation(const v1::SimulationReport& report) {
  std::cout << fmt::format(
      "Digest: {}\nCreatures: {}\nBrain cycles: {:.0f}\nCrossings: {:.0f}\nBirths: {:.0f}\n"
      "Deaths: {:.0f}\nDialogs: {:.0f}\nMisunderstandings: {:.0f}\n",
      report.digest(), report.creatures(), report.brain_cycles(), report.crossings(),
      report.births(), report.deaths(), report.dialogs(), report.misunderstandings());
  const std::map<std::string, uint32_t> by_kind(report.population().begin(),
                                                report.population().end());
  for (const auto& [kind, count] : by_kind) std::cout << fmt::format("{:>8}  {}\n", count, kind);
  const std::map<std::string, double> by_cause(report.deaths_by_cause().begin(),
                                               report.deaths_by_cause().end());
  if (!by_cause.empty()) std::cout << "Deaths by cause:\n";
  for (const auto& [cause, count] : by_cause)
    std::cout << fmt::format("{:>8.0f}  {}\n", count, cause);
  for (const v1::Extinction& extinction : report.extinctions())
    std::cout << extinction.explanation() << '\n';
}

ExitCode RunSimulate(const SimulateFlags& flags) {
  const absl::StatusOr<v1::World> world = LoadValidWorld(flags.world);
  if (!world.ok()) return Fail(world.status());
  const auto report = SimulateToFiles(*world, flags);
  if (!report.ok()) return Fail(report.status());
  flags.json ? PrintJson(*report) : PrintSimulation(*report);
  if (report->script_faults() == 0) return ExitCode::kSuccess;
  return Fail(absl::AbortedError(
      fmt::format("{:.0f} of the calls of scripts failed; the log above has their files and lines",
                  report->script_faults())));
}

}  // namespace

void AddSimulate(CLI::App& app) {
  constexpr int64_t kTenYears = 315'360'000;
  const auto flags = std::make_shared<SimulateFlags>();
  CLI::App& command =
      *app.add_subcommand("simulate", "Run a world in virtual time. One seed gives one outcome");
  command.add_option("WORLD", flags->world, "The world's folder")->required();
  command.add_option("--seconds", flags->seconds, "How long, in the world's time")
      ->check(CLI::Range(int64_t{0}, kTenYears));
  AddSeedOption(command, flags->seed);
  auto* csv =
      command.add_option("--csv", flags->csv, "Write the populations over time to this file");
  command.add_option("--csv-seconds", flags->csv_seconds, "From one row of it to the next")
      ->check(CLI::Range(int64_t{1}, kTenYears))
      ->needs(csv);
  command.add_option("--dialog-trace", flags->dialog_trace,
                     "Write what creatures make of dialog to this file, as JSON Lines");
  command.add_option(
      "--chronicle", flags->chronicle,
      "Write the notable acts, beliefs, births and deaths to this file, as JSON Lines");
  command.add_flag("--json", flags->json, "Print the report as JSON");
  OnRun(command, [flags] { return RunSimulate(*flags); });
}

}  // namespace umwelt::cli
