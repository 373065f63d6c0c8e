// Positions and ground, in a Place's scripts and in a brain's.
#include <chrono>
#include <string>
#include <utility>
#include <vector>

#include "tests/play/minds/helpers.h"
#include "tests/play/scripting/helpers.h"

namespace umwelt {
namespace {

using std::chrono::seconds;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;

// Players begin at -3, 0. At x = 0 there are, from the north: floor, wall, glass, thicket, water.
// `try` runs `code`, and `ask` returns `query`.
std::vector<std::string> Court(const std::string& code, const std::string& query = "",
                               const std::string& think = "") {
  return {"format: 1\nname: Test\nplayable: [{kind: human, start: start, at: [-3, 0]}]", R"(
kinds:
  pebble: {is: item, mass: 1 g}
  cart: {mass: 1 kg}
  owl: {is: creature, brain: {left: [watch]}}
places:
  start:
    ground:
      legend: {"o": glass, "%": thicket, "~": water}
      rows: [".........", "....#....", "....o....", "....%....", "....~...."]
    population:
      - {kind: pebble, at: [-2, 0]}
      - {kind: cart, at: [4, 2]}
      - {kind: owl, at: [-4, 2], facing: south})",
          fmt::format(R"(--
    local function at(p) return p and string.format("%g,%g", p.x, p.y) end
    local function list(...)
      local all = table.pack(...)
      for i = 1, all.n do all[i] = tostring(all[i]) end
      return table.concat(all, " ")
    end
    local function kinds(all)
      for i, each in ipairs(all) do all[i] = each.kind end
      return table.concat(all, ",")
    end
    verb "try" {{ forms = {{ "try", "try <position>" }}, help = "Try.", run = function(act)
      local me, pebble = act.actor, here:find("pebble") {} end }}
    verb "query" {{ forms = "query", help = "Ask.", run = function(act)
      local me, pebble = act.actor, here:find("pebble") return list({}) end }}
    loop "watch" {{ think = function(mind) {} end }})",
                      code, query, think)};
}

std::string AnswerInCourt(const std::string& code) {
  Playground world(Court(code));
  const std::string read = world.Join("Ann")("try");
  const std::vector<std::string> faults = TakeFaults(world);
  return faults.empty() ? read.substr(read.rfind('\n') + 1) : faults.front();
}

std::vector<std::string> TakePrints(Playground& world) {
  std::vector<std::string> prints;
  for (const ScriptNote& note : std::exchange(world.tallies.script_notes, {}))
    prints.push_back(note.text);
  return prints;
}

constexpr const char* kChangeAll = R"(
  me.position, me.facing, me.speed, pebble.position = {3, 1}, -90, 4, {cell = {4, 1}}
  here:set_terrain({0, 0}, "floor") here:create("pebble", {x = 2, y = 1}))";
constexpr const char* kTellAll = R"(at(me.position), me.facing == 270, me.speed,
  at(pebble.position), here:terrain_at({0, 0}), kinds(here:near({3, 1}, 1)))";

TEST(ScriptedSpace, ChangesAreReadBackAtOnceAndSurviveACrash) {
  const std::string changed = "3,1 true 4.0 0,1 floor human,pebble";
  Playground world(Court(fmt::format("{} return list({})", kChangeAll, kTellAll), kTellAll));
  EXPECT_THAT(world.Join("Ann")("try"), HasSubstr(changed));
  world.Crash();
  EXPECT_EQ(world.Join("Ann")("query"), changed);
  EXPECT_THAT(world.AuditProblems(), testing::IsEmpty());
}

