// Worlds that used a name before it was built in.
#include <chrono>
#include <string>
#include <vector>

#include "actors/rules/verbs/verb_table.h"
#include "tests/play/minds/helpers.h"
#include "tests/play/scripting/helpers.h"

namespace umwelt {
namespace {

using std::chrono::seconds;
using testing::Contains;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

constexpr const char* kOldMill = R"(
kinds:
  mill: {mass: 90 kg}
places:
  start: {population: [{kind: mill, at: [1, 0]}]})";

constexpr const char* kOldVerbs = R"(
  verb "run" { forms = { "run <thing>" }, help = "Work a machine.", range = "any",
    narration = "{subject} set{s} {object} going.", run = function() return "It hums." end }
  verb "face" { forms = { "face <words>" }, help = "Pull a face.",
    run = function(act) return "You look " .. act.words end }
  verb "chart" { forms = { "chart|map" }, help = "Read your chart.",
    run = function() return "Here be dragons." end })";

TEST(Precedence, PlayersGetAScriptsVerb) {
  Playground world(Scripted(kOldMill, kOldVerbs));
  Guest& ann = world.Join("Ann");
  Guest& bob = world.Join("Bob");
  EXPECT_THAT(ann("run mill"), HasSubstr("It hums."));
  EXPECT_THAT(bob.Read(), HasSubstr("sets a mill going."));
  EXPECT_EQ(ann("face cross!"), "You look cross!");
  EXPECT_EQ(ann("map"), "Here be dragons.");
  EXPECT_EQ(ann("stop"), "You are not moving.");
  ann("run to 2 2");
  EXPECT_NE(ann.outcome(), v1::OUTCOME_OK);

  v1::Order order;
  order.set_verb("run");
  order.mutable_object()->set_name("mill");
  EXPECT_THAT(ann(order), HasSubstr("It hums."));
  for (const char* verb : {"built-in run", "map"}) {
    order.set_verb(verb);
    ann(order);
    EXPECT_EQ(ann.outcome(), v1::OUTCOME_UNKNOWN_VERB) << verb;
  }
}

TEST(Precedence, ADisplacedVerbIsNotListed) {
  Playground world(Scripted(kOldMill, kOldVerbs));
  Guest& ann = world.Join("Ann");
  EXPECT_EQ(ann("help run"), "Work a machine.\n  run <thing>");
  EXPECT_EQ(ann("help map"), "Read your chart.\n  chart|map");
  EXPECT_THAT(ann("help"), Not(HasSubstr("fast and loud")));

  google::protobuf::RepeatedPtrField<v1::VerbInfo> listed;
  ListVerbs(*world.node().Content(), listed);
  std::vector<std::string> names;
  for (const v1::VerbInfo& verb : listed) {
    names.push_back(verb.name());
    EXPECT_THAT(verb.forms(), Not(Contains("run to <position>")));
  }
  EXPECT_THAT(names, Contains("run").Times(1));
  EXPECT_THAT(names, Contains("sneak"));
  EXPECT_THAT(names, Not(Contains("map")));
}

TEST(Precedence, ABuiltInLoopKeepsTheBuiltInVerbAndAScriptsLoopGetsTheScripts) {
  Playground world(Scripted(R"(
kinds:
  mill: {mass: 90 kg}
  hound: {is: creature, speed: 1, brain: {left: [chase: {quarry: human}]}}
  miller: {is: creature, brain: {left: [work]}}
places:
  start:
    size: [40, 4]
    population: [{kind: mill, at: [1, 0]}, {kind: miller, at: [2, 0]}, {kind: hound, at: [15, 0]}])",
                            std::string(kOldVerbs) + R"(
    loop "work" { think = function(mind) mind:propose { verb = "run", object = mind:find("mill") } end }
    verb "lurk" { forms = "lurk", help = "Lurk.", run = function(act) act.actor.position = {-5, 0} end })"));
  Guest& ann = world.Join("Ann");
  ann("lurk");
  world.Wait(seconds(12));
  EXPECT_LT(SpotIn(Watch(world, "hound")).x, -2) << "at a walk it would be at 3";
  const std::string read = ann.Read();
  EXPECT_THAT(read, HasSubstr("miller sets a mill going."));
  EXPECT_THAT(read, Not(HasSubstr("hound sets")));
  EXPECT_THAT(TakeFaults(world), IsEmpty());
}

