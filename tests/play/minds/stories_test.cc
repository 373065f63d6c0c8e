// Behaviour that emerges from the general rules, each case with a counterexample.
#include <algorithm>
#include <map>

#include <fmt/format.h>

#include "tests/play/minds/helpers.h"

namespace umwelt {
namespace {

using std::chrono::minutes;
using std::chrono::seconds;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::Not;

// The pantry is across a shard's boundary, and the first exit leads away from it.
std::vector<std::string> Larder(double tenderness, const std::string& more = "") {
  return {fmt::format(R"(
kinds:
  bone: {{is: item, edible: true}}
  dog:
    is: creature
    feelings: {{human: {{tender: {}}}}}
    brain: {{right: [forage]}}
  cook:
    is: human
    knows: [start, hall]
    believes: {{food: pantry}}
    feelings: {{dog: {{tender: 0.8}}}}
    brain: {{left: [{{gossip: {{to: dog, every: 5 s}}}}]}}
places:
  start: {{exits: {{west: shed, east: hall}}, population: [dog{}]}}
  shed: {{exits: {{east: start}}}}
  hall: {{exits: {{west: start, east: pantry}}}}
)",
                      tenderness, more),
          "places: {pantry: {exits: {west: hall}, population: [bone]}}"};
}

TEST(Stories, ACreatureGoesWhereItIsToldThereIsFoodIfItTrustsTheTeller) {
  Playground world(Larder(0.5, ", cook"));
  std::set<std::string> visited;
  EXPECT_TRUE(Within(world, seconds(60), [&] {
    visited.insert(Where(world, "dog"));
    return CountOf(world, "bone") == 0;
  }));
  EXPECT_THAT(visited, ElementsAre("hall", "pantry", "start")) << "it was given directions";
  EXPECT_DOUBLE_EQ(world.tallies.traces.at(0).trust(), 0.7);
}

TEST(Stories, ACreatureStaysAwayIfItDistrustsTheTeller) {
  Playground world(Larder(-0.5, ", cook"));
  EXPECT_FALSE(Within(world, seconds(120), [&] { return Where(world, "dog") != "start"; }));
  const v1::MindReport mind = Watch(world, "dog").mind();
  EXPECT_EQ(BeliefIn(mind, "food")->information().text(), "pantry");
  EXPECT_DOUBLE_EQ(BeliefIn(mind, "food")->trust(), 0.3);
  EXPECT_EQ(BeliefIn(mind, "food")->teller_name(), "a cook");
}

TEST(Stories, ACreatureThatIsToldNothingKnowsNothingAndOneWithNoDirectionsSearches) {
  Playground world(Larder(0.5));
  Guest& ann = world.Join("Ann");
  world.Wait(minutes(2));
  EXPECT_EQ(Where(world, "dog"), "start");
  Converse(world, ann, "tell dog tenderly that food is in the pantry");
  EXPECT_TRUE(Within(world, seconds(90), [&] { return CountOf(world, "bone") == 0; }));
  EXPECT_THAT(Watch(world, "dog").mind().known_places(), testing::Contains("shed"));
}

TEST(Stories, ACreatureThatIsSentForNothingThinksLessOfTheTeller) {
  Playground world(Larder(0));
  Guest& ann = world.Join("Ann");
  Converse(world, ann, "tell dog that food is in the shed");
  ASSERT_TRUE(Within(world, seconds(30), [&] { return Where(world, "dog") == "shed"; }));
  world.Wait(seconds(2));
  const v1::MindReport mind = Watch(world, "dog").mind();
  EXPECT_EQ(BeliefIn(mind, "food"), nullptr);
  EXPECT_NEAR(mind.relationships(0).stance().attitude(), -0.2, 0.01);
}

std::string Almshouse(const char* feeling) {
  return fmt::format(R"(
kinds:
  loaf: {{is: item, edible: true}}
  beggar:
    is: human
    feigns: {{tender: 0.8}}
    brain: {{right: [forage], left: [{{ask: {{for: loaf, to: lady, every: 10 s}}}}]}}
  lady:
    is: human
    feelings: {{beggar: {}}}
    contents: [loaf]
    brain: {{left: [obey]}}
places:
  start: {{population: [beggar, lady]}}
)",
                     feeling);
}

