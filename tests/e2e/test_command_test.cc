// `umwelt test`, and what `check` tells of scripts.
#include <filesystem>
#include <regex>
#include <string>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "tests/e2e/server.h"

namespace umwelt {
namespace {

using testing::HasSubstr;

// A copy of tested_world, without its tests.
class TestCommand : public testing::Test {
 protected:
  TestCommand() {
    std::filesystem::copy(SourcePath("tests/e2e/tested_world"), dir.path(),
                          std::filesystem::copy_options::recursive);
    std::filesystem::remove_all(dir / "tests");
  }

  ProcessResult Test(const std::string& source, Words flags = {}) const {
    dir.Put("tests/a.lua", source);
    flags.insert(flags.begin(), {"test", dir.path()});
    return Umwelt(flags);
  }

  // Of a file whose one test has this body, from line 2.
  std::string FailureOf(const std::string& body) const {
    const ProcessResult run = Test("test('t', function()\n" + body + "\nend)");
    EXPECT_EQ(run.status, 1) << body;
    return run.out;
  }

  ProcessResult Check(const std::string& script, Words flags = {}) const {
    dir.Put("scripts/z.lua", script);
    flags.insert(flags.begin(), {"check", dir.path()});
    return Umwelt(flags);
  }

  TempDir dir;
};

TEST_F(TestCommand, PassesANewWorldTheSampleAndItsOwnTests) {
  const TempDir fresh;
  ASSERT_EQ(Umwelt({"new", fresh / "game"}).status, 0);
  for (const auto& world :
       {fresh / "game", SourcePath("deploy/worlds/sample"), SourcePath("tests/e2e/tested_world"),
        SourcePath("tests/e2e/parts_world"), SourcePath("tests/e2e/library_world")}) {
    const ProcessResult run = Umwelt({"test", world});
    EXPECT_EQ(run.status, 0) << run.out;
    EXPECT_THAT(run.out, HasSubstr(" passed, 0 failed."));
    EXPECT_EQ(run.err, "");
    EXPECT_EQ(Umwelt({"check", world, "--strict"}).status, 0);
  }
}

TEST_F(TestCommand, ReportsAFailureAndGoesOnInAFreshWorld) {
  const std::string source = R"(test("first", function()
      shared = player("Ann")
      expect(total("coin")):equals(3)
    end)
    test("second", function()
      assert(not pcall(function() return shared end))
      expect(player("Ann"):count("coin")):equals(total("coin"))
    end))";
  const ProcessResult text = Test(source);
  EXPECT_EQ(text.status, 1);
  EXPECT_EQ(text.out,
            "FAILED: first\n  tests/a.lua:3: expected 3, but found 2\n1 passed, 1 failed.\n");
  const ProcessResult json = Test(source, {"--json"});
  EXPECT_EQ(json.status, 1);
  EXPECT_EQ(json.out, R"({"passed":1,"failed":1,"failures":[{"name":"first","file":"tests/a.lua",)"
                      R"("line":3,"message":"expected 3, but found 2",)"
                      R"("trace":["tests/a.lua:3 in the function at line 1"]}]})"
                      "\n");
  EXPECT_EQ(Test(source, {"--json", "--only", "SECOND"}).out,
            "{\"passed\":1,\"failed\":0,\"failures\":[]}\n");
}

TEST_F(TestCommand, FailsATestForAScriptsFaultEvenIfItIsCaught) {
  for (const char* body :
       {"player('Ann'):try('kick')", "local a = player('Ann') pcall(a.try, a, 'kick')",
        "local a = player('Ann') expect_fault('other', function() a:try('kick') end)"}) {
    EXPECT_THAT(FailureOf(body),
                testing::AllOf(HasSubstr("tests/a.lua:2: a script failed: scripts/clock.lua:2: "),
                               HasSubstr("    scripts/clock.lua:2 in jam\n"
                                         "    scripts/clock.lua:19 in the function at line 18\n"
                                         "    tests/a.lua:2 in ")));
  }
}

