// Runs a world's Lua tests. docs/testing.md has what they can do.
#pragma once

#include <filesystem>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include <absl/status/statusor.h>

#include "umwelt/v1/world.pb.h"

namespace umwelt::tester {

struct TestFile {
  // As it is shown: "tests/shop.lua". `require` looks for files beside it.
  std::string path;
  // In UTF-8, with no byte order mark.
  std::string source;
};

struct TestFailure {
  std::string name;
  // The line of the test that was running.
  std::string file;
  int line = 0;
  std::string message;
  // Innermost first. For a script's fault, the script's frames come before the test's.
  std::vector<std::string> trace;
};

struct TestOptions {
  // Runs only the tests that have this in their name or their file's path, in any case.
  std::string only;
  uint64_t seed = 1;
  // Called as soon as a test has failed.
  std::function<void(const TestFailure&)> failed;
  // Called with each `print`, of a test or of a script.
  std::function<void(const std::string& line)> printed;
};

struct TestReport {
  int passed = 0;
  std::vector<TestFailure> failures;
};

// The Lua files under a world's `tests` folder.
absl::StatusOr<std::vector<TestFile>> ReadTestFiles(const std::filesystem::path& folder);

// The files may come from anywhere. Gives an error, and runs nothing, if a file cannot be run or
// there is no test to run. One seed gives one report.
absl::StatusOr<TestReport> RunTests(const v1::World& content, std::span<const TestFile> files,
                                    const TestOptions& options);

}  // namespace umwelt::tester
