// Stacks in scripts and in brains.
#include "tests/play/stacks/helpers.h"

namespace umwelt {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

constexpr const char* kCountingHouse = R"(
format: 1
playable: [{kind: human, start: start, kit: [{kind: coin, count: 10}, purse]}]
kinds:
  coin: {is: item, stacks: true, mass: 5 g}
  mote: {is: item, stacks: true, mass: 1 mg}
  bead: {is: item, mass: 1 g}
  lever: {}
  purse: {is: item, container: true, capacity: 1 l, mass: 50 g, contents: [{kind: coin, count: 5}]}
places:
  start: {size: [4, 4], population: [lever]}
  bank: {size: [4, 4]}
)";

// `try` runs `code`, with `me` for the actor. `mark` sets a property of its object.
std::vector<std::string> Trying(const std::string& code, const std::string& more = "") {
  return Scripted(
      kCountingHouse,
      R"(verb "try" { forms = { "try" }, help = "Try.", run = function(act) local me = act.actor )" +
          code + R"( end }
verb "mark" { forms = { "mark <thing>" }, help = "Mark.", narration = "{subject} mark{s} {object}.", object = "carried",
  run = function(act) act.object.marked = not act.object.marked or nil return act.object.count .. "" end }
)" + more);
}

TEST(ScriptedStacks, AreMadeInOneCall) {
  Playground world(
      Trying("me:create('coin', 257) here:create('coin', {1, 1}, 40) me:create('bead', 3) "
             "assert(me:create('coin', 0) == nil) return me:count_of('coin') .. ''"));
  Guest& ann = world.Join("Ann");
  EXPECT_THAT(ann("try"), testing::AllOf(HasSubstr("272"), HasSubstr("About 40 coins appear.")));
  EXPECT_THAT(StoredCounts(world, "coin"), ElementsAre(5, 40, 267));
  EXPECT_THAT(StoredCounts(world, "bead"), ElementsAre(1, 1, 1));
}

TEST(ScriptedStacks, HaveACountThatCanBeSet) {
  Playground world(
      Trying("local coins = me:find('coin') coins.count = coins.count + 90 "
             "me:find('purse'):find('coin').count = 0 "
             "return coins.mass .. ' ' .. me:find('purse').count"));
  EXPECT_THAT(world.Join("Ann")("try"), HasSubstr("0.5 1"));
  EXPECT_THAT(StoredCounts(world, "coin"), ElementsAre(100));
}

TEST(ScriptedStacks, ObeyBulkAndRollBack) {
  Playground world(
      Trying("local coins = me:find('coin') coins:split(3):destroy() coins.count = 1000000"));
  Guest& ann = world.Join("Ann");
  ann("try");
  EXPECT_THAT(ann.outcome(), testing::AnyOf(v1::OUTCOME_TOO_HEAVY, v1::OUTCOME_TOO_BULKY));
  EXPECT_EQ(ann("drop coins"), "You drop 15 coins.");
}

TEST(ScriptedStacks, SplitIntoWhatCanBeUsedAtOnce) {
  Playground world(
      Trying("local coins = me:find('coin') local part = coins:split(6) "
             "part:split(1):destroy() part:split(2):teleport('bank') "
             "part:move(me:find('purse')) coins:split(1) return coins.count .. ''"));
  EXPECT_THAT(world.Join("Ann")("try"), HasSubstr("3"));
  EXPECT_THAT(StoredCounts(world, "coin"), ElementsAre(2, 4, 8));
  EXPECT_THAT(TakeFaults(world), IsEmpty());
}

TEST(ScriptedStacks, AreTakenExactlyFromAnyDepth) {
  Playground world(Trying("for _, each in ipairs(me:take('coin', 12)) do each:destroy() end"));
  Guest& ann = world.Join("Ann");
  ann("try");
  EXPECT_THAT(StoredCounts(world, "coin"), ElementsAre(3));
  EXPECT_EQ(ann("try"), "You do not have enough coins.");
  EXPECT_EQ(ann.outcome(), v1::OUTCOME_NOT_ENOUGH);
}

TEST(ScriptedStacks, MergeOnlyWhileAlike) {
  Playground world(Trying(""));
  Guest& ann = world.Join("Ann");
  EXPECT_EQ(ann("mark 4 coins"), "You mark four coins.\n4");
  EXPECT_THAT(StoredCounts(world, "coin"), ElementsAre(4, 5, 6));
  EXPECT_EQ(ann("mark second coins"), "You mark four coins.\n4");
  EXPECT_THAT(StoredCounts(world, "coin"), ElementsAre(5, 10));
}