TEST_F(TestCommand, StopsATestThatDoesNotEndOrReachesOutside) {
  for (const char* body : {"while true do end", "while true do pcall(wait, 1) end",
                           "local ann = player('Ann') while true do ann:read() end"}) {
    EXPECT_THAT(FailureOf(body), testing::ContainsRegex("a.lua:2: .*a loop that does not end"));
  }
  EXPECT_THAT(FailureOf("local s = 'x' while true do s = s .. s end"), HasSubstr("MB of memory"));
  EXPECT_THAT(FailureOf("io.open('a')"), HasSubstr("a.lua:2: io is not available"));
  EXPECT_THAT(FailureOf("test('inner', print)"), HasSubstr("inside another"));
}

TEST_F(TestCommand, GivesOneOutcomeForOneSeed) {
  const std::string source = R"(test("t", function()
    local ann = player("Ann")
    print(ann:must("roll").message, math.random(1000000), ann:scene())
  end))";
  const std::string first = Test(source, {"--seed=5"}).err;
  EXPECT_THAT(first, HasSubstr("tests/a.lua:3: "));
  EXPECT_EQ(Test(source, {"--seed=5"}).err, first);
  EXPECT_NE(Test(source, {"--seed=6"}).err, first);
}

TEST_F(TestCommand, ReadsFilesAsEditorsSaveThem) {
  EXPECT_THAT(
      Test("\xEF\xBB\xBFtest('t', function()\r\n\r\n  error('caf\xC3\xA9')\r\nend)\r\n").out,
      HasSubstr("tests/a.lua:3: caf\xC3\xA9\n"));
  EXPECT_THAT(Test("-- caf\xE9").err, HasSubstr("a.lua:1: this line is not valid UTF-8"));
}

TEST_F(TestCommand, SaysWhyItRunsNothing) {
  const auto refusal = [](const ProcessResult& run) {
    EXPECT_EQ(run.status, 1);
    EXPECT_EQ(run.out, "");
    return run.err;
  };
  EXPECT_THAT(refusal(Umwelt({"test", dir.path()})), HasSubstr("the world has no tests"));
  EXPECT_THAT(refusal(Test("\ntest('t', function(")), HasSubstr("tests/a.lua:2: <name>"));
  EXPECT_THAT(refusal(Test("\nplayer('Ann')")), HasSubstr("tests/a.lua:2: only a test can"));
  EXPECT_THAT(refusal(Test("test('t', print) test('t', print)")), HasSubstr("already has"));
  EXPECT_THAT(refusal(Test("require 'a'")), HasSubstr("requires itself"));
  EXPECT_THAT(refusal(Test("require 'b'")), HasSubstr("no test file tests/b.lua"));
  EXPECT_THAT(refusal(Test("test('t', print)", {"--only=x"})), HasSubstr("no test has \"x\""));
  dir.Put("more.yaml", "places: {attic: {exits: {down: hal}}}");
  EXPECT_THAT(refusal(Test("test('t', print)")), HasSubstr("more.yaml:1: unknown Place"));
}

TEST_F(TestCommand, FilesAreNoPartOfTheWorld) {
  dir.Put("tests/deep/er.lua", "this does not compile");
  EXPECT_EQ(Umwelt({"check", dir.path()}).status, 0);
}

using ScriptChecks = TestCommand;

TEST_F(ScriptChecks, WarnOfUnknownKeysAndMethodsInAWorldThatStillRuns) {
  const ProcessResult check = Check(R"(local function dead(act, thing)
    act.actor:find("cion")
    thing:craete("coin")
    thing:teleport "celar"
    here:near({ 1, 2 }, 3, 'duct')
    thing:influence("guilded", 5)
    thing:find("clok")
  end)");
  EXPECT_EQ(check.status, 0);
  for (const char* warning :
       {"2: warning: unknown kind \"cion\"\n  Did you mean \"coin\"?",
        "3: warning: unknown method \"craete\"\n  Did you mean \"create\"?",
        "4: warning: unknown Place \"celar\"\n  Did you mean \"cellar\"?",
        "5: warning: unknown kind \"duct\"", "6: warning: unknown influence \"guilded\"",
        "7: warning: unknown kind \"clok\"", "6 warnings."}) {
    EXPECT_THAT(check.out, HasSubstr(warning));
  }
  const ProcessResult strict = Umwelt({"check", dir.path(), "--strict", "--json"});
  EXPECT_EQ(strict.status, 1);
  EXPECT_THAT(strict.out, HasSubstr(R"("problems":[])"));
  EXPECT_THAT(strict.out, HasSubstr(R"("warnings":[{"file":)"));
  EXPECT_EQ(Umwelt({"simulate", dir.path(), "--seconds=1"}).status, 0);
}

