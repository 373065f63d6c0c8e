// What loading reports of a kept function's use of outer variables.
#include <string>

#include <fmt/format.h>
#include <gtest/gtest.h>

#include "actors/rules/scripting/scripts.h"

namespace umwelt::scripting {
namespace {

// Each fault as "line:variable ".
std::string FaultsIn(const std::string& source) {
  v1::World content;
  v1::Script& script = *content.add_scripts();
  script.set_path("scripts/test.lua");
  script.set_source(source);
  const Scripts scripts(content);
  std::string faults;
  for (const ScriptNote& note : scripts.notes())
    faults +=
        fmt::format("{}:{} ", note.where.line, note.text.substr(1, note.text.find('"', 1) - 1));
  return faults;
}

// `body` is that of a kept function, which also assigns to `mark`. So a function that the parser
// failed to match would not pass for a sound one.
std::string FaultsInBody(const std::string& body) {
  const std::string faults =
      FaultsIn("local n, mark function f(p, ...) mark = 1 " + body + "\nend");
  return faults.starts_with("1:mark ") ? faults.substr(7) : "unmatched: " + faults;
}

TEST(OuterVariables, AreFoundInEveryKindOfAssignmentAndRead) {
  EXPECT_EQ(FaultsInBody("p.x, n, p[a], g = b"), "1:n 1:a 1:g 1:b ");
  EXPECT_EQ(FaultsInBody("function n() end function g() end function p.x.y:z() return self end"),
            "1:n 1:g ");
  EXPECT_EQ(FaultsInBody("return { x = a, [b] = c; d, n == e, }"), "1:a 1:b 1:c 1:d 1:e ");
  EXPECT_EQ(FaultsInBody("p:m 'x' { a } [[y]] (b).z = -#c .. 1e-5 // .5 ~ 0x.8p+1 (d)()"),
            "1:a 1:b 1:c 1:d ");
  EXPECT_EQ(FaultsInBody(R"(_ENV["g"] = _ENV['print'] p = _ENV['h'], _ENV[p])"), "1:g 1:h ");
  EXPECT_EQ(FaultsInBody("_ENV.g = _ENV.print _ENV = nil"), "1:g 1:_ENV ");
  EXPECT_EQ(FaultsInBody("goto a ::a:: ::b:: while c do break end return;"), "1:c ");
}

TEST(OuterVariables, AreShadowedJustWhereLuaSays) {
  EXPECT_EQ(FaultsInBody("local a = a a = 1"), "1:a ");
  EXPECT_EQ(FaultsInBody("local function a() a = 1 end local b = function() return b end"), "1:b ");
  EXPECT_EQ(FaultsInBody("for n, a in a do n = a end\nn = 1"), "1:a 2:n ");
  EXPECT_EQ(FaultsInBody("repeat local a until a\nreturn a"), "2:a ");
  EXPECT_EQ(FaultsInBody("if p then local n n = 1 elseif p then\nn = 2 local a else return a end"),
            "2:n 2:a ");
  EXPECT_EQ(FaultsInBody("local a <const>, b <close> = 1 return a < b, ..."), "");
  EXPECT_EQ(FaultsInBody("local _ENV = {} a = b"), "");
}

TEST(OuterVariables, AreNotFoundInCommentsOrStringsWhoseLinesCount) {
  EXPECT_EQ(FaultsInBody("-- n = 1\n--[==[ ]] n = 1\n]==] p = 'n = \\' \\\n' .. [[\nn = 1]] n = 1"),
            "5:n ");
  EXPECT_EQ(FaultsInBody("--[= n = 1\r\n\n\r\rn = \"--\" n = 1 --"), "4:n 4:n ");
  EXPECT_EQ(FaultsIn("function f() g = 1 end --[="), "1:g ");
}

TEST(OuterVariables, AreBlamedOnlyOnTheKeptFunctionOfThoseOnALine) {
  EXPECT_EQ(FaultsIn("local n, m local function set() n = 1 end function get() return m end"), "");
  EXPECT_EQ(FaultsIn("local n local function set(x) n = x end function get() return n end"), "");
  EXPECT_EQ(FaultsIn("local k <const>, n = 1 local c <const> = 2 f = function\n() n = k + c end"),
            "2:n ");
}

TEST(OuterVariables, AreReportedOnceForEachOfManyFunctionsOnALine) {
  std::string source = "T = {";
  std::string faults;
  for (int i = 0; i < 100; ++i) {
    source += "function() g = 1 end, ";
    faults += "1:g ";
  }
  EXPECT_EQ(FaultsIn(source + "}"), faults);
}

}  // namespace
}  // namespace umwelt::scripting
