#include "services/testing/test_runner.h"

#include <fmt/format.h>

#include "actors/rules/language/text.h"
#include "services/content/files/text_file.h"
#include "services/content/loader.h"
#include "services/content/yaml/folder.h"
#include "services/testing/test_run.h"

namespace umwelt::tester {
namespace {

struct ChosenTest {
  const TestFile* file;
  std::string name;
};

absl::StatusOr<std::vector<ChosenTest>> ChooseTests(std::span<const TestFile> files,
                                                    const TestOptions& options) {
  const auto matches = [only = Lowercase(options.only)](const std::string& text) {
    return Lowercase(text).find(only) != std::string::npos;
  };
  std::vector<ChosenTest> chosen;
  std::vector<std::string> errors;
  size_t declared = 0;
  for (const TestFile& file : files) {
    TestRun run(files, file, options);
    if (const std::optional<TestFailure> fault = run.Declare())
      errors.push_back(fmt::format("{}:{}: {}", fault->file, fault->line, fault->message));
    declared += run.names().size();
    for (const std::string& name : run.names()) {
      if (matches(file.path) || matches(name)) chosen.push_back({&file, name});
    }
  }
  if (!errors.empty()) {
    return absl::InvalidArgumentError(fmt::format(
        "no test was run, because of an error in their files:\n{}", fmt::join(errors, "\n")));
  }
  if (declared == 0) {
    return absl::NotFoundError(
        "the world has no tests; write one in a .lua file in its tests folder, as "
        "docs/testing.md shows");
  }
  if (chosen.empty()) {
    return absl::NotFoundError(
        fmt::format("no test has \"{}\" in its name or its file's path", Sanitize(options.only)));
  }
  return chosen;
}

}  // namespace

absl::StatusOr<std::vector<TestFile>> ReadTestFiles(const std::filesystem::path& folder) {
  content::Problems problems;
  std::vector<TestFile> files;
  const content::FolderListing listing = content::ListFolder(folder, problems);
  for (const std::filesystem::path& path : listing.tests) {
    if (const std::optional<content::Lines> lines = content::ReadLines(path, problems)) {
      files.push_back({Sanitize(path.lexically_relative(folder).native()),
                       fmt::to_string(fmt::join(*lines, "\n"))});
    }
  }
  if (problems.count() == 0) return files;
  std::string message = "no test was run, because their files cannot be read:";
  for (const v1::Problem& problem : problems.List()) message += '\n' + Describe(problem);
  return absl::InvalidArgumentError(message);
}

absl::StatusOr<TestReport> RunTests(const v1::World& content, std::span<const TestFile> files,
                                    const TestOptions& options) {
  const absl::StatusOr<std::vector<ChosenTest>> chosen = ChooseTests(files, options);
  if (!chosen.ok()) return chosen.status();
  TestReport report;
  for (const auto& [file, name] : *chosen) {
    TestWorld world(content, options.seed);
    if (absl::Status started = world.Start(); !started.ok()) return started;
    std::optional<TestFailure> failure = TestRun(files, *file, options).Run(name, world);
    if (!failure) {
      ++report.passed;
      continue;
    }
    if (options.failed) options.failed(*failure);
    report.failures.push_back(*std::move(failure));
  }
  return report;
}

}  // namespace umwelt::tester
