#include <iostream>
#include <memory>
#include <string>

#include <fmt/format.h>

#include "services/cli/subcommands.h"
#include "services/content/explain.h"
#include "services/content/loader.h"
#include "services/system/json.h"

namespace umwelt::cli {
namespace {

struct CheckFlags {
  std::string world;
  std::string explain;
  bool json = false;
};

ExitCode RunCheck(const CheckFlags& flags) {
  const LoadedWorld loaded = LoadWorld(flags.world);
  v1::CheckReport report = MakeCheckReport(loaded);
  if (!flags.explain.empty()) {
    // An explanation helps most when something does not fit, so problems do not prevent it.
    const absl::StatusOr<v1::BulkReport> explanation = ExplainKind(loaded.world, flags.explain);
    if (!explanation.ok() && report.problems().empty()) return Fail(explanation.status());
    if (explanation.ok()) *report.mutable_explanation() = *explanation;
    if (explanation.ok() && !flags.json) std::cout << Describe(*explanation);
  }
  if (flags.json) {
    PrintJson(report);
  } else if (report.problems().empty()) {
    std::cout << fmt::format(
        "No problems. Regions: {}, Places: {}, exits: {}, kinds: {}, creatures: {}.\n",
        report.regions(), report.places(), report.exits(), report.kinds(), report.creatures());
  } else {
    for (const v1::Problem& problem : report.problems()) std::cout << Describe(problem) << '\n';
    std::cout << fmt::format("{} problem{}.\n", report.problems_size(),
                             report.problems_size() == 1 ? "" : "s");
  }
  return report.problems().empty() ? ExitCode::kSuccess : ExitCode::kFailure;
}

}  // namespace

void AddCheck(CLI::App& app) {
  const auto flags = std::make_shared<CheckFlags>();
  CLI::App& command = *app.add_subcommand("check", "Report every problem in a world's files");
  command.add_option("WORLD", flags->world, "The world's folder")->required();
  command
      .add_option("--explain", flags->explain,
                  "Print a kind's bulk, each value marked entered or estimated")
      ->type_name("KIND");
  command.add_flag("--json", flags->json, "Print the report as JSON");
  OnRun(command, [flags] { return RunCheck(*flags); });
}

}  // namespace umwelt::cli
