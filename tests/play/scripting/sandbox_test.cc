// A script that goes wrong is stopped and undone, and its Place goes on.
#include "tests/play/scripting/helpers.h"

namespace umwelt {
namespace {

constexpr const char* kCell = R"(
kinds: {pebble: {is: item}}
places: {start: {population: [pebble]}}
)";

// `code` is line 4. Before it the verb makes changes, which must not last if it fails.
std::vector<std::string> Attempting(const std::string& code) {
  return Scripted(kCell, fmt::format(R"(local list, nested = {{ 1, 2, 3 }}, {{ inner = {{}} }}
verb "try" {{ forms = "try", help = "Try it.", run = function(act)
  here:find("pebble"):move(act.actor); here:create("pebble"); act.actor:say("Done")
  {}
end }})",
                                     code));
}

struct Escape {
  const char* name;
  const char* code;
  const char* fault;
};

class Escapes : public testing::TestWithParam<Escape> {};

TEST_P(Escapes, AreStoppedUndoneAndBlamedOnTheirLine) {
  Playground world(Attempting(GetParam().code));
  Guest& ann = world.Join("Ann");
  for (int attempt = 0; attempt < 2; ++attempt) {
    EXPECT_EQ(ann("try"), "Something went wrong with the world's rules.");
    EXPECT_EQ(ann.outcome(), v1::OUTCOME_SCRIPT_FAILED);
    ASSERT_EQ(world.tallies.script_notes.size(), 1);
    EXPECT_EQ(world.tallies.script_notes[0].where.file, "scripts/2.lua");
    EXPECT_THAT(TakeFaults(world)[0], testing::StartsWith(fmt::format("4: {}", GetParam().fault)));
  }
  EXPECT_THAT(world.Contents("start"), testing::ElementsAre("pebble", "Ann"));
  EXPECT_EQ(ann("take pebble"), "You take the pebble.");
}

constexpr const char* kTooLong = "it ran out of instructions";
constexpr const char* kTooBig = "it ran out of memory";
constexpr const char* kFrozen = "this table was made when the files were loaded";

