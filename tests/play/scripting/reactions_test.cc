// Things and Places that react: to verbs, to events and to time.
#include "tests/play/scripting/helpers.h"

namespace umwelt {
namespace {

using std::chrono::seconds;
using testing::ElementsAre;
using testing::HasSubstr;

constexpr const char* kVault = R"(
kinds:
  relic: {is: item}
  idol: {is: relic}
  cake: {is: item, edible: true}
  chest: {container: true, state: closed, capacity: 100 l}
influences: {dull: {seems: cake}}
doors: {gate: {state: locked, key: relic}}
places:
  start:
    size: [4, 4]
    exits: {east: far, west: {to: west, door: gate}, north: north}
    population: [idol, cake, chest]
  west: {exits: {east: {to: start, door: gate}}}
  north: {size: [4, 4], exits: {south: start}}
)";

// With a Place in another shard, to the east.
std::vector<std::string> Reacting(const std::string& lua) {
  std::vector<std::string> files = Scripted(kVault, lua);
  files.emplace_back("places: {far: {size: [4, 4], exits: {west: start}}}");
  return files;
}

TEST(Reactions, MayRefuseAVerb) {
  Playground world(Reacting(R"(
    kind "relic" { before = { take = function(self) refuse(self .. " is sacred.") end } }
    kind "human" { tries = { go = function(self, act)
      if act.words == "east" then refuse("Your feet will not.") end end } }
    place "start" { before = { shout = function() refuse("Hush.") end } })"));
  Guest& ann = world.Join("Ann");
  EXPECT_EQ(ann("take all"), "You take the cake.\nThe idol is sacred.");
  EXPECT_EQ(ann("east"), "Your feet will not.");
  EXPECT_EQ(ann("shout hey"), "Hush.");
  EXPECT_EQ(ann.outcome(), v1::OUTCOME_REFUSED);
  ann("north");
  EXPECT_THAT(ann("shout hey"), HasSubstr("You shout"));
}

TEST(Reactions, ThatComeBeforeAVerbCannotChangeThingsAndFailShut) {
  Playground world(Reacting(R"(kind "idol" { before = {
    take = function(self) self.touched = true end,
    touch = function() return false end } })"));
  Guest& ann = world.Join("Ann");
  for (const char* line : {"take idol", "touch idol"}) {
    ann(line);
    EXPECT_EQ(ann.outcome(), v1::OUTCOME_SCRIPT_FAILED);
  }
  EXPECT_THAT(TakeFaults(world), ElementsAre(HasSubstr("2: `before`, `tries` and `describe` can"),
                                             HasSubstr("3: what `before` and `tries` return")));
}

TEST(Reactions, ReplaceAVerbSubkindFirst) {
  Playground world(Reacting(R"(
    kind "relic" { instead = { use = function() return "A relic." end } }
    kind "idol" { instead = { use = function() return "An idol." end } })"));
  EXPECT_EQ(world.Join("Ann")("use idol"), "An idol.");
}

TEST(Reactions, FollowAVerbEvenOneThatTookTheirOwnerAway) {
  Playground world(Reacting(R"(kind "cake" { after = {
    eat = function(self, act) act.actor:create("relic") return "There was a prize in " .. self end,
    take = function(self, act) self:destroy() error("oops") end } })"));
  Guest& ann = world.Join("Ann");
  EXPECT_EQ(ann("take cake"), "You take the cake.");
  EXPECT_THAT(TakeFaults(world), ElementsAre("3: oops"));
  EXPECT_THAT(ann("eat cake"), HasSubstr("There was a prize in the cake"));
  world.Crash();
  EXPECT_THAT(world.Contents("Ann"), ElementsAre("Ann", "Ann/relic"));
}

TEST(Reactions, OpenADoorAtAWordFromEitherSide) {
  Playground world(Reacting(R"(kind "door/gate" { on = { say = function(self, event)
    if event.words == "friend" then self.state = "open" end end } })"));
  Guest& ann = world.Join("Ann");
  Guest& bob = world.Join("Bob", "west");
  bob("say friend");
  EXPECT_THAT(TakeFaults(world), ElementsAre(HasSubstr(R"(only a script in "start")")));
  ann("say foe");
  EXPECT_EQ(ann("west"), "That way is closed.");
  ann("say friend");
  bob("east");
  EXPECT_EQ(bob.outcome(), v1::OUTCOME_OK);
}

