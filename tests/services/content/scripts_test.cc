// What `check` says of scripts.
#include "tests/services/content/worlds.h"

namespace umwelt {
namespace {

using testing::ElementsAre;

LoadedWorld LoadScripted(std::string_view lua, std::string_view yaml = "") {
  const TempDir folder;
  folder.Put("world.yaml", kSmallestWorld);
  folder.Put("a.yaml", yaml);
  folder.Put("scripts/a.lua", lua);
  return LoadWorld(folder.path());
}

TEST(Scripts, AreCarriedInTheWorldInOrderOfPath) {
  const TempDir folder;
  folder.Put("world.yaml", kSmallestWorld);
  folder.Put("scripts/b/wave.lua", "verb 'wave' { forms = 'wave', help = HELP, run = print }");
  folder.Put("scripts/a.lua", "HELP = 'Wave.'");
  for (const char* skipped : {".notes.lua", "scripts/.old.lua"}) folder.Put(skipped, "not Lua");
  folder.Put("scripts/editor.lua", "---@meta\nerror()");
  const v1::World world = ValidWorld(LoadWorld(folder.path()));
  ASSERT_EQ(world.scripts_size(), 2);
  EXPECT_EQ(world.scripts(1).path(), "scripts/b/wave.lua");
  EXPECT_EQ(world.verbs(0).ShortDebugString(), R"(name: "wave" forms: "wave" help: "Wave.")");
}

TEST(Scripts, EachFaultHasItsLineAndItsCause) {
  const std::string long_function = "local n\nfunction f()" + std::string(300, '\n') + "n = 1 end";
  for (const auto& [lua, line, cause] : std::vector<std::tuple<std::string, int, std::string>>{
           {"\n\nif x then", 3, "'end' expected"},
           {"\nlocal x = nil + 1", 2, "attempt to perform arithmetic"},
           {"\nwhile true do end", 2, "it ran out of instructions"},
           {"\nlocal s = 'x' while true do s = s .. s end", 2, "it ran out of memory"},
           {"\nos.exit()", 2, "os is not available"},
           {"\nlocal r = math.random()", 2, "math.random cannot be used while"},
           {"\nhere.x = 1", 2, "only for verbs and reactions"},
           {"local n = 0\nloop 'a' { think = function()\nn = n + 1 end }", 3, R"("n" outlives)"},
           {"local function make() local n\nreturn function() return function()\nn = 1 end end "
            "end\n"
            "count = make()",
            3, R"("n" outlives)"},
           {long_function, 302, R"("n" outlives)"},
           {"function f()\nreturn function() return helth end end", 2, R"("helth" is not defined)"},
           {"function f()\nio.open('notes') end", 2, "io is not available"},
           {"function f()\ncount = 1 end", 2, R"("count" is a global)"},
           {"function f() return g() end\nerror('stop')\nfunction g() end", 2, "stop"},
           {"\nverb 'a'", 2, R"("a" needs a table after it)"},
           {"\nverb 'a' { forms = 'a|get <thing>', help = 'A.', run = print }", 2,
            R"("get <thing>" is already a way to type "take")"},
           {"\nverb 'take' {}", 2, R"("take" is built in)"},
           {"\nverb 'a' { froms = 'a' }", 2, R"(a verb takes no "froms", only forms)"},
           {"\nverb 'a' { forms = 'a <thnig>' }", 2, "a form cannot have <thnig>"},
           {"\nverb 'a' { forms = '<thing>' }", 2, "must begin with a word"},
           {"\nverb 'a' { forms = 'a', help = 'A.' }", 2, "needs a function called run"},
           {"\nverb 'a' { narration = '{subjcet}' }", 2, "a narration cannot have {subjcet}"},
           {"\nverb 'a' { narration = '{subject' }", 2, "has a { with no }"},
           {"verb 'a' { narration = 'A' }\nverb 'a' { narration = 'A' }", 2, "at scripts/a.lua:1"},
           {"\nkind 'humna' { start = print }", 2, R"(Did you mean "human"?)"},
           {"\nplace 'hmoe' { start = print }", 2, R"(Did you mean "home"?)"},
           {"kind 'item' { before = {\ntkae = function() end } }", 2, R"(Did you mean "take"?)"},
           {"kind 'item' { after = {\ngo = function() end } }", 2, "on.leave"},
           {"kind 'item' { instead = {\nlook = function() end } }", 2, "no command that changes"},
           {"\nkind 'item' { on = { say = 1 } }", 2, "on.say must be a function"},
           {"\nloop 'wander' { think = print }", 2, "is built in"},
           {"\ncondition 'hungry' { holds = print }", 2, "is already defined"}}) {
    EXPECT_THAT(Described(LoadScripted(lua).problems),
                ElementsAre(ProblemAt("a.lua:" + std::to_string(line), cause)))
        << lua;
  }
}

TEST(Scripts, MayAssignToLocalsThatEndWithTheCall) {
  ValidWorld(LoadScripted(R"(
    local total = 0
    local function add(n) total = total + n end
    add(2)
    function sum(list)
      local so_far = total + 0.5
      local function visit(n) so_far = so_far + n end
      for _, n in ipairs(list) do visit(n) end
      return so_far, "a text that is longer than forty bytes, and so is kept in another way"
    end)"));
}

TEST(Scripts, MayKeepNoIterator) {
  EXPECT_THAT(Described(LoadScripted("word = ('a b'):gmatch('%a')").problems),
              ElementsAre(testing::HasSubstr("an iterator")));
}

constexpr std::string_view kUsesScripts = R"(kinds:
  monk:
    is: human
    offers: {honour: {do: bow, when: devout}}
    brain: {left: [pray: {for: 2 min}]}
interactions: {bow: {attitude: 0.1}})";

TEST(Scripts, GiveWorldFilesTheirNames) {
  const std::string lua = R"(
    verb "bow" { forms = "bow <target>", help = "Bow.", target = "creature", run = print }
    condition "devout" { holds = print }
    loop "pray" { think = print, settings = { [NAME] = 1 } })";
  const v1::World world = ValidWorld(LoadScripted("NAME = 'for'" + lua, kUsesScripts));
  EXPECT_EQ(ByKey(world.kinds(), "monk").brain().left(0).settings(0).number(), 120);
  EXPECT_THAT(Described(LoadScripted("NAME = 'four'" + lua, kUsesScripts).problems),
              ElementsAre(ProblemAt("a.yaml:5", R"("for")")));
}

TEST(Scripts, HaveTheirNamesSuggestedForATypo) {
  EXPECT_THAT(
      Described(LoadScripted("condition 'devout' { holds = print }", "conditions: {good: devuot}")
                    .problems),
      ElementsAre(ProblemAt("a.yaml:1", R"(Did you mean "devout"?)")));
}

TEST(Scripts, OneFaultIsNotReportedAsMany) {
  EXPECT_THAT(Described(LoadScripted("verb 'bow' {", kUsesScripts).problems),
              ElementsAre(ProblemAt("a.lua:1", "unexpected symbol")));
}

}  // namespace
}  // namespace umwelt
