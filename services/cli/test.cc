#include <iostream>
#include <memory>
#include <string>

#include <fmt/format.h>
#include <nlohmann/json.hpp>

#include "services/cli/subcommands.h"
#include "services/cli/world_folder.h"
#include "services/content/script_warnings.h"
#include "services/logging/log.h"
#include "services/testing/test_runner.h"

namespace umwelt::cli {
namespace {

struct TestFlags {
  std::string world;
  std::string only;
  uint64_t seed = 1;
  bool json = false;
};

void PrintTestFailure(const tester::TestFailure& failure) {
  std::cout << fmt::format("FAILED: {}\n  {}:{}: {}\n", failure.name, failure.file, failure.line,
                           failure.message);
  // One frame would only repeat that line.
  if (failure.trace.size() > 1) {
    for (const std::string& frame : failure.trace) std::cout << "    " << frame << '\n';
  }
  std::cout << std::flush;
}

void PrintTestJson(const tester::TestReport& report) {
  using Json = nlohmann::ordered_json;
  Json json = {
      {"passed", report.passed}, {"failed", report.failures.size()}, {"failures", Json::array()}};
  for (const tester::TestFailure& failure : report.failures) {
    json["failures"].push_back({{"name", failure.name},
                                {"file", failure.file},
                                {"line", failure.line},
                                {"message", failure.message},
                                {"trace", failure.trace}});
  }
  std::cout << json.dump(-1, ' ', false, Json::error_handler_t::replace) << '\n';
}

ExitCode RunWorldTests(const TestFlags& flags) {
  const absl::StatusOr<v1::World> world = LoadValidWorld(flags.world);
  if (!world.ok()) return Fail(world.status());
  for (const v1::Problem& warning : FindScriptWarnings(flags.world, *world))
    std::cerr << DescribeWarning(warning) << '\n';
  const auto files = tester::ReadTestFiles(flags.world);
  if (!files.ok()) return Fail(files.status());

  // Each test starts a node.
  log::Configure(log::Level::kWarning, log::Format::kLogfmt);
  tester::TestOptions options{.only = flags.only, .seed = flags.seed};
  options.printed = [](const std::string& line) { std::cerr << line << '\n'; };
  if (!flags.json) options.failed = PrintTestFailure;
  const absl::StatusOr<tester::TestReport> report = tester::RunTests(*world, *files, options);
  if (!report.ok()) return Fail(report.status());
  if (flags.json) {
    PrintTestJson(*report);
  } else {
    std::cout << fmt::format("{} passed, {} failed.\n", report->passed, report->failures.size());
  }
  return report->failures.empty() ? ExitCode::kSuccess : ExitCode::kFailure;
}

}  // namespace

void AddTest(CLI::App& app) {
  const auto flags = std::make_shared<TestFlags>();
  CLI::App& command =
      *app.add_subcommand("test", "Run a world's Lua tests, with scripted players in virtual time");
  command.add_option("WORLD", flags->world, "The world's folder")->required();
  command
      .add_option("--only", flags->only,
                  "Run only the tests with this text in their name or their file's path")
      ->type_name("PATTERN");
  AddSeedOption(command, flags->seed);
  command.add_flag("--json", flags->json, "Print the report as JSON");
  OnRun(command, [flags] { return RunWorldTests(*flags); });
}

}  // namespace umwelt::cli