TEST(Reactions, GetEachEventOnceAndOnlyIfItReachesThem) {
  Playground world(Reacting(R"(
    local function note(self, event) print(event.verb, event.medium, event.words,
      event.subject and event.subject.name, event.direction) end
    kind "idol" { on = { emote = note, leave = note, shout = note, whisper = note } })"));
  Guest& ann = world.Join("Ann");
  Guest& bob = world.Join("Bob");
  for (const char* line : {"emote bows", "whisper bob psst", "north", "shout hello"}) ann(line);
  for (const char* line :
       {"take idol", "open chest", "put idol in chest", "close chest", "emote hides"})
    bob(line);
  std::vector<std::string> printed;
  for (const ScriptNote& note : world.tallies.script_notes) printed.push_back(note.text);
  EXPECT_THAT(printed, ElementsAre("emote light bows Ann nil", "whisper sound nil Ann nil",
                                   "leave light nil Ann north", "shout sound hello nil nil"));
}

TEST(Reactions, FeelATouchOnlyIfACreatureWould) {
  Playground world(Reacting(R"(
    local function note(self, event) print(self.kind, event.verb, event.medium) end
    kind "idol" { on = { occur = note } }
    kind "cake" { after = {
      touch = function(self) self:emit { medium = "touch", what = "a prick" } end,
      taste = function() here:emit { medium = "touch", what = "a tremor" } end } })"));
  Guest& ann = world.Join("Ann");
  ann("touch cake");
  EXPECT_THAT(world.tallies.script_notes, testing::IsEmpty());
  EXPECT_THAT(ann("taste cake"), HasSubstr("tremor"));
  ASSERT_EQ(world.tallies.script_notes.size(), 1);
  EXPECT_EQ(world.tallies.script_notes[0].text, "idol occur touch");
}

TEST(Reactions, GetWordsThroughALidAsACreatureWouldGetSomeOfThem) {
  Playground world(
      Reacting(R"(kind "idol" { on = { say = function(_, event) print(event.words) end } })"));
  Guest& ann = world.Join("Ann");
  for (const char* line :
       {"take idol", "open chest", "put idol in chest", "close chest", "say wake up"})
    ann(line);
  ASSERT_EQ(world.tallies.script_notes.size(), 1);
  EXPECT_EQ(world.tallies.script_notes[0].text, "wake up");
}

TEST(Reactions, ToACommandsEventAreNotRepeatedAfterACrash) {
  Playground world(Reacting(R"(
    place "start" { on = { say = function(self, event) event.subject:create("cake") end } })"));
  world.Join("Ann")("say please");
  world.Crash();
  EXPECT_EQ(world.Join("Ann").next_id, 2);
  EXPECT_THAT(world.Contents("Ann"), ElementsAre("Ann", "Ann/cake"));
}

TEST(Reactions, ThatAnswerEachOtherAreCutShort) {
  Playground world(Reacting(R"(local echo = { on = { say = function(self) self:say("Hm") end } }
    kind "idol" (echo) kind "cake" (echo))"));
  Guest& ann = world.Join("Ann");
  ann("say hello");
  EXPECT_THAT(TakeFaults(world), testing::Contains("1: it would follow a chain of 8 reactions"));
  EXPECT_EQ(ann("take cake"), "You take the cake.");
}

TEST(Reactions, ThatAnswerEachOtherThroughAnExitAreCutShort) {
  Playground world(Reacting(R"(kind "relic" { on = { say = function(self)
      self:emit { medium = "sound", words = "Hm", intensity = 100 } end } }
    place "north" { start = function() here:create("relic") end })"));
  Guest& ann = world.Join("Ann");
  ann("say hello");
  EXPECT_THAT(TakeFaults(world), ElementsAre("1: it would follow a chain of 8 reactions"));
  EXPECT_EQ(ann("take cake"), "You take the cake.");
}

TEST(Reactions, ThatMultiplyAreLimitedInRate) {
  Playground world(Reacting(R"(kind "relic" { on = { say = function(self) self:say("Hm") end } }
    place "start" { start = function() for _ = 1, 4 do here:create("relic") end end })"));
  Guest& ann = world.Join("Ann");
  ann("say hello");
  EXPECT_THAT(TakeFaults(world), ElementsAre("1: its Place has had 1000 reactions in a second"));
  EXPECT_EQ(ann("take cake"), "You take the cake.");
}

constexpr const char* kFuse = R"(kind "idol" {
  after = {
    take = function(self) self:schedule("burst", 60) end,
    touch = function(self) self:cancel("burst") end },
  timers = { burst = function(self) here:create("cake") self:destroy() end } })";

TEST(ScriptTimers, SurviveACrashAndACrossing) {
  Playground world(Reacting(kFuse));
  world.Join("Ann")("take idol");
  world.Crash(seconds(20));
  Guest& ann = world.Join("Ann");
  ann("east");
  ann("drop idol");
  world.Wait(seconds(35));
  EXPECT_THAT(world.Contents("far"), ElementsAre("Ann", "idol"));
  world.Wait(seconds(5));
  world.Crash();
  EXPECT_THAT(world.Contents("far"), testing::UnorderedElementsAre("Ann", "cake"));
}

TEST(ScriptTimers, ThatCameDueWhileTheWorldWasStoppedRunOnce) {
  Playground world(Reacting(kFuse));
  world.Join("Ann")("take idol");
  world.Restart({}, seconds(600));
  world.Restart();
  EXPECT_THAT(world.Contents("start"),
              testing::UnorderedElementsAre("Ann", "cake", "cake", "chest"));
}

TEST(ScriptTimers, CanBeCancelledAndOutliveTheirScriptHarmlessly) {
  Playground world(Reacting(kFuse));
  Guest& ann = world.Join("Ann");
  for (const char* line : {"take idol", "touch idol", "drop idol"}) ann(line);
  world.Wait(seconds(100));
  for (const char* line : {"take idol", "drop idol"}) ann(line);
  world.Restart(Reacting(""), seconds(100));
  EXPECT_THAT(world.Contents("start"), testing::Contains("idol"));
  EXPECT_THAT(TakeFaults(world), ElementsAre(HasSubstr(R"(the timer "burst" of "idol" is due)")));
}

TEST(ScriptTimers, BeginWithStartWhichRunsOnceEvenIfItIsAddedLater) {
  Playground world(Reacting(""));
  world.Restart(Reacting(R"(place "north" {
    start = function(self) self:create("relic") self:schedule("drip", 10) end,
    timers = { drip = function(self)
      self.drips = (self.drips or 0) + 1 self:say("Drip " .. self.drips) self:schedule("drip", 10)
    end } })"));
  world.Wait(seconds(25));
  world.Restart();
  Guest& ann = world.Join("Ann", "north");
  world.Wait(seconds(10));
  EXPECT_THAT(ann.Read(), HasSubstr("Drip 3"));
  EXPECT_THAT(world.Contents("north"), ElementsAre("relic", "Ann"));
}

TEST(Descriptions, FollowPropertiesAndAreHiddenByAnIllusion) {
  Playground world(Reacting(R"(kind "idol" {
    after = {
      touch = function(self) self.rubs = 77 end,
      taste = function(self) self:influence("dull", 5) end },
    describe = function(self)
      return { looks = self.rubs and "gleaming", mood = self.rubs and "smug", smell = self.rubs and "wax" }
    end })"));
  Guest& ann = world.Join("Ann");
  ann("touch idol");
  EXPECT_THAT(ann("look"), HasSubstr("gleaming idol"));
  EXPECT_THAT(ann("examine idol"), HasSubstr("Its mood is smug."));
  EXPECT_THAT(ann("smell idol"), HasSubstr("wax"));
  EXPECT_THAT(ann.bytes, testing::Not(HasSubstr("rubs")));
  ann("taste idol");
  EXPECT_THAT(ann("look"), testing::Not(HasSubstr("gleaming")));
  world.Restart({}, seconds(10));
  EXPECT_THAT(world.Join("Ann")("look"), HasSubstr("gleaming idol"));
  world.Restart(Reacting(""));
  EXPECT_THAT(world.Join("Ann")("look"), testing::Not(HasSubstr("gleaming")));
}

}  // namespace
}  // namespace umwelt