TEST(Stories, ABeggarIsFedByATenderListener) {
  Playground world(Almshouse("{tender: 0.6}").c_str());
  Guest& ann = world.Join("Ann");
  EXPECT_TRUE(Within(world, seconds(40), [&] { return CountOf(world, "loaf") == 0; }));
  world.Settle();
  const std::string read = ann.Read();
  EXPECT_THAT(read, HasSubstr(R"(A beggar orders a lady tenderly, "Give me a loaf.")"));
  EXPECT_THAT(read, HasSubstr(R"(A lady tells a beggar tenderly, "Very well.")"));
  EXPECT_THAT(read, HasSubstr("A lady gives a loaf to a beggar.\nA beggar is eating a loaf."));
}

TEST(Stories, ABeggarIsRefusedByAHostileOneAndByOneWhoBelievesHimAndIsAngry) {
  for (const char* feeling : {"{tender: -0.8}", "{tender: 0.5, angry: 1}"}) {
    Playground world(Almshouse(feeling).c_str());
    Guest& ann = world.Join("Ann");
    world.Wait(minutes(20));
    EXPECT_THAT(world.Contents("start"), testing::Contains("lady/loaf")) << "however he nags";
    EXPECT_THAT(ann.Read(), testing::AllOf(HasSubstr(", \"No"), Not(HasSubstr("Very well"))));
  }
}

std::string Alley(const char* place, const char* dog) {
  return fmt::format(R"(
kinds:
  dog: {{is: creature, {}}}
  cat: {{is: creature, feelings: {{dog: {{scared: 0.8}}}}, brain: {{both: [flee]}}}}
  lamb: {{is: creature}}
influences:
  fleece: {{seems: lamb}}
places:
  start: {{{}, exits: {{up: roof}}, population: [cat, dog]}}
  roof: {{exits: {{down: start}}}}
)",
                     dog, place);
}

TEST(Stories, ACatFleesADogThatItPerceives) {
  for (const auto& [place, dog] :
       {std::pair("dark: false", "speed: 1"), {"dark: true", "shows: {smell: {kind: 10}}"}}) {
    Playground world(Alley(place, dog).c_str());
    EXPECT_TRUE(Within(world, seconds(15), [&] { return Where(world, "cat") == "roof"; })) << dog;
  }
}

TEST(Stories, ACatDoesNotFleeADogThatItCannotPerceiveOrTakesForALamb) {
  for (const auto& [place, dog] :
       {std::pair("dark: true", "speed: 1"), {"dark: false", "influences: [fleece]"}}) {
    Playground world(Alley(place, dog).c_str());
    EXPECT_FALSE(Within(world, seconds(60), [&] { return Where(world, "cat") == "roof"; })) << dog;
  }
}

TEST(Stories, ACatDoesNotFleeBackToTheDogThatItHasJustFled) {
  Playground world(R"(
kinds:
  dog: {is: creature}
  cat: {is: creature, feelings: {dog: {scared: 0.8}}, brain: {both: [flee]}}
places:
  start: {exits: {east: yard}, population: [cat, dog]}
  yard: {exits: {west: start, east: roof}, population: [{kind: dog, at: [1, 0]}]}
  roof: {exits: {west: yard}}
)");
  EXPECT_TRUE(Within(world, seconds(20), [&] { return Where(world, "cat") == "roof"; }));
}

TEST(Stories, AMessageAcrossANoisyRoomIsMisunderstoodMoreOften) {
  Playground world(R"(
information: {price: {type: number}}
kinds:
  clerk: {is: human, brain: {left: [answer]}}
places:
  start: {population: [clerk]}
  forge: {ambient: [{medium: sound, intensity: 6, what: hammering}], population: [clerk]}
)");
  Guest& ann = world.Join("Ann");
  Guest& bob = world.Join("Bob", "forge");
  for (int i = 0; i < 60; ++i) {
    ann.Send("tell clerk the price is 10");
    bob.Send("tell clerk the price is 10");
    world.Wait(seconds(2));
  }
  std::map<std::string, int> heard, wrong;
  for (const v1::DialogTrace& trace : world.tallies.traces) {
    ++heard[trace.place()];
    if (trace.understood().number() == 10) continue;
    ++wrong[trace.place()];
    EXPECT_THAT(trace.causes(), ElementsAre(v1::DISTORTION_MISHEARD));
  }
  EXPECT_EQ(heard["start"], 60);
  EXPECT_EQ(heard["forge"], 60);
  EXPECT_EQ(wrong["start"], 0);
  EXPECT_THAT(wrong["forge"], testing::AllOf(testing::Gt(15), testing::Lt(45)));
}

