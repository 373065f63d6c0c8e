// Ordinary Lua does in the sandbox what it does in Lua itself.
#include <lua.hpp>
#include <memory>
#include <string>

#include <fmt/format.h>
#include <gtest/gtest.h>

#include "actors/rules/scripting/scripts.h"

namespace umwelt::scripting {
namespace {

// For results that do not depend on the order of a table.
constexpr const char* kLuaHelpers = R"(
local function range(n, f) local t = {} for i = 1, n do t[f and f(i) or i] = i end return t end
local function named(i) return "k" .. i end
local function sum(t) local n = 0 for _, v in pairs(t) do n = n + v end return n end
local function join(...)
  local t = table.pack(...)
  for i = 1, t.n do t[i] = tostring(t[i]) end
  return table.concat(t, " ")
end
local loaded = { 10, 20, x = 30 }
)";

std::string RunInLua(const std::string& code) {
  const std::unique_ptr<lua_State, decltype(&lua_close)> lua(luaL_newstate(), lua_close);
  luaL_openlibs(lua.get());
  const std::string source =
      fmt::format("{} return join((function() {} end)())", kLuaHelpers, code);
  EXPECT_FALSE(luaL_dostring(lua.get(), source.c_str())) << lua_tostring(lua.get(), -1);
  return lua_tostring(lua.get(), -1);
}

v1::World WorldOfScript(const std::string& source) {
  v1::World content;
  v1::Script& script = *content.add_scripts();
  script.set_path("scripts/test.lua");
  script.set_source(source);
  return content;
}

// Gives the fault, if there is one.
std::string RunInSandbox(const Scripts& scripts) {
  if (!scripts.notes().empty()) return scripts.notes().front().text;
  ScriptNotes notes;
  Random random(1);
  std::string result;
  scripts.Run(scripts.FindCondition("test")->holds, {.notes = notes, .random = &random},
              [&](lua_State* lua) {
                lua_call(lua, 0, 1);
                result = lua_tostring(lua, -1);
              });
  return notes.empty() ? result : notes.front().text;
}

struct LuaProgram {
  const char* name;
  const char* code;
};

class OrdinaryLua : public testing::TestWithParam<LuaProgram> {};

TEST_P(OrdinaryLua, GivesWhatLuaGives) {
  const v1::World content = WorldOfScript(
      fmt::format("{} condition 'test' {{ holds = function() return join((function() {} end)()) "
                  "end }}",
                  kLuaHelpers, GetParam().code));
  const Scripts scripts(content);
  const std::string expected = RunInLua(GetParam().code);
  for (int call = 0; call < 3; ++call) EXPECT_EQ(RunInSandbox(scripts), expected);
}

const LuaProgram kLuaPrograms[] = {
    {"ClearingWithNext",
     "local t = range(500, named) for k in next, t do t[k] = nil end return next(t)"},
    {"ClearingWithPairs",
     "local t = range(500, named) for k in pairs(t) do t[k] = nil end return next(t)"},
    {"ClearingOthers",
     "local t, n = range(9), 0 for k in next, t do t[k + 1] = nil n = n + k end return n"},
    {"NextOverMany", "local n = 0 for _, v in next, range(3000, named) do n = n + v end return n"},
    {"NextWithinNext",
     "local t, n = range(60, named), 0 "
     "for _, a in next, t do for _, b in next, t do n = n + a * b end end return n"},
    {"NextOfAFrozenTable", "local n = 0 for _, v in next, loaded do n = n + v end return n"},
    {"Worklist",
     "local work, n = { [1] = true }, 0 while next(work) do local k = next(work) work[k] = nil "
     "n = n + k if k < 1000 then work[2 * k], work[2 * k + 1] = true, true end end return n"},
    {"NextAfterGrowth",
     "local t = {} local before = next(t) table.insert(t, 'a') t.x = 1 t.x = nil t[2.0] = 'b' "
     "rawset(t, 3, 'c') local s = '' for k, v in next, t do s = s .. k .. v end "
     "return before, s, #t, (pcall(function() t[nil] = 1 end))"},
    {"TablesAsKeys", "return sum(range(1000, function() return {} end))"},
    {"KeysOfEveryType",
     "local t, n = { 1, [2.5] = 2, [true] = 4, [false] = 8, [print] = 16, [string.rep] = 32, "
     "[sum] = 64, [loaded] = 128, [math.maxinteger] = 256, [2^63] = 512, [math.abs] = 1024 }, 0 "
     "for _, v in next, t do n = n + v end return sum(t), n"},
    {"DeepCopyOfACycle",
     "local function copy(t, seen) if type(t) ~= 'table' then return t end "
     "if seen[t] then return seen[t] end local c = {} seen[t] = c "
     "for k, v in pairs(t) do c[copy(k, seen)] = copy(v, seen) end return c end "
     "local t = { n = 1 } t[t] = t local c = copy(t, {}) return c[c] == c, c ~= t, c.n"},
    {"Random",
     "return math.type(math.random(0)), math.random(0) ~= math.random(0), math.random(3, 3), "
     "math.random(1), math.random() < 1, math.type(math.random(math.mininteger, math.maxinteger)), "
     "pcall(math.random, -1), pcall(math.random, 1.5), (pcall(math.random, 1, 2, 3))"},
    {"Appending",
     "local s = '' for i = 1, 1000 do s = s .. ('x'):rep(70) .. i .. '\\n' end return #s"},
    {"WorkAfterAppending",
     "local s, n = '', 0 for i = 1, 300 do s = s .. ('word '):rep(15) .. i .. '\\n' end "
     "for line in s:gmatch('[^\\n]+') do n = n + #line:upper() end return n"},
    {"SplittingWithFind",
     "local s, at, n = ('a line of text\\n'):rep(900), 1, 0 while true do "
     "local stop = s:find('\\n', at, true) if not stop then return n end "
     "n, at = n + #s:sub(at, stop), stop + 1 end"},
    {"Finding",
     "return ('abc'):find('', 10), ('abc'):find('c', -1), ('a.b'):find('.', 1, true), "
     "('abc'):find('cd'), ('abc'):find('')"},
    {"ShortLivedTables",
     "local n = 0 for i = 1, 15000 do local p = { x = i, y = i, z = i } n = n + p.z end return n"},
    {"Queue",
     "local q, n = range(1000), 0 while #q > 0 do n = n + table.remove(q, 1) end return n"},
    {"Prepending", "local t = {} for i = 1, 1000 do table.insert(t, 1, i) end return t[1], #t"},
    {"Sorting",
     "local t = {} for i = 1, 2000 do t[i] = i * 7919 % 2003 end "
     "table.sort(t, function(a, b) return a > b end) return t[1], t[1000], t[2000]"},
    {"Sieve",
     "local no, n = {}, 0 for i = 2, 10000 do if not no[i] then n = n + 1 "
     "for j = i * i, 10000, i do no[j] = true end end end return n"},
    {"Characters",
     "local s, n = ('añ€'):rep(600), 0 local at = 1 while at <= #s do "
     "n, at = n + utf8.codepoint(s, at), utf8.offset(s, 2, at) end "
     "for _, c in utf8.codes(s) do n = n + c end return n, utf8.len(s), utf8.char(72, 8364)"},
    {"Patterns",
     "return ('  hi  '):match('^%s*(.-)%s*$'), ('a=1, b=2'):gsub('(%w)=(%w)', '%2=%1'), "
     "('$x $y'):gsub('%$(%w)', { x = 1 }), ('abc'):gsub('.', string.upper, 2), "
     "('abc'):gsub('', '-')"},
    {"Formats", "return ('%5.2f|%-4d|%x|%q|%s|%g|%%p'):format(math.pi, 7, 255, 'a\\n', nil, 1e20)"},
    {"Packing",
     "return string.packsize('i4d'), string.unpack('>I2z', string.pack('>I2z', 7, 'a'))"},
    {"Numbers",
     "return 7 // 2, 7 / 2, 6 / 2, -7 % 3, 2^53 | 0, math.maxinteger + 1, 1 << 63, '10' + 5, "
     "tonumber('z', 36), tonumber('0x1p4'), math.tointeger(3.0), math.fmod(-7, 3), 1 / 0"},
    {"Varargs",
     "return select('#', nil, nil), select(-1, 1, 2), #{ table.unpack(range(200)) }, "
     "table.unpack(loaded)"},
    {"Closures",
     "local function counter() local n = 0 return function() n = n + 1 return n end end "
     "local a, b = counter(), counter() a() return a(), b()"},
    {"Recursion",
     "local function depth(n) return n == 0 and 0 or 1 + depth(n - 1) end "
     "local function tail(n) if n == 0 then return 'end' end return tail(n - 1) end "
     "return depth(3000), tail(10000)"},
    {"Goto",
     "local n <const>, s = 5, 0 for i = 1, n do if i % 2 == 0 then goto continue end s = s + i "
     "::continue:: end repeat local done = true until done return s"},
    {"Errors",
     "return select(2, pcall(error, { code = 7 })).code, select(2, pcall(assert, nil, 'why')), "
     "pcall(error)"},
    {"Xpcall", "return xpcall(error, function(e) return e .. '!', 2 end, 'oops')"},
    {"XpcallThatSucceeds", "return xpcall(math.max, print, 1, 2)"},
    {"RawAccess",
     "return rawget(loaded, 'x'), rawget(_G, 'absent'), rawlen(loaded), rawlen('abc'), "
     "rawequal(loaded, loaded), rawset({}, 1, 5)[1]"},
};

INSTANTIATE_TEST_SUITE_P(Sandbox, OrdinaryLua, testing::ValuesIn(kLuaPrograms),
                         [](const auto& info) { return info.param.name; });

TEST(Declarations, OfTenThousandVerbsLoadAndStillClash) {
  const v1::World content = WorldOfScript(R"(local function run() end
    for i = 1, 10000 do verb("v" .. i) { forms = "v" .. i .. " <thing>", help = "H.", run = run } end
    verb "late" { forms = "late|v5000 <things>", help = "H.", run = run })");
  const Scripts scripts(content);
  EXPECT_EQ(scripts.manifest().verbs.size(), 10'000);
  ASSERT_EQ(scripts.notes().size(), 1);
  EXPECT_EQ(scripts.notes()[0].text, R"("v5000 <thing>" is already a way to type "v5000")");
}

}  // namespace
}  // namespace umwelt::scripting
