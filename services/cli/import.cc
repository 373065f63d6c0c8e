#include <iostream>
#include <memory>
#include <optional>
#include <string>

#include <fmt/format.h>

#include "services/cli/subcommands.h"
#include "services/content/circle/importer.h"
#include "services/content/loader.h"
#include "services/system/json.h"

namespace umwelt::cli {
namespace {

struct ImportFlags {
  std::string source;
  std::string destination;
  std::optional<int> start;
  std::string encoding = "UTF-8";
  bool json = false;
};

ExitCode RunImport(const ImportFlags& flags) {
  const auto [report, errors] =
      ImportCircle({flags.source, flags.destination, flags.start, flags.encoding});
  if (!errors.empty()) {
    for (const v1::Problem& error : errors) std::cerr << Describe(error) << '\n';
    return Fail(absl::InvalidArgumentError("nothing was imported"));
  }
  if (flags.json) {
    PrintJson(report);
    return ExitCode::kSuccess;
  }
  for (const v1::Problem& warning : report.warnings()) std::cout << Describe(warning) << '\n';
  std::cout << fmt::format(
      "Wrote {}. Regions: {}, Places: {}, exits: {}, kinds: {}, creatures: {}, warnings: {}.\n",
      flags.destination, report.regions(), report.places(), report.exits(), report.kinds(),
      report.creatures(), report.warnings_size());
  return ExitCode::kSuccess;
}

}  // namespace

void AddImport(CLI::App& app) {
  const auto flags = std::make_shared<ImportFlags>();
  CLI::App& command = *app.add_subcommand("import", "Convert another game's world to world files");
  command.require_subcommand(1);
  CLI::App& circle = *command.add_subcommand("circle", "Convert a CircleMUD or tbaMUD world");
  circle.add_option("SRC", flags->source, "Its lib/world folder")->required();
  circle.add_option("DEST", flags->destination, "A new or empty folder")->required();
  circle.add_option("--start", flags->start, "The room where players start (default: 3001)")
      ->type_name("ROOM");
  circle
      .add_option("--encoding", flags->encoding,
                  "That of its files, such as WINDOWS-1252 or KOI8-R (default: UTF-8)")
      ->type_name("NAME");
  circle.add_flag("--json", flags->json, "Print the report as JSON");
  OnRun(circle, [flags] { return RunImport(*flags); });
}

}  // namespace umwelt::cli