TEST(Precedence, AScriptsLoopRunsWithItsOwnSettings) {
  Playground world(Scripted(R"(
kinds:
  watchman: {is: creature, brain: {left: [patrol: {route: the walls, cry: All is well}]}}
places:
  start: {population: [watchman]})",
                            R"(
    loop "patrol" { settings = { route = "", cry = "" }, think = function(mind)
      mind:propose { verb = "say", words = mind.settings.cry .. " on " .. mind.settings.route }
    end })"));
  world.Restart();
  Guest& ann = world.Join("Ann");
  world.Wait(seconds(3));
  EXPECT_THAT(ann.Read(), HasSubstr("All is well on the walls"));
}

TEST(Precedence, APropertyThatAKindListsIsAPropertyEverywhere) {
  Playground world(Scripted(R"(
kinds:
  cart: {mass: 9 kg, properties: {speed: 3, seems_to_be: sound}}
  owl: {is: creature, brain: {left: [watch]}}
places:
  start: {population: [cart, owl]})",
                            R"(
    verb "oil" { forms = "oil <thing>", help = "Oil.", range = "any", run = function(act)
      if not act.object.speed then refuse("It has no wheels.") end
      act.object.speed = act.object.speed + 1
      return act.object.seems_to_be .. " " .. act.object.speed
    end }
    verb "hurry" { forms = "hurry", help = "Hurry.", run = function(act)
      act.actor.speed = (act.actor.speed or 0) - 1
      return tostring(act.actor.speed)
    end }
    loop "watch" { think = function(mind) assert(mind.self.speed == nil) end })"));
  Guest& ann = world.Join("Ann");
  EXPECT_EQ(ann("oil cart"), "sound 4");
  EXPECT_EQ(ann("oil owl"), "It has no wheels.");
  EXPECT_EQ(ann("hurry"), "-1");
  world.Wait(seconds(2));
  EXPECT_THAT(TakeFaults(world), IsEmpty());
  world.Crash();
  EXPECT_EQ(world.Join("Ann")("oil cart"), "sound 5");
}

TEST(Precedence, AValueThatOnlyAPropertyCanTakeMakesOne) {
  Playground world(Scripted(kOldMill, R"(
    verb "set" { forms = "set", help = "Set.", run = function()
      local mill = here:find("mill")
      mill.facing = nil
      mill.position, mill.facing, mill.speed, mill.seems_to_be = 2, "windward", "slow", "idle"
      here.near, here.position = "the river", "last"
    end }
    verb "step" { forms = "step", help = "Step.", run = function()
      local mill = here:find("mill")
      mill.position, mill.speed = mill.position + 1, 7
      return table.concat(
        { mill.position, mill.facing, mill.speed, mill.seems_to_be, here.near, here.position }, ", ")
    end })"));
  world.Join("Ann")("set");
  world.Crash();
  EXPECT_EQ(world.Join("Ann")("step"), "3, windward, 7, idle, the river, last");
}

TEST(Precedence, ReactionsToWalkingCoverEveryPaceThatHasNoneOfItsOwn) {
  Playground world(Scripted(kOldMill, R"(
    kind "mill" { instead = { walk = function() return "The sails keep you off." end } }
    place "start" {
      before = {
        walk = function(self, act) if not act.object then refuse("No " .. act.verb .. "ing.") end end,
        sneak = function() end,
      },
      after = { walk = function() return "A board creaks." end },
    })"));
  Guest& ann = world.Join("Ann");
  EXPECT_EQ(ann("walk to 2 2"), "No walking.");
  EXPECT_EQ(ann("run to 2 2"), "No walking.");
  EXPECT_EQ(ann("run to mill"), "The sails keep you off.\nA board creaks.");
  EXPECT_EQ(ann("sneak to 2 2"), "You set off.\nA board creaks.");
}

}  // namespace
}  // namespace umwelt
