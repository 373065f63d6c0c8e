#include "services/store/copy.h"

#include <iostream>
#include <memory>
#include <string>

#include <fmt/format.h>

#include "services/cli/subcommands.h"
#include "services/store/open.h"
#include "services/system/json.h"

namespace umwelt::cli {
namespace {

struct CopyFlags {
  std::string from;
  std::string to;
  bool json = false;
};

ExitCode RunCopy(const CopyFlags& flags) {
  const absl::StatusOr<v1::CopyReport> report = CopyStore(flags.from, flags.to);
  if (!report.ok()) return Fail(report.status());
  if (flags.json) {
    PrintJson(*report);
  } else {
    std::cout << fmt::format("Copied {} to {}: revision {}, {} entities, {} accounts.\n",
                             report->world(), StoreName(flags.to), report->revision(),
                             report->entities(), report->accounts());
  }
  return ExitCode::kSuccess;
}

}  // namespace

void AddCopy(CLI::App& app) {
  const auto flags = std::make_shared<CopyFlags>();
  CLI::App& command = *app.add_subcommand(
      "copy", "Copy a whole world to a new store, to move it to PostgreSQL or to restore a backup");
  command.add_option("FROM", flags->from, "A file or a postgresql:// URL that no server is using")
      ->required();
  command.add_option("TO", flags->to, "An empty database's URL, or a file that does not exist yet")
      ->required();
  command.add_flag("--json", flags->json, "Print what was copied as JSON");
  OnRun(command, [flags] { return RunCopy(*flags); });
}

}  // namespace umwelt::cli
