#include "services/testing/test_run.h"

#include <algorithm>

#include "actors/rules/language/text.h"
#include "actors/rules/scripting/lua/stack.h"
#include "actors/rules/scripting/lua/standard_library.h"
#include "services/testing/prelude.h"
#include "services/testing/test_api.h"

namespace umwelt::tester {
namespace {

// Keys of the Lua registry.
constexpr const char* kRunKey = "umwelt.run";
constexpr const char* kTestKey = "umwelt.test";

// What the prelude has for a path.
constexpr const char* kPreludeName = "umwelt test";

// Leaves the chunk's function on top.
void Compile(lua_State* lua, const std::string& path, std::string_view source) {
  const std::string name = '=' + path;
  if (luaL_loadbufferx(lua, source.data(), source.size(), name.c_str(), "t") != LUA_OK)
    lua_error(lua);
}

ScriptTrace WithoutPrelude(ScriptTrace trace) {
  std::erase_if(trace.frames, [](const auto& frame) { return frame.where.file == kPreludeName; });
  return trace;
}

// `pcall` cannot catch it.
[[noreturn]] void EndTest(lua_State* lua) { scripting::Sandbox::Of(lua).Refuse(lua, {}); }

std::string MessageOfFault(const ScriptNote& note) {
  if (note.cause == ScriptNote::Cause::kInstructions) {
    return fmt::format("the test has run {} instructions; look for a loop that does not end",
                       TestRun::kMaxInstructions);
  }
  if (note.cause == ScriptNote::Cause::kMemory)
    return fmt::format("the test has used more than {} MB of memory", TestRun::kMaxBytes >> 20);
  return note.text;
}

}  // namespace

TestRun& TestRun::Of(lua_State* lua) {
  lua_getfield(lua, LUA_REGISTRYINDEX, kRunKey);
  auto* run = static_cast<TestRun*>(lua_touserdata(lua, -1));
  lua_pop(lua, 1);
  return *run;
}

std::optional<TestFailure> TestRun::Execute() {
  ScriptNotes notes;
  Random random(options_.seed);
  scripting::CallContext context{.notes = notes, .random = &random};
  scripting::Budget budget{kMaxInstructions, kMaxBytes};
  scripting::Sandbox().Run(context, budget, {file_.path}, [this](lua_State* lua) { RunLua(lua); });
  // For a test that has taken no step.
  if (world_ != nullptr) ReadNotes({});
  if (failure_ || notes.empty()) return failure_;
  const ScriptNote& fault = notes.back();
  if (!in_test_ && fault.trace.frames.empty()) where_ = fault.where;
  Fail(MessageOfFault(fault), fault.trace);
  return failure_;
}

std::optional<TestFailure> TestRun::Run(const std::string& name, TestWorld& world) {
  name_ = name;
  world_ = &world;
  return Execute();
}

void TestRun::RunLua(lua_State* lua) {
  lua_pushlightuserdata(lua, this);
  lua_setfield(lua, LUA_REGISTRYINDEX, kRunKey);
  scripting::OpenLibrary(lua);
  PushTestApi(lua);
  for (const std::string_view source : PreludeSources()) {
    Compile(lua, kPreludeName, source);
    lua_pushvalue(lua, -2);
    lua_call(lua, 1, 0);
  }
  Compile(lua, file_.path, file_.source);
  lua_call(lua, 0, 0);
  if (world_ == nullptr) return;
  in_test_ = true;
  lua_getfield(lua, LUA_REGISTRYINDEX, kTestKey);
  lua_call(lua, 0, 0);
}

void TestRun::AddTest(lua_State* lua, const std::string& name) {
  // They run with their own file.
  if (requiring_ > 0) return;
  if (in_test_) scripting::Raise(lua, "a test cannot be declared inside another");
  if (std::ranges::count(names_, name) > 0)
    scripting::Raise(lua, "the file already has a test \"{}\"", name);
  names_.push_back(name);
  if (name != name_) return;
  const ScriptTrace trace = WithoutPrelude(scripting::CurrentTrace(lua));
  if (!trace.frames.empty()) where_ = trace.frames.front().where;
  lua_setfield(lua, LUA_REGISTRYINDEX, kTestKey);
}

void TestRun::Require(lua_State* lua, const std::string& name) {
  const ScriptTrace trace = WithoutPrelude(scripting::CurrentTrace(lua));
  const std::filesystem::path caller =
      trace.frames.empty() ? file_.path : trace.frames.front().where.file;
  const std::string path = (caller.parent_path() / (name + ".lua")).lexically_normal();
  const auto found = std::ranges::find(files_, path, &TestFile::path);
  if (found == files_.end()) scripting::Raise(lua, "there is no test file {}", path);
  constexpr int kMaxDepth = 8;
  if (requiring_ == kMaxDepth) scripting::Raise(lua, "{} requires itself", path);
  Compile(lua, path, found->source);
  ++requiring_;
  lua_call(lua, 0, 1);
  --requiring_;
}

void TestRun::Print(lua_State* lua, const std::string& text) const {
  // An endless loop must not fill a disk first.
  constexpr int64_t kInstructionsPerPrint = 10'000;
  scripting::Charge(lua, kInstructionsPerPrint);
  if (world_ == nullptr || !options_.printed) return;
  const ScriptTrace trace = WithoutPrelude(scripting::CurrentTrace(lua));
  const ScriptLine& where = trace.frames.empty() ? where_ : trace.frames.front().where;
  std::string safe = text;
  RemoveControls(safe);
  options_.printed(fmt::format("{}:{}: {}", where.file, where.line, safe));
}

TestWorld& TestRun::world(lua_State* lua) {
  if (!in_test_) scripting::Raise(lua, "only a test can reach the world; move this into one");
  if (!world_->running()) Fail("the world has stopped", scripting::CurrentTrace(lua));
  if (failure_) EndTest(lua);
  return *world_;
}

TestWorld& TestRun::BeginStep(lua_State* lua, int cost) {
  steps_ += cost;
  if (steps_ > kMaxSteps) {
    Fail(fmt::format("the test has taken {} steps; look for a loop that does not end", kMaxSteps),
         scripting::CurrentTrace(lua));
  }
  return world(lua);
}

void TestRun::EndStep(lua_State* lua, const absl::Status& status) {
  ReadNotes(scripting::CurrentTrace(lua));
  if (failure_) EndTest(lua);
  if (!status.ok()) scripting::Raise(lua, "{}", std::string(status.message()));
}

bool TestRun::ExpectFault(std::optional<std::string> text) {
  expected_fault_ = std::move(text);
  return std::exchange(fault_came_, false);
}

void TestRun::ReadNotes(const ScriptTrace& test) {
  for (const ScriptNote& note : world_->TakeNotes()) {
    const std::string text = note.where.line == 0 ? note.text
                                                  : fmt::format("{}:{}: {}", note.where.file,
                                                                note.where.line, note.text);
    if (note.cause == ScriptNote::Cause::kPrint) {
      if (options_.printed) options_.printed(text);
    } else if (note.where.file.empty()) {
      Fail(text, test);
    } else if (expected_fault_ && text.find(*expected_fault_) != std::string::npos) {
      fault_came_ = true;
      known_faults_.insert(text);
    } else if (!known_faults_.contains(text)) {
      Fail("a script failed: " + text, test, note.trace);
    }
  }
}

void TestRun::Fail(std::string message, const ScriptTrace& test, const ScriptTrace& script) {
  if (failure_) return;
  const ScriptTrace own = WithoutPrelude(test);
  const ScriptLine& where = own.frames.empty() ? where_ : own.frames.front().where;
  failure_ = {name_, where.file, where.line, std::move(message), script.Lines()};
  for (std::string& line : own.Lines()) failure_->trace.push_back(std::move(line));
}

}  // namespace umwelt::tester