// Those that go through _G would otherwise not get past `check`.
INSTANTIATE_TEST_SUITE_P(
    Sandbox, Escapes,
    testing::Values(
        Escape{"Error", "error('oops')", "oops"},
        Escape{"ErrorOfATable", "error({})", "it raised an error that is not a text"},
        Escape{"Nil", "return act.object.kind", "attempt to index a nil value (field 'object')"},
        Escape{"Loop", "while true do end", kTooLong},
        Escape{"LoopAroundPcall", "while true do pcall(function() while true do end end) end",
               kTooLong},
        Escape{"PcallAroundMemory", "pcall(string.rep, 'x', 2 << 20)", kTooBig},
        Escape{"XpcallHandler", "xpcall(error, function() while true do end end)", kTooLong},
        Escape{"XpcallAroundALoop", "xpcall(function() while true do end end, print)", kTooLong},
        Escape{"PcallAroundHoarding", "pcall(function() local t while true do t = { t } end end)",
               kTooBig},
        Escape{"Appending", "local s = '' while true do s = s .. 'a line of text' end", kTooLong},
        Escape{"Garbage", "local s = ('x'):rep(4000) while true do local _ = s .. s end", kTooLong},
        Escape{"NextOfWhatItAdds", "local t = { 1 } for k in next, t do t[k + 1] = 1 end",
               kTooLong},
        Escape{"PackedPadding", "string.pack('c2000000000', '')", kTooBig},
        Escape{"Seed", "math.randomseed(1)", "math.randomseed is not available"},
        Escape{"RawWrite", "rawset(list, 1, 0)", kFrozen},
        Escape{"Finalizer", "_G.setmetatable({}, { __gc = function() while true do end end })",
               "setmetatable is not available"},
        Escape{"RepeatingNothing", "string.rep('', 1 << 60)", kTooLong},
        Escape{"RepeatingAsAMethod", "local s = (''):rep(1 << 60)", kTooLong},
        Escape{"BacktrackingFind", "string.find(('a'):rep(200), ('a*'):rep(20) .. 'b')", kTooLong},
        Escape{"BacktrackingMatch", "string.match(('a'):rep(40), ('a?'):rep(40) .. ('a'):rep(40))",
               kTooLong},
        Escape{"BacktrackingGmatch", "for _ in (('a'):rep(900)):gmatch('(.-)(.-)(.-)b') do end",
               kTooLong},
        Escape{"BacktrackingGsub", "string.gsub(('('):rep(50000), '%b()', '')", kTooLong},
        Escape{"PlainFind", "string.find(('a'):rep(200000), ('a'):rep(100000) .. 'b', 1, true)",
               kTooLong},
        Escape{"TableMove", "table.move({}, 1, 1 << 60, 2)", kTooLong},
        Escape{"TableInsert",
               "local t = {} for i = 50, 0, -1 do t[1 << i] = 1 end table.insert(t, 1, 0)",
               kTooLong},
        Escape{"TableRemove",
               "local t = {} for i = 50, 0, -1 do t[1 << i] = 1 end table.remove(t, 1)", kTooLong},
        Escape{"TableSort", "local t = {} for i = 50, 0, -1 do t[1 << i] = 1 end table.sort(t)",
               kTooLong},
        Escape{"LongNumeral", "local s = ('1'):rep(400000) for _ = 1, 2000 do _ = s + 1 end",
               kTooLong},
        Escape{"LongComparison", "local s = ('a'):rep(400000) for _ = 1, 2000 do _ = s <= s end",
               kTooLong},
        Escape{"Doubling", "local s = 'x' while true do s = s .. s end", kTooBig},
        Escape{"Hoarding", "local t = {} while true do t = { t } end", kTooBig},
        Escape{"Recursion", "local function f() return 1 + f() end f()", kTooBig},
        Escape{"Changes", "for i = 1, 300 do here.count = i end", "it makes more than 256"},
        Escape{"Properties", "for i = 1, 65 do here['p' .. i] = i end", "it has 64 properties"},
        Escape{"NotANumber", "here.x = 0/0", "x must be a finite number"},
        Escape{"BadText", "here.x = '\\xff'", "x is not UTF-8"},
        Escape{"File", "_G.io.open('notes')", "io is not available"},
        Escape{"Process", "_G.os.exit()", "os is not available"},
        Escape{"Module", "_G.require('socket')", "require is not available"},
        Escape{"Chunk", "_G.load('return 1')", "load is not available"},
        Escape{"Debug", "_G.debug.sethook()", "debug is not available"},
        Escape{"Coroutine", "_G.coroutine.wrap(print)", "coroutine is not available"},
        Escape{"Address", "return ('%-9p'):format({})", "%p is not available"},
        Escape{"NewGlobal", "_G.count = 1", "\"count\" is a global"},
        Escape{"OldGlobal", "_G.print = nil", "\"print\" is a global"},
        Escape{"MisspeltGlobal", "return _G.helth", "\"helth\" is not defined"},
        Escape{"Table", "list[1] = 0", kFrozen},
        Escape{"InnerTable", "nested.inner.x = act.actor", kFrozen},
        Escape{"TableByTheLibrary", "table.insert(list, 4)", kFrozen},
        Escape{"Library", "string.memo = 1", kFrozen},
        Escape{"LateDeclaration", "verb 'late' {}", "this can be declared only while"},
        Escape{"BadResult", "act.actor.x = print", "x cannot hold a function"}),
    [](const auto& info) { return info.param.name; });

std::string Evaluate(const std::string& code) {
  Playground world(Attempting(code));
  const std::string read = world.Join("Ann")("try");
  EXPECT_THAT(TakeFaults(world), testing::IsEmpty()) << code;
  return read.substr(read.rfind('\n') + 1);
}

