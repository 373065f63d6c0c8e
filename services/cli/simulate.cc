#include <cstdint>
#include <iostream>
#include <map>
#include <memory>
#include <string>

#include <absl/strings/numbers.h>
#include <fmt/format.h>

#include "services/cli/json.h"
#include "services/cli/subcommands.h"
#include "services/cli/world_folder.h"
#include "services/cluster/simulation.h"

namespace umwelt::cli {
namespace {

struct SimulateFlags {
  std::string world;
  int64_t seconds = 60;
  uint64_t seed = 1;
  bool json = false;
};

// CLI11 would wrap a negative number around, and round a huge one down.
std::string CheckSeed(const std::string& text) {
  uint64_t seed = 0;
  if (absl::SimpleAtoi(text, &seed)) return "";
  return fmt::format("{} is not a whole number from 0 to {}", text, UINT64_MAX);
}

Exit RunSimulate(const SimulateFlags& flags) {
  const absl::StatusOr<v1::World> world = LoadSoundWorld(flags.world);
  if (!world.ok()) return Fail(world.status());
  const auto report = Simulate(*world, std::chrono::seconds(flags.seconds), flags.seed);
  if (!report.ok()) return Fail(report.status());
  if (flags.json) {
    PrintJson(*report);
    return Exit::kGood;
  }
  std::cout << fmt::format("Digest: {}\nCreatures: {}\nBrain cycles: {}\nCrossings: {}\n",
                           report->digest(), report->creatures(), report->brain_cycles(),
                           report->crossings());
  const std::map<std::string, uint32_t> by_kind(report->population().begin(),
                                                report->population().end());
  for (const auto& [kind, count] : by_kind) std::cout << fmt::format("{:>8}  {}\n", count, kind);
  return Exit::kGood;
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
  command.add_option("--seed", flags->seed, "Seeds all chance")->check(CheckSeed);
  command.add_flag("--json", flags->json, "Print the report as JSON");
  OnRun(command, [flags] { return RunSimulate(*flags); });
}

}  // namespace umwelt::cli
