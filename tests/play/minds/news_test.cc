// What is worth telling, and when a creature stops asking.
#include <fmt/format.h>

#include "tests/play/minds/helpers.h"

namespace umwelt {
namespace {

using std::chrono::hours;
using std::chrono::minutes;
using std::chrono::seconds;
using testing::HasSubstr;
using testing::Not;

std::vector<std::string> Tattlers(std::string population, std::string stale = "2 h") {
  return {"format: 1\nplayable: [{kind: human, start: start}]\nsettings: {minds: {stale: " +
              std::move(stale) + "}}",
          R"(
information:
  thief: {type: word, values: [the tinker, a fox], harm: 0.3, common: true}
  singer: {type: word, values: [the tinker, a fox]}
kinds:
  folk: {is: human, brain: {left: [answer, {gossip: {every: 10 s}}]}}
  goodwife: {is: folk, believes: {thief: the tinker}}
  tinker: {is: folk, believes: {thief: the tinker, singer: the tinker}}
  sister: {is: folk, feelings: {tinker: {attitude: 0.8}}}
  lad: {is: human, life: {}}
places:
  start: {size: [2, 2], population: [)" +
              std::move(population) + "]}"};
}

TEST(News, AFactIsNoLongerPassedOnOnceItIsStaleButIsStillKnown) {
  for (const bool stales : {true, false}) {
    Playground world(Tattlers("goodwife", stales ? "10 min" : "1 h"));
    world.Wait(minutes(11));
    Guest& ann = world.Join("Ann");
    world.Wait(minutes(1));
    EXPECT_EQ(TimesIn(ann.Read(), "The thief is the tinker"), stales ? 0 : 1);
    EXPECT_THAT(Converse(world, ann, "ask goodwife about thief"), HasSubstr("is the tinker"));
  }
}

TEST(News, ADeedIsToldOnceToEachWhoWasNotThereAndBeforeAnyPlainFact) {
  Playground world(Tattlers("goodwife, lad"));
  Guest& ann = world.Join("Ann");
  Guest& bob = world.Join("Bob");
  world.Wait(seconds(2));
  ann("threaten lad");
  world.Wait(minutes(5));
  EXPECT_THAT(bob.Read(), Not(HasSubstr("threatened")));
  Guest& cyd = world.Join("Cyd");
  EXPECT_THAT(Converse(world, cyd, "talk to goodwife"), HasSubstr("\"Ann threatened the lad"));
  world.Wait(minutes(30));
  EXPECT_THAT(cyd.Read(), Not(HasSubstr("threatened")));
}

TEST(News, ACreatureKeepsWhatWouldHarmItAndTellsWhatWouldNot) {
  Playground world(Tattlers("tinker"));
  Guest& ann = world.Join("Ann");
  world.Wait(minutes(10));
  EXPECT_THAT(ann.Read(), testing::AllOf(HasSubstr("The singer is"), Not(HasSubstr("thief"))));
  EXPECT_THAT(Converse(world, ann, "ask tinker about thief"), HasSubstr("I do not know"));
}

TEST(News, ACreatureKeepsWhatWouldHarmAFriendAndAnotherTellsIt) {
  for (const std::string kind : {"sister", "folk"}) {
    Playground world(Tattlers(kind + ", tinker"));
    Converse(world, world.Join("Ann"), "tell " + kind + " that the tinker attacked Cyd");
    EXPECT_THAT(Converse(world, world.Join("Bob"), "ask " + kind + " who attacked Cyd"),
                HasSubstr(kind == "sister" ? "I do not know" : "The tinker attacked Cyd"));
  }
}

// How often he asks in each of four hours.
std::vector<int> Begging(const char* feeling) {
  Playground world(fmt::format(R"(
kinds:
  loaf: {{is: item, edible: true}}
  beggar:
    is: human
    feigns: {{tender: 0.8}}
    brain: {{right: [forage], left: [{{ask: {{for: loaf, every: 2 min}}}}]}}
  lady:
    is: human
    feelings: {{beggar: {{tender: {}}}}}
    contents: [{{kind: loaf, respawn: 10 s}}]
    brain: {{left: [obey]}}
places:
  start: {{size: [2, 2], population: [beggar, lady]}}
)",
                               feeling)
                       .c_str());
  std::vector<int> times;
  for (int hour = 0; hour < 4; ++hour) {
    world.tallies.traces.clear();
    world.Wait(hours(1));
    times.push_back(static_cast<int>(
        std::ranges::count(world.tallies.traces, v1::PURPOSE_COMMAND, &v1::DialogTrace::purpose)));
  }
  return times;
}

TEST(News, ABeggarGivesUpOnAMiserAndNotOnOneWhoGives) {
  EXPECT_THAT(Begging("-0.8"), testing::ElementsAre(4, 1, 0, 0));
  EXPECT_THAT(Begging("0.8"), testing::Each(testing::Gt(20)));
}

}  // namespace
}  // namespace umwelt