TEST(ScriptedSpace, ACallThatIsRefusedOrFailsLeavesNoTrace) {
  for (const char* ending : {"refuse('No.')", "error('no')", "me.position = {0, 1}"}) {
    Playground world(Court(fmt::format("{} {}", kChangeAll, ending),
                           std::string(kTellAll) + ", here:is_walkable({0, 0})"));
    Guest& ann = world.Join("Ann");
    Guest& bob = world.Join("Bob");
    const std::string before = ann("query");
    bob.bytes.clear();
    ann("try");
    EXPECT_NE(ann.outcome(), v1::OUTCOME_OK) << ending;
    EXPECT_EQ(ann("query"), before);
    EXPECT_THAT(before, HasSubstr("1.4 -2,0 glass false"));
    EXPECT_EQ(bob.bytes, "");
  }
}

TEST(ScriptedSpace, NearIsNearestFirstAndSeesTheCallsOwnChanges) {
  EXPECT_EQ(AnswerInCourt("return kinds(here:near({-2, 0}, 3))"), "pebble,human,owl");
  EXPECT_EQ(AnswerInCourt("return kinds(here:near(me, 99, 'creature'))"), "human,owl");
  EXPECT_EQ(AnswerInCourt("pebble:move(me) return kinds(here:near({-2, 0}, 2))"), "human");
  EXPECT_EQ(AnswerInCourt("pebble:destroy() return kinds(here:near({-2, 0}, 2))"), "human");
  EXPECT_EQ(AnswerInCourt("here:find('cart').position = me return kinds(here:near(me, 0.5))"),
            "cart,human");
  EXPECT_EQ(AnswerInCourt("for i = 1, 20000 do here:contains(me, 99) end"), "");
  EXPECT_THAT(AnswerInCourt("for i = 1, 20000 do here:near(me, 99) end"),
              HasSubstr("instructions"));
}

TEST(ScriptedSpace, ALineIsClearForSomeMediaAndNotForOthers) {
  const auto across = [](int y) {
    return AnswerInCourt(fmt::format(R"(local a, b = {{-1, {0}}}, {{1, {0}}}
      return list(select(2, here:is_clear(a, b, "light")), (here:is_clear(a, b, "touch")),
                  here:is_walkable(a, b)))",
                                     y));
  };
  EXPECT_EQ(across(2), "1.0 true true");
  EXPECT_EQ(across(1), "0.0 false false");
  EXPECT_EQ(across(0), "1.0 false false");
  EXPECT_EQ(across(-1), "0.2 true true");
  EXPECT_EQ(across(-2), "1.0 true false");
  EXPECT_EQ(AnswerInCourt(R"(pebble.position = {0, 1} local from = {-1, 1}
    return list((here:is_clear(from, pebble, "light")), (here:is_clear(from, {0, 1}, "light")),
                (here:is_clear(from, {-99, 1}, "light")), here:contains({-99, 1})))"),
            "true false false false");
  EXPECT_EQ(AnswerInCourt(R"(here:set_terrain({0, 2}, "wall")
    return list(here:is_walkable({-1, 2}, {1, 2}), at(here:walkable_near({0.2, 1}, me))))"),
            "false 1,1");
}

TEST(ScriptedSpace, BadArgumentsAreNamed) {
  for (const auto& [code, error] : std::vector<std::pair<std::string, std::string>>{
           {"me.position = {0 / 0, 1}", "the x of the position must be a finite number"},
           {"me.position = {1, '2'}", "the y of the position must be a number, not string"},
           {"here:create('pebble', 'north')",
            "must be a point, such as {x = 1, y = 2}, not string"},
           {"me.position = {40, 0}", "40, 0, 0 is outside this Place, which is 9 by 5 m"},
           {"me.position = {cell = {9, 0}}", "a cell's column must be from 0 to 8, not 9"},
           {"me.position = {0, 1}", "There is no room to stand there."},
           {"here:create('owl', {0, -2})", "There is no room to stand there."},
           {"me:create('pebble', {1, 1})", "only `here` can create at a position"},
           {"me.facing = math.huge", "facing must be a finite number"},
           {"me.speed = -1", "speed must be from 0 to 1000, not -1"},
           {"here:near(me, -1)", "metres must be from 0"},
           {"here:is_clear(me, pebble, 'lihgt')", R"(the world has no medium "lihgt")"},
           {"here:set_terrain({0, 0}, 'lava')", R"(the world has no terrain "lava")"}}) {
    EXPECT_THAT(AnswerInCourt(code), HasSubstr(error));
  }
}

