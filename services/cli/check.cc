#include <iostream>
#include <memory>
#include <string>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "services/cli/subcommands.h"
#include "services/content/explain.h"
#include "services/content/loader.h"
#include "services/content/script_warnings.h"
#include "services/system/json.h"

namespace umwelt::cli {
namespace {

struct CheckFlags {
  std::string world;
  std::string explain;
  bool strict = false;
  bool json = false;
};

void PrintCheckJson(const v1::CheckReport& report, const std::vector<v1::Problem>& warnings) {
  if (warnings.empty()) return PrintJson(report);
  using Json = nlohmann::ordered_json;
  Json json = Json::parse(JsonOf(report));
  for (const v1::Problem& warning : warnings)
    json["warnings"].push_back(Json::parse(JsonOf(warning)));
  std::cout << json.dump() << '\n';
}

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
  std::vector<v1::Problem> warnings;
  if (report.problems().empty()) {
    warnings = FindScriptWarnings(flags.world, loaded.world);
    warnings.insert(warnings.end(), loaded.warnings.begin(), loaded.warnings.end());
  }
  if (flags.json) {
    PrintCheckJson(report, warnings);
  } else if (!warnings.empty()) {
    for (const v1::Problem& warning : warnings) std::cout << DescribeWarning(warning) << '\n';
    std::cout << fmt::format(
        "{} warning{}. The world can be served, but {}.\n", warnings.size(),
        warnings.size() == 1 ? "" : "s",
        loaded.warnings.empty() ? "such a call fails if it is made" : "will not work as written");
  } else if (report.problems().empty()) {
    std::cout << fmt::format(
        "No problems. Regions: {}, Places: {}, exits: {}, kinds: {}, creatures: {}.\n",
        report.regions(), report.places(), report.exits(), report.kinds(), report.creatures());
  } else {
    for (const v1::Problem& problem : report.problems()) std::cout << Describe(problem) << '\n';
    std::cout << fmt::format("{} problem{}.\n", report.problems_size(),
                             report.problems_size() == 1 ? "" : "s");
  }
  const bool passed = report.problems().empty() && (warnings.empty() || !flags.strict);
  return passed ? ExitCode::kSuccess : ExitCode::kFailure;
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
  command.add_flag("--strict", flags->strict, "Exit with 1 for warnings too");
  command.add_flag("--json", flags->json, "Print the report as JSON");
  OnRun(command, [flags] { return RunCheck(*flags); });
}

}  // namespace umwelt::cli