// They stand in a row, each too far from all but the next to be heard.
std::vector<v1::DialogTrace> Rumour(const char* second) {
  Playground world(fmt::format(R"(
information: {{thief: {{type: word, values: [the miller, the tinker]}}}}
kinds:
  teller: {{is: human, speed: 0}}
  first: {{is: teller, believes: {{thief: the miller}}, brain: {{left: [{{gossip: {{to: second}}}}]}}}}
  second: {{is: teller, brain: {{left: [{{gossip: {{to: third}}}}]}}, {}}}
  third: {{is: teller, brain: {{left: [{{gossip: {{to: last}}}}]}}}}
  last: {{is: teller, brain: {{left: [answer]}}}}
media: {{sound: {{near: 11, falloff: 10}}}}
places:
  start:
    size: [40, 4]
    population:
      - {{kind: first, at: [-15, 0]}}
      - {{kind: second, at: [-5, 0]}}
      - {{kind: third, at: [5, 0]}}
      - {{kind: last, at: [15, 0]}}
)",
                               second)
                       .c_str());
  world.Wait(minutes(3));
  std::vector<v1::DialogTrace> path = world.tallies.traces;
  std::erase_if(path, [](const v1::DialogTrace& each) { return each.overheard(); });
  return path;
}

std::vector<std::string> Steps(const std::vector<v1::DialogTrace>& path) {
  std::vector<std::string> steps;
  for (const v1::DialogTrace& each : path) {
    EXPECT_EQ(each.rumour(), path.front().rumour());
    steps.push_back(
        fmt::format("{} {}>{}: {} as {}{}", each.retellings(), each.speaker_name(),
                    each.listener_name(), each.meant().text(), each.understood().text(),
                    each.causes().empty() ? "" : ", " + v1::Distortion_Name(each.causes(0))));
  }
  return steps;
}

TEST(Stories, ARumourPassesThroughThreeCreaturesAndTheTraceShowsWhereItChanged) {
  EXPECT_THAT(Steps(Rumour("confusion: predefined, lies: {thief: the tinker}")),
              ElementsAre("0 first>second: the miller as the miller",
                          "1 second>third: the miller as the tinker, DISTORTION_FIXED_LIE",
                          "2 third>last: the tinker as the tinker"));
  EXPECT_THAT(Steps(Rumour("deceit: 0")), ElementsAre("0 first>second: the miller as the miller",
                                                      "1 second>third: the miller as the miller",
                                                      "2 third>last: the miller as the miller"));
}

// Both are as far from the stool, and want it on the same beat.
std::string Snug(const char* seat) {
  return fmt::format(R"(
kinds:
  stool: {{seat: true, material: wood, mass: 5 kg, {}, offers: {{sit: {{lasts: 10 min}}}}}}
  hearth: {{offers: {{warm: {{do: gesture, words: gets warm at, lasts: 10 min, intimacy: 1}}}}}}
  drinker: {{is: creature, mass: 70 kg, brain: {{right: [{{socialise: {{every: 1 ms}}}}]}}}}
places:
  start:
    population:
      - {{kind: drinker, name: Ned, at: [-3, 0]}}
      - {{kind: drinker, name: Sal, at: [3, 0]}}
      - {{kind: stool, at: [0, 0]}}
      - {{kind: hearth, at: [0, 2]}}
)",
                     seat);
}

TEST(Stories, OfTwoThatWantOneSeatOneGetsItAndTheOtherChoosesAgain) {
  Playground world(Snug("capacity: 100 l, max_weight: 100 kg").c_str());
  Guest& ann = world.Join("Ann");
  world.Wait(seconds(20));
  EXPECT_EQ(ann.Read(), "Ned sits on a stool.\nSal gets warm at a hearth.");
  const auto walk_of_sal = std::ranges::find_if(ann.percepts, [](const v1::Percept& percept) {
    return percept.changed().name() == "Sal" && percept.changed().motion().has_from();
  });
  ASSERT_NE(walk_of_sal, ann.percepts.end());
  EXPECT_NEAR(walk_of_sal->changed().facing(), 270, 1) << "she set off for the stool too";
}

TEST(Stories, BothSitIfTheSeatHasRoomForTwo) {
  Playground world(Snug("capacity: 200 l, max_weight: 200 kg").c_str());
  Guest& ann = world.Join("Ann");
  world.Wait(seconds(20));
  EXPECT_THAT(ann.Read(), testing::EndsWith("Ned sits on a stool.\nSal sits on a stool."));
}

}  // namespace
}  // namespace umwelt