TEST(Sandbox, GoesThroughTablesInOrderOfKey) {
  EXPECT_EQ(Evaluate("local s = '' for k in pairs { z = 1, a = 1, [10] = 1, m = 1, [2] = 1 } do "
                     "s = s .. k .. ',' end return s .. next { q = 1, b = 1 }"),
            "2,10,a,m,z,b");
}

TEST(Sandbox, GoesThroughTablesAndFunctionsAsKeysInTheOrderThatTheyWereMade) {
  EXPECT_EQ(Evaluate("local t, s = { [nested] = 'b', [list] = 'a', z = '<' }, '' "
                     "for i = 1, 9 do t[i % 2 == 0 and {} or function() return i end] = i end "
                     "for _, v in pairs(t) do s = s .. v end "
                     "for _, v in next, t do s = s .. v end return s"),
            "<ab123456789<ab123456789");
}

TEST(Sandbox, LeavesFrozenTablesReadable) {
  EXPECT_EQ(Evaluate("local s = #list .. table.concat(list) for k, v in pairs(list) do s = s .. v "
                     "end for _, v in ipairs(list) do s = s .. v end return s .. next(nested)"),
            "3123123123inner");
}

TEST(Sandbox, SortsStablyAndSurvivesNonsense) {
  EXPECT_EQ(Evaluate("local t = { 31, 12, 33, 14, 25, 16, 37 } "
                     "table.sort(t, function(a, b) return a // 10 < b // 10 end) "
                     "table.sort({ 1, 2, 3, 4, 5 }, function() return true end) "
                     "return table.concat(t, ' ')"),
            "12 14 16 25 31 33 37");
}

TEST(Sandbox, ChargesForALongStringThatTheFilesMade) {
  Playground world(Scripted(kCell, R"(local long = ("a"):rep(400000)
verb "try" { forms = "try", help = "Try it.", run = function()
  for _ = 1, 2000 do _ = long <= long end
end })"));
  world.Join("Ann")("try");
  EXPECT_THAT(TakeFaults(world), testing::ElementsAre(fmt::format("3: {}", kTooLong)));
}

TEST(Sandbox, TellsNoAddress) {
  EXPECT_EQ(Evaluate("return ('%s %s %s '):format({}, print, here) .. tostring(list)"),
            "table function this place table");
}

TEST(Sandbox, MatchesOrdinaryPatterns) {
  EXPECT_EQ(Evaluate("local long = ('word '):rep(800) local n = 0 "
                     "for _ in long:gmatch('%S+') do n = n + 1 end "
                     "return n .. long:match('^(.-)%s') .. ('a(b)c'):match('%b()') .. "
                     "('x = 12'):gsub('(%w+) = ([%d.]+)$', '%2%1') .. ('abab'):match('(ab)%1') .. "
                     "('the cat'):find('%f[%a]c') .. tostring(pcall(string.find, 'a', '[a'))"),
            "800word(b)12xab5false");
}

TEST(Sandbox, PcallCatchesAnErrorButNoRefusal) {
  EXPECT_EQ(Evaluate("return select(2, pcall(error, 'caught'))"), "caught");
  EXPECT_EQ(Evaluate("pcall(refuse, 'No.') return 'Yes.'"), "No.");
}

TEST(Sandbox, GivesEachCallItsWholeBudget) {
  Playground world(
      Attempting("for i = 1, 200000 do end local s = ('x'):rep(400000) refuse('No.')"));
  Guest& ann = world.Join("Ann");
  for (int call = 0; call < 20; ++call) EXPECT_EQ(ann("try"), "No.");
}

TEST(Sandbox, PrintsWithItsLine) {
  Playground world(Attempting("print('at', here.key, 1)"));
  world.Join("Ann")("try");
  ASSERT_EQ(world.tallies.script_notes.size(), 1);
  EXPECT_EQ(world.tallies.script_notes[0].text, "at start 1");
  EXPECT_EQ(world.tallies.script_notes[0].where.line, 4);
}

}  // namespace
}  // namespace umwelt
