#include <iostream>
#include <memory>
#include <string>

#include <fmt/format.h>

#include "services/cli/subcommands.h"
#include "services/content/loader.h"
#include "services/content/starter/starter.h"
#include "services/system/json.h"

namespace umwelt::cli {
namespace {

struct NewFlags {
  std::string folder;
  bool json = false;
};

ExitCode RunNew(const NewFlags& flags) {
  const v1::CheckReport report = WriteStarterWorld(flags.folder);
  if (!report.problems().empty()) {
    for (const v1::Problem& problem : report.problems()) std::cerr << Describe(problem) << '\n';
    return Fail(absl::InvalidArgumentError("nothing was written"));
  }
  if (flags.json) {
    PrintJson(report);
  } else {
    const bool spaced = flags.folder.find(' ') != std::string::npos;
    std::cout << fmt::format(
        "Wrote a world of {0} Places in {1}. To run it, and reload it whenever you save:\n\n"
        "  umwelt serve {2}{1}{2} --watch\n",
        report.places(), flags.folder, spaced ? "'" : "");
  }
  return ExitCode::kSuccess;
}

}  // namespace

void AddNew(CLI::App& app) {
  const auto flags = std::make_shared<NewFlags>();
  CLI::App& command = *app.add_subcommand("new", "Write a small world to build on");
  command.add_option("DIR", flags->folder, "A new or empty folder")->required();
  command.add_flag("--json", flags->json, "Print the report as JSON");
  OnRun(command, [flags] { return RunNew(*flags); });
}

}  // namespace umwelt::cli