TEST(ScriptedStacks, AreDescribedAgainWhenTheirCountChanges) {
  Playground world(Trying("",
                          "kind 'coin' { describe = function(self) return { looks = self.count > "
                          "12 and 'plentiful' } end }"));
  Guest& ann = world.Join("Ann");
  ann("take coins from purse");
  EXPECT_THAT(ann("inventory"), HasSubstr("15 plentiful coins"));
}

TEST(ScriptedStacks, NeverExceedTheLimit) {
  Playground world(Trying("here:create('mote', {0, 0}, 1e9) here:create('mote', {0, 0}, 1)"));
  world.Join("Ann")("try");
  EXPECT_THAT(StoredCounts(world, "mote"), ElementsAre(1, 1'000'000'000));
}

TEST(ScriptedStacks, RejectWhatIsNoCount) {
  for (const auto& [code, fault] : std::vector<std::pair<std::string, std::string>>{
           {"me:create('coin', 1e9 + 1)", "a count must be from"},
           {"me:find('coin').count = -1", "a count must be from"},
           {"me:find('coin'):split(1.5)", "whole number"},
           {"me:find('purse').count = 2", "does not stack"},
           {"here:find('lever').count = 0", "does not stack"}}) {
    Playground world(Trying(code));
    world.Join("Ann")("try");
    EXPECT_THAT(TakeFaults(world), ElementsAre(HasSubstr(fault))) << code;
  }
}

TEST(ScriptedStacks, TakeNoNameFromAnOlderWorld) {
  Playground world(Scripted("places: {start: {}}",
                            R"(verb "try" { forms = { "try" }, help = "Try.", run = function(act)
    local me = act.actor me.count = (me.count or 0) + 1 me.take = 5 return me.count .. " " .. me.take end })"));
  Guest& ann = world.Join("Ann");
  EXPECT_EQ(ann("try"), "1 5");
  EXPECT_EQ(ann("try"), "2 5");
}

TEST(StacksAndDeath, WhatTheDeadLeaveStacks) {
  Playground world(Scripted(R"(
kinds:
  coin: {is: item, stacks: true, mass: 5 g}
  bone: {is: item, stacks: true, mass: 50 g}
  goblin: {is: animal, life: {carcass: bone}, contents: [{kind: coin, count: 30}]}
places:
  start: {size: [2, 2], population: [{kind: goblin, count: 2, at: [0, 0]}]}
)",
                            R"(verb "smite" { forms = { "smite" }, help = "Smite.", run = function()
  for _, each in ipairs(here:all("goblin")) do each:kill() end end })"));
  Guest& ann = world.Join("Ann");
  ann("smite");
  EXPECT_THAT(StoredCounts(world, "bone"), ElementsAre(2));
  EXPECT_THAT(StoredCounts(world, "coin"), ElementsAre(60));
  EXPECT_THAT(ann("take coins"), HasSubstr("You take 60 coins."));
}

TEST(StacksAndIllusions, ShowACountOnlyIfTheSeemingKindStacks) {
  Playground world(Scripted(
      R"(
kinds:
  slug: {is: item, stacks: true, edible: true, mass: 5 g}
  bun: {is: item, edible: true}
influences: {baked: {seems: bun}}
places:
  start: {size: [2, 2], population: [{kind: slug, count: 7}]}
)",
      R"(verb "hex" { forms = { "hex" }, help = "Hex.", run = function() here:find("slug"):influence("baked") end })"));
  Guest& ann = world.Join("Ann");
  ann("hex");
  EXPECT_EQ(ann.Find("bun")->count(), 0);
  ann("eat bun");
  EXPECT_THAT(StoredCounts(world, "slug"), ElementsAre(6));
}

TEST(StacksAndBrains, AnAnimalEatsOneAtATime) {
  Playground world(Scripted(R"(
kinds:
  nut: {is: item, stacks: true, edible: true, mass: 2 g}
  squirrel: {is: creature, brain: {left: [nibble]}}
places:
  start: {size: [2, 2], population: [squirrel, {kind: nut, count: 1000}]}
)",
                            R"(loop "nibble" { think = function(mind)
  local nut = mind:find("nut")
  if nut and not mind.memory.fed then mind:propose { verb = "eat", object = nut, remember = { fed = true } } end
end })"));
  world.Join("Ann");
  world.Wait(std::chrono::seconds(5));
  EXPECT_THAT(StoredCounts(world, "nut"), ElementsAre(999));
  EXPECT_THAT(TakeFaults(world), IsEmpty());
}

}  // namespace
}  // namespace umwelt