TEST_F(ScriptChecks, NameTheSuccessorOfARemovedKind) {
  dir.Put("world.yaml", ReadWholeFile(dir / "world.yaml") + "removed: {kinds: {groat: coin}}\n");
  EXPECT_THAT(Check("local function f(x) x:is('groat') end").out,
              HasSubstr("the kind \"groat\" is removed\n  Use \"coin\"."));
}

TEST_F(ScriptChecks, LeaveAloneStringsAndTheWorldsOwnMethods) {
  const ProcessResult check = Check(R"(Bag = { weigh = function() end }
    function Bag:take(what) self:take("spare") end
    Bag.open, Bag.shut = print, print
    Bag["tie"] = print
    local function f(act, line, bag) -- x:nonsense()
      line:find("sesame") act.words:find("sesame") line:upper():find "A"
      bag:take("anything") bag:weigh() bag:open() bag:shut() bag:tie()
      here:find("co" .. "in") here:all() here:create(line)
      ::again:: print("x:nonsense() ")
    end)",
                                    {"--strict"});
  EXPECT_EQ(check.status, 0) << check.out;
}

TEST_F(ScriptChecks, KnowEveryMethodThatTheAnnotationsHave) {
  const std::string all = ReadWholeFile(SourcePath("actors/rules/scripting/annotations.lua"));
  const std::regex method(R"(function \w+(:\w+)\()");
  std::string calls;
  for (std::sregex_iterator it(all.begin(), all.end(), method), end; it != end; ++it)
    calls += fmt::format("x{}()\n", it->str(1));
  ASSERT_THAT(calls, HasSubstr("x:teleport()"));
  const ProcessResult check = Check("local function f(x)\n" + calls + "end", {"--strict"});
  EXPECT_EQ(check.status, 0) << check.out;
}

using ScriptTraces = TestCommand;

TEST_F(ScriptTraces, AreInCheckAndAreBounded) {
  EXPECT_THAT(Check("local function f()\n  error('no')\nend\nf()").out,
              HasSubstr("scripts/z.lua:2 in f, scripts/z.lua:4 in the file\n"));
  const std::string deep = Check("local function f() f() end f()").out;
  EXPECT_THAT(deep, HasSubstr("scripts/z.lua:1 in f, ...\n"));
  EXPECT_LT(deep.size(), 1000);
}

TEST_F(ScriptTraces, AreInTheLogAndReachNoPlayer) {
  Server server(dir.path());
  server.Start();
  const std::string played = server.Play("Ann", "kick\n").out;
  EXPECT_THAT(played, HasSubstr("Something went wrong"));
  EXPECT_THAT(played, testing::Not(HasSubstr("clock.lua")));
  EXPECT_THAT(server.Stop().err, HasSubstr("trace=\"scripts/clock.lua:2 in jam, "
                                           "scripts/clock.lua:19 in the function at line 18\""));
}

TEST_F(ScriptTraces, AreInASimulationWhereverTheBudgetRanOut) {
  dir.Put("scripts/z.lua", R"(local function spin() while true do end end
    kind "clock" { start = function() pcall(function() spin() end) end })");
  EXPECT_THAT(Umwelt({"simulate", dir.path(), "--seconds=1"}).err,
              HasSubstr("trace=\"scripts/z.lua:1 in spin, scripts/z.lua:2 in "));
}

}  // namespace
}  // namespace umwelt
