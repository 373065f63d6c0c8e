#include "services/store/audit.h"

#include <iostream>
#include <memory>
#include <string>

#include <fmt/format.h>

#include "services/cli/subcommands.h"
#include "services/store/open.h"
#include "services/system/json.h"

namespace umwelt::cli {
namespace {

struct AuditFlags {
  std::string store;
  bool json = false;
};

ExitCode RunAudit(const AuditFlags& flags) {
  const auto store = OpenStore(flags.store, Access::kRead);
  if (!store.ok()) return Fail(store.status());
  const auto report = Audit(**store);
  if (!report.ok()) return Fail(report.status());

  if (flags.json) {
    PrintJson(*report);
  } else {
    for (const std::string& problem : report->problems()) std::cout << problem << '\n';
    std::cout << fmt::format("{} entities ({} parked, {} arriving) in {} Places: {}\n",
                             report->entities(), report->parked(), report->arriving(),
                             report->places(),
                             report->problems().empty() ? "no problems" : "the store is not sound");
    if (report->services() + report->messages() + report->instances() > 0) {
      std::cout << fmt::format(
          "{} services, {} instances, and {} messages waiting with {} entities in them\n",
          report->services(), report->instances(), report->messages(), report->posted());
    }
    if (!report->problems().empty())
      std::cerr << "`umwelt repair --dry-run` lists what it can repair.\n";
  }
  return report->problems().empty() ? ExitCode::kSuccess : ExitCode::kFailure;
}

}  // namespace

void AddAudit(CLI::App& app) {
  const auto flags = std::make_shared<AuditFlags>();
  CLI::App& command = *app.add_subcommand(
      "audit", "Check a store's invariants. It changes nothing, and a server may be running");
  command.add_option("--store", flags->store, "A file, or a postgresql:// URL")->required();
  command.add_flag("--json", flags->json, "Print the report as JSON");
  OnRun(command, [flags] { return RunAudit(*flags); });
}

}  // namespace umwelt::cli
