#include <iostream>
#include <memory>
#include <string>

#include <fmt/format.h>

#include "services/cli/json.h"
#include "services/cli/subcommands.h"
#include "services/content/loader.h"

namespace umwelt::cli {
namespace {

struct CheckFlags {
  std::string world;
  bool json = false;
};

Exit RunCheck(const CheckFlags& flags) {
  const v1::CheckReport report = MakeCheckReport(LoadWorld(flags.world));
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
  return report.problems().empty() ? Exit::kGood : Exit::kFailure;
}

}  // namespace

void AddCheck(CLI::App& app) {
  const auto flags = std::make_shared<CheckFlags>();
  CLI::App& command = *app.add_subcommand("check", "Report every problem in a world's files");
  command.add_option("WORLD", flags->world, "The world's folder")->required();
  command.add_flag("--json", flags->json, "Print the report as JSON");
  OnRun(command, [flags] { return RunCheck(*flags); });
}

}  // namespace umwelt::cli
