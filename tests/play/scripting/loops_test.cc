// Scripts in a brain.
#include "tests/play/scripting/helpers.h"

namespace umwelt {
namespace {

using std::chrono::seconds;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

// The porter has the loop "watch", which runs `code`, on line 2.
std::vector<std::string> Watching(const std::string& code, const std::string& place = "") {
  return Scripted(fmt::format(R"(
kinds:
  porter: {{is: creature, brain: {{left: [watch: {{within: 1 km, word: Halt}}]}}}}
  mask: {{is: item, wearable: true, confers: [woolly]}}
  sheep: {{is: creature}}
influences: {{woolly: {{seems: sheep}}}}
places: {{start: {{size: [4, 4], population: [porter, mask], {}}}}})",
                              place),
                  fmt::format(R"(loop "watch" {{ think = function(mind)
    {}
  end, settings = {{ within = 1, word = "Hello", loud = false }} }})",
                              code));
}

constexpr const char* kChallenge =
    "local it = mind:find('human') if it and mind.memory.last ~= it.id then mind:propose { "
    "verb = 'say', words = mind.settings.word .. ' ' .. mind.settings.within, "
    "remember = { last = it.id } } end";

TEST(ScriptedLoops, ProposeWithTheirSettingsAndRememberAcrossARestart) {
  Playground world(Watching(kChallenge));
  Guest& ann = world.Connect("Ann");
  world.Wait(seconds(5));
  const std::string read = ann.Read();
  EXPECT_THAT(read, HasSubstr(R"(A porter says, "Halt 1000")"));
  EXPECT_EQ(read.find("Halt"), read.rfind("Halt"));
  world.Restart();
  Guest& again = world.Connect("Ann");
  world.Wait(seconds(5));
  EXPECT_THAT(again.Read(), Not(HasSubstr("Halt")));
}

TEST(ScriptedLoops, HaveADistanceOnlyForAPartyThatTheyCanPlace) {
  const auto distance_to_a_shout = [](const char* dark) {
    Playground world(Scripted(fmt::format(R"(
kinds: {{porter: {{is: creature, brain: {{left: [watch]}}}}}}
places: {{start: {{size: [40, 40], dark: {}, population: [{{kind: porter, at: [10, 0]}}]}}}})",
                                          dark),
                              R"(loop "watch" { think = function(mind)
      for _, event in ipairs(mind.events) do
        if event.verb == "shout" then print(event.subject.distance) end
      end end })"));
    Guest& ann = world.Join("Ann");
    ann("walk to 14 0");
    world.Wait(seconds(60));
    ann("shout hello");
    world.Wait(seconds(2));
    return world.tallies.script_notes.at(0).text;
  };
  EXPECT_EQ(distance_to_a_shout("false"), "4.0");
  EXPECT_EQ(distance_to_a_shout("true"), "nil");
}

TEST(ScriptedLoops, KnowOnlyWhatTheyPerceive) {
  Playground dark(Watching(kChallenge, "dark: true"));
  Guest& unseen = dark.Connect("Ann");
  dark.Wait(seconds(5));
  EXPECT_THAT(unseen.Read(), Not(HasSubstr("Halt")));

  Playground world(
      Watching("for _, event in ipairs(mind.events) do if event.verb == 'emote' then "
               "mind:propose { verb = 'say', words = event.subject.kind } end end"));
  Guest& ann = world.Join("Ann");
  for (const char* line : {"take mask", "wear mask"}) ann(line);
  world.Wait(seconds(2));
  ann.Send("emote bleats");
  world.Wait(seconds(3));
  EXPECT_THAT(ann.Read(), HasSubstr(R"(says, "sheep")"));
}

TEST(ScriptedLoops, ThatFailAreUndoneAndPaused) {
  Playground world(
      Watching("assert(not mind.memory.began) mind.memory.began = true "
               "mind:propose { verb = 'say', words = 'Hi' } return here.key"));
  Guest& ann = world.Connect("Ann");
  world.Wait(seconds(15));
  EXPECT_THAT(ann.Read(), Not(HasSubstr("Hi")));
  const auto fault = testing::StartsWith("2: this is only for verbs and reactions");
  EXPECT_THAT(TakeFaults(world), ElementsAre(fault, fault));
}

TEST(ScriptedLoops, AreToldOfAProposalThatCouldNeverWork) {
  for (const auto& [code, fault] : std::vector<std::pair<std::string, std::string>>{
           {"mind:propose { verb = 'sya' }", R"(the world has no verb "sya")"},
           {"mind:propose { verb = 'attack', object = mind.self }", "attack <target>"},
           {"mind.self.health = 1", "a mind can change nothing but mind.memory"},
           {"return mind.things", R"(a mind has no "things")"},
           {"while true do end", "it ran out of instructions"}}) {
    Playground world(Watching(code));
    world.Wait(seconds(2));
    EXPECT_THAT(TakeFaults(world), ElementsAre(HasSubstr(fault)));
  }
}

TEST(ScriptedLoops, KeepEachHemispheresMemoriesApartUnlessShared) {
  Playground world(Scripted(R"(
kinds: {owl: {is: creature, brain: {right: [learn], left: [recite]}}}
places: {start: {population: [owl]}})",
                            R"(
    loop "learn" { think = function(mind) mind.memory.own = 1 mind:share("both", 2) end }
    loop "recite" { think = function(mind) print(mind.memory.own, mind.memory.both) end })"));
  world.Wait(seconds(1));
  EXPECT_EQ(world.tallies.script_notes.at(0).text, "nil 2");
}

TEST(ScriptedConditions, DecideWhichOpportunitiesAreTaken) {
  Playground world(Scripted(R"(
kinds:
  goat: {is: creature, brain: {both: [forage]}}
  fruit: {is: item, edible: true, offers: {eat: {when: ripe}}}
  plum: {is: fruit, colour: purple}
  lime: {is: fruit, colour: green}
places: {start: {size: [4, 4], population: [goat, lime, plum]}})",
                            R"(condition "ripe" {
    holds = function(mind, thing) return thing.colour ~= "green" end })"));
  world.Wait(seconds(60));
  EXPECT_THAT(world.Contents("start"), ElementsAre("goat", "lime"));
}

}  // namespace
}  // namespace umwelt
