#include "services/store/repair.h"

#include <iostream>
#include <memory>
#include <string>
#include <vector>

#include <fmt/format.h>
#include <google/protobuf/struct.pb.h>

#include "services/cli/subcommands.h"
#include "services/store/audit.h"
#include "services/store/open.h"
#include "services/system/json.h"

namespace umwelt::cli {
namespace {

struct RepairFlags {
  std::string store;
  bool dry_run = false;
  bool json = false;
};

absl::StatusOr<std::vector<std::string>> ProblemsOfStore(const std::string& location) {
  const auto store = OpenStore(location, Access::kRead);
  if (!store.ok()) return store.status();
  const auto report = Audit(**store);
  if (!report.ok()) return report.status();
  return std::vector<std::string>(report->problems().begin(), report->problems().end());
}

void PrintRepair(const RepairFlags& flags, const std::vector<std::string>& changes,
                 const std::vector<std::string>& problems) {
  if (flags.json) {
    google::protobuf::Struct report;
    for (const auto& [key, lines] : {std::pair("changes", &changes), {"problems", &problems}}) {
      auto& list = *(*report.mutable_fields())[key].mutable_list_value();
      for (const std::string& line : *lines) list.add_values()->set_string_value(line);
    }
    return PrintJson(report);
  }
  for (const std::string& change : changes) std::cout << change << '\n';
  for (const std::string& problem : problems) std::cout << "not repaired: " << problem << '\n';
  std::cout << fmt::format("{} change{} {}.\n", changes.size(), changes.size() == 1 ? "" : "s",
                           flags.dry_run ? "would be made. The store is unchanged" : "made");
}

ExitCode RunRepair(const RepairFlags& flags) {
  const auto changes = RepairStore(flags.store, flags.dry_run);
  if (!changes.ok()) return Fail(changes.status());
  absl::StatusOr<std::vector<std::string>> problems = std::vector<std::string>();
  if (!flags.dry_run) problems = ProblemsOfStore(flags.store);
  PrintRepair(flags, *changes, problems.value_or(std::vector<std::string>()));
  if (!problems.ok()) return Fail(problems.status());
  return problems->empty() ? ExitCode::kSuccess : ExitCode::kFailure;
}

}  // namespace

void AddRepair(CLI::App& app) {
  const auto flags = std::make_shared<RepairFlags>();
  CLI::App& command = *app.add_subcommand(
      "repair", "Fix what audit finds in a store that no server is using. Copy the store first");
  command.add_option("--store", flags->store, "A file, or a postgresql:// URL")->required();
  command.add_flag("--dry-run", flags->dry_run, "List the changes, and make none");
  command.add_flag("--json", flags->json, "Print the changes and what is left as JSON");
  OnRun(command, [flags] { return RunRepair(*flags); });
}

}  // namespace umwelt::cli
