#include <iostream>
#include <memory>

#include <fmt/format.h>

#include "services/cli/subcommands.h"
#include "services/content/generator/generator.h"
#include "services/content/loader.h"
#include "services/system/json.h"

namespace umwelt::cli {
namespace {

struct GenerateFlags {
  GenerateOptions options;
  bool json = false;
};

ExitCode RunGenerate(const GenerateFlags& flags) {
  const v1::CheckReport report = GenerateWorld(flags.options);
  if (!report.problems().empty()) {
    for (const v1::Problem& problem : report.problems()) std::cerr << Describe(problem) << '\n';
    return Fail(absl::InvalidArgumentError("nothing was generated"));
  }
  if (flags.json) {
    PrintJson(report);
  } else {
    std::cout << fmt::format("Wrote {}. Regions: {}, Places: {}, exits: {}, creatures: {}.\n",
                             flags.options.destination, report.regions(), report.places(),
                             report.exits(), report.creatures());
  }
  return ExitCode::kSuccess;
}

}  // namespace

void AddGenerate(CLI::App& app) {
  const auto flags = std::make_shared<GenerateFlags>();
  GenerateOptions& options = flags->options;
  CLI::App& command = *app.add_subcommand("generate", "Write a living world of any size");
  command.add_option("DEST", options.destination, "A new or empty folder")->required();
  command.add_option("--places", options.places, "How many Places")
      ->check(CLI::Range(1, GenerateOptions::kMaxPlaces));
  command.add_option("--creatures", options.creatures, "How many it begins with, plants included")
      ->check(CLI::Range(0, GenerateOptions::kMaxCreatures));
  command
      .add_option("--field", options.field_side,
                  "Write one Place of so many metres square instead, with walls and wanderers")
      ->check(CLI::Range(GenerateOptions::kLeastFieldSide, GenerateOptions::kMaxFieldSide))
      ->default_str("")
      ->excludes("--places");
  command.add_flag("--plain", options.plain, "Give that Place no ground")->needs("--field");
  AddSeedOption(command, options.seed);
  command.add_flag("--json", flags->json, "Print the report as JSON");
  OnRun(command, [flags] { return RunGenerate(*flags); });
}

}  // namespace umwelt::cli