TEST(ScriptedSpace, APlaceWithoutGroundHasPositionsButNoCells) {
  Playground world(Scripted("places: {start: }", R"(verb "try" { forms = "try", help = "Try.",
    run = function(act)
      act.actor.position = {1, 2}
      print(act.actor:distance({1, -1}), here:terrain_at({0, 0}), here:is_walkable({0, 0}))
      here:set_terrain({0, 0}, "wall")
    end })"));
  world.Join("Ann")("try");
  EXPECT_THAT(TakePrints(world), ElementsAre(testing::ContainsRegex("3.0.nil.true"),
                                             HasSubstr("this Place has no ground")));
}

TEST(ScriptedSpace, AVerbGetsItsPositionInMetres) {
  Playground world(Court("return list(at(act.position))"));
  Guest& ann = world.Join("Ann");
  EXPECT_EQ(ann("try 2 -1"), "2,-1");
  EXPECT_EQ(ann("try"), "nil");
  ann("units imperial");
  EXPECT_EQ(ann("try 10 0"), "3.048,0");
  v1::Order order;
  order.set_verb("try");
  order.mutable_position()->set_x(10);
  EXPECT_EQ(ann(order), "10,0");
}

TEST(ScriptedSpace, SpeedChangesAWalk) {
  Playground world(Court("me.speed = 0.5"));
  Guest& ann = world.Join("Ann");
  ann("try");
  ann("walk to -3 -2");
  world.Wait(Millis(1800));
  EXPECT_NEAR(SpotIn(ReportOn(world, "Ann")).y, -1, 0.1);
}

TEST(ScriptedSpace, AnEventIsPlacedAsItWasPerceived) {
  std::vector<std::string> files =
      Court("pebble.position = {4.25, 1} pebble:emit { medium = 'sound', what = 'a click' }", "",
            "for _, event in ipairs(mind.events) do "
            "if event.medium == 'sound' then print('owl ' .. at(event.position)) end end");
  files.back() += R"(
    local function report(who) return { on = { occur = function(self, event)
      print(who .. at(event.position)) end } } end
    place "start" (report("place ")) kind "cart" (report("cart ")))";
  Playground world(files);
  world.Join("Ann")("try");
  world.Wait(seconds(2));
  EXPECT_THAT(TakePrints(world),
              testing::UnorderedElementsAre("place 4.25,1", "cart 4,0", "owl 4,0"));
}

TEST(ScriptedSpace, AMindKnowsHowASeenThingMoves) {
  Playground world(Court("", "", R"(local it = mind:find("human")
    if it then print(list(at(mind.self.position), it.position.x, it.facing, it.heading, it.speed)) end)"));
  Guest& ann = world.Join("Ann");
  ann("sneak to -3 -2");
  world.Wait(seconds(5));
  const std::vector<std::string> prints = TakePrints(world);
  EXPECT_THAT(prints, Contains("-4,2 -3.0 180.0 180.0 0.7"));
  EXPECT_EQ(prints.back(), "-4,2 -3.0 180.0 nil 0.0");
}

TEST(ScriptedSpace, AMindOrdersItsOwnMovement) {
  Playground world(Court("", "", R"(
    if mind.self.position.x < 2.9 then mind:propose { verb = "run", position = {3, -2} }
    else mind:propose { verb = "face", position = {x = -3, y = -2} } end)"));
  world.Wait(seconds(9));
  const v1::InspectResponse owl = Watch(world, "owl");
  EXPECT_LT(Distance(SpotIn(owl), {3, -2}), 0.5);
  EXPECT_NEAR(owl.entities(0).facing(), 270, 5);
  EXPECT_THAT(TakeFaults(world), testing::IsEmpty());
}

}  // namespace
}  // namespace umwelt
