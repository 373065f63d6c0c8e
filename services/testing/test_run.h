// One run of a test file, in a Lua state of its own.
#pragma once

#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "services/testing/test_runner.h"
#include "services/testing/test_world.h"

struct lua_State;

namespace umwelt::tester {

// Use it for one call of Declare or of Run.
class TestRun {
 public:
  static constexpr int64_t kMaxInstructions = 100'000'000;
  static constexpr int64_t kMaxBytes = int64_t{256} << 20;
  // Commands, waits and other calls that reach the world.
  static constexpr int kMaxSteps = 20'000;

  TestRun(std::span<const TestFile> files, const TestFile& file, const TestOptions& options)
      : files_(files), file_(file), options_(options), where_{file.path} {}

  // Runs the file, but none of its tests. Returns why it failed, if it did.
  std::optional<TestFailure> Declare() { return Execute(); }
  const std::vector<std::string>& names() const { return names_; }
  // Runs the file, and then that test.
  std::optional<TestFailure> Run(const std::string& name, TestWorld& world);

  // The rest is for the functions that Lua calls, and may raise Lua errors.
  static TestRun& Of(lua_State* lua);
  // The test's function is on top.
  void AddTest(lua_State* lua, const std::string& name);
  // Runs another file, and leaves what it returns on top.
  void Require(lua_State* lua, const std::string& name);
  void Print(lua_State* lua, const std::string& text) const;
  // For reading what takes no step.
  TestWorld& world(lua_State* lua);
  // Begins a step, which EndStep ends. It counts as `cost` of them.
  TestWorld& BeginStep(lua_State* lua, int cost = 1);
  // Raises an error if the step has failed, and ends the test if a script has.
  void EndStep(lua_State* lua, const absl::Status& status = absl::OkStatus());
  // Until the next call, a fault with this text does not fail the test. Returns whether one has
  // come since the last call.
  bool ExpectFault(std::optional<std::string> text);

 private:
  std::optional<TestFailure> Execute();
  void RunLua(lua_State* lua);
  // Records the first fault that was not expected.
  void ReadNotes(const ScriptTrace& test);
  void Fail(std::string message, const ScriptTrace& test, const ScriptTrace& script = {});

  const std::span<const TestFile> files_;
  const TestFile& file_;
  const TestOptions& options_;
  std::vector<std::string> names_;
  int requiring_ = 0;

  // Null in Declare.
  TestWorld* world_ = nullptr;
  std::string name_;
  // Where the test is declared.
  ScriptLine where_;
  bool in_test_ = false;
  int steps_ = 0;
  // The first cause only.
  std::optional<TestFailure> failure_;

  std::optional<std::string> expected_fault_;
  bool fault_came_ = false;
  // Those that were expected. They may come again, since a timer that fails is retried.
  std::set<std::string> known_faults_;
};

}  // namespace umwelt::tester
