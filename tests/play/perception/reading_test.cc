#include <set>

#include <fmt/format.h>

#include "tests/play/perception/helpers.h"

namespace umwelt {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::Each;
using testing::EndsWith;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

TEST(Descriptions, ComeFromStateKindAndInfluencesOneStimulusForEachMedium) {
  Playground world(OneFile({"human", "sniffer"}, R"(
kinds:
  sniffer: {is: human, senses: {smell: 0.2}}
  baker:
    is: human
    properties: {race: human}
    shows: {light: {identity: 1, race: 2}, smell: {identity: 1, race: 1}}
    influences: [baking]
influences:
  baking: {properties: {perfume: bread}, shows: {smell: {perfume: 5}}}
places: {start: {size: [1, 1], population: [baker]}}
)"));
  Guest& ann = world.Join("Ann");
  const auto thresholds = [&](const char* medium) {
    const v1::StimulusReport column = Why(world, "Ann", "baker", medium);
    EXPECT_EQ(column.intensity(), 1) << "entries only set thresholds";
    std::map<std::string, double> by_name;
    for (const auto& attribute : column.attributes())
      by_name[attribute.name()] = attribute.threshold();
    return by_name;
  };
  using Thresholds = std::map<std::string, double>;
  EXPECT_EQ(thresholds("light"), (Thresholds{{"identity", 1}, {"kind", 0.1}, {"race", 0.5}}));
  EXPECT_EQ(thresholds("smell"), (Thresholds{{"identity", 1}, {"race", 1}, {"perfume", 0.2}}));
  EXPECT_EQ(ann("smell baker"), "You smell bread and human from the baker.");
  EXPECT_EQ(world.Join("Sid", "", "sniffer")("smell baker"),
            "You smell bread from the baker; it is low.");

  const uint64_t stimuli = world.tallies.counts[Counter::kStimuli];
  ann("walk to 0 0");
  ann("look");
  EXPECT_EQ(world.tallies.counts[Counter::kStimuli], stimuli) << "rebuilt only on a change";
}

TEST(Descriptions, ShowClothesAndWounds) {
  Playground world(R"(
kinds:
  cloak: {is: item, wearable: true, colour: red, confers: [musty]}
  thorn: {use: {influence: scratched, lasts: 10 s}}
influences:
  musty: {smell: mothballs}
  scratched: {properties: {thumb: bleeding}, shows: {light: {thumb: 1}}}
places: {start: {size: [1, 1], population: [cloak, thorn]}}
)");
  Guest& ann = world.Join("Ann");
  Guest& bob = world.Join("Bob");
  ann("take cloak");
  bob.Read();
  EXPECT_EQ(bob("look ann"), "Ann, a human.");
  EXPECT_EQ(ann("wear cloak"), "You put on the red cloak.");
  ann("use thorn");
  EXPECT_EQ(bob.Read(),
            "Ann puts on a red cloak.\nYou smell mothballs from Ann.\nAnn uses a thorn.");
  EXPECT_THAT(bob("examine ann"),
              StartsWith("Ann, a human. Their thumb is bleeding. They are wearing a red cloak."));
  EXPECT_EQ(bob("take cloak"), "You cannot get at the red cloak.");
  world.Wait(std::chrono::seconds(10));
  ann("remove cloak");
  EXPECT_EQ(bob.Read(), "Ann takes off a red cloak.\nYou no longer smell mothballs from Ann.");
  EXPECT_THAT(bob("examine ann"), StartsWith("Ann, a human. You find Ann just "));
}

// What each of a few observers with this power of sight reads as Raoul eats, many times over.
std::set<std::string> ReadingsOfAMeal(double reception) {
  Playground world(OneFile({"human", "observer"}, fmt::format(R"(
actions: {{eat: {{subject: 0.01, action: 7, object: 1}}}}
kinds:
  observer: {{is: human, senses: {{sight: {}}}}}
  bread: {{is: item, edible: true, article: some}}
places: {{start: {{population: [{{kind: bread, count: 40}}]}}}}
)",
                                                              reception)));
  Guest& raoul = world.Join("Raoul");
  Guest& ann = world.Join("Ann", "", "observer");
  std::set<std::string> readings;
  for (int meal = 0; meal < 40; ++meal) {
    raoul("take bread");
    ann.Read();
    EXPECT_EQ(raoul("eat bread"), "You eat the bread.");
    readings.insert(ann.Read());
  }
  return readings;
}

TEST(PartialPerception, RaoulEatingBread) {
  using Readings = std::set<std::string>;
  EXPECT_EQ(ReadingsOfAMeal(10), Readings{"Raoul is eating some bread."});
  EXPECT_EQ(ReadingsOfAMeal(1), Readings{"Raoul is doing something with some bread."});
  EXPECT_THAT(ReadingsOfAMeal(0.1), AllOf(Each(StartsWith("Raoul ")), Each(Not(HasSubstr("bread"))),
                                          Each(Not(HasSubstr("eating"))),
                                          Contains("Raoul is doing something with something."),
                                          Contains("Raoul is threatening you with something.")));
  EXPECT_THAT(ReadingsOfAMeal(0.005),
              AllOf(Each(StartsWith("Somebody ")),
                    Contains("Somebody is doing something with something.")));
}

constexpr const char* kMoor = R"(
kinds:
  wolf: {is: creature, colour: grey, relative_size: 200, mistaken_for: [sheep]}
  sheep: {is: creature}
  peerer: {is: human, senses: {sight: 0.005}}
places:
  start: {exits: {east: fold}, population: [{kind: wolf, at: [0, 3]}]}
  fold: {exits: {west: start}}
)";

TEST(PartialPerception, AnErrorIsTheObserversOwnAndStable) {
  Playground world(OneFile({"peerer"}, kMoor));
  const auto beast = [](const Guest& guest) {
    for (const auto& [handle, thing] : guest.scene) {
      if (thing.motion().to().y() != 3) continue;
      v1::Thing anywhere = thing;
      anywhere.clear_handle();
      return anywhere;
    }
    return v1::Thing();
  };
  std::set<std::string> nouns;
  for (int i = 0; i < 12; ++i) {
    const std::string name = fmt::format("Peerer{}", i);
    Guest& guest = world.Join(name);
    const std::string first = beast(guest).DebugString();
    nouns.insert(beast(guest).noun());
    guest("east");
    guest("west");
    world.Restart();
    EXPECT_EQ(beast(world.Join(name)).DebugString(), first);
  }
  EXPECT_EQ(nouns, (std::set<std::string>{"", "sheep"}));
}

TEST(Language, AWolfIsHugeAndGreyUntilItIsMedor) {
  Playground world(OneFile({"human"}, kMoor));
  Guest& ann = world.Join("Ann");
  WalkTo(world, ann, "0 -3");
  WalkTo(world, ann, "0 -1");
  EXPECT_THAT(ann("look"), EndsWith("A huge grey wolf is standing a few meters in front of you."));
  EXPECT_EQ(ann("name huge wolf Medor"), "You will know the huge grey wolf as Medor.");
  EXPECT_THAT(ann("look"), EndsWith("Medor is standing a few meters in front of you."));
  EXPECT_EQ(ann("look medor"), "Medor, a huge grey wolf.");
  WalkTo(world, ann, "1 -1");
  EXPECT_THAT(ann("look"), EndsWith("Medor is standing a few meters to your left."));

  EXPECT_THAT(world.Connect("Bob").Read(),
              AllOf(HasSubstr("A huge grey wolf"), Not(HasSubstr("Medor"))));
  ann("focus hearing");
  EXPECT_THAT(ann("look"), AllOf(HasSubstr("wolf is standing"), Not(HasSubstr("Medor"))))
      << "its identity is not made out";
  EXPECT_EQ(ann("name wolf Rex, says \"hi\""), "A name is up to 40 letters, digits and blanks.");
}

TEST(Language, IsShortByDefaultAndLongOnRequest) {
  Playground world(R"(
kinds: {pie: {is: item, description: Its crust is latticed., smell: plums, shows: {smell: 0.09}}}
places: {start: {size: [1, 1], population: [{kind: pie, count: 3}]}}
)");
  Guest& ann = world.Join("Ann");
  EXPECT_THAT(ann("look"), AllOf(HasSubstr("Three pies are lying"), Not(HasSubstr("crust"))));
  EXPECT_THAT(ann("examine"), AllOf(HasSubstr(". Its crust is latticed."),
                                    EndsWith("You smell plums from the pie; it is low.")));
}

TEST(Names, AreLearntByIntroductionAndKept) {
  Playground world(std::vector<std::string>{
      "format: 1\nplayable: [{kind: pilgrim, start: start}]\nkinds: {pilgrim: {is: human, "
      "stranger: true}}",
      "places: {start: {exits: {east: road}}}", "places: {road: {exits: {west: start}}}"});
  Guest& ann = world.Join("Ann");
  Guest& bob = world.Join("Bob");
  ann("say Hello");
  EXPECT_EQ(bob.Read(), R"(A pilgrim says, "Hello")");
  EXPECT_EQ(bob("whisper ann hello"), R"(You find no "ann" here.)");
  EXPECT_EQ(ann("introduce myself"), "You introduce yourself as Ann.");
  EXPECT_EQ(bob.Read(), "A pilgrim introduces themself as Ann.");
  EXPECT_NE(bob.Find("Ann"), nullptr);
  EXPECT_THAT(ann.bytes, Not(HasSubstr("Bob")));

  Guest& cat = world.Join("Cat");
  EXPECT_EQ(cat("introduce pilgrim"), "You know no name for the pilgrim.");
  bob("introduce ann");
  EXPECT_EQ(cat.Read(), "A pilgrim introduces a pilgrim as Ann.");
  cat("east");
  ann("east");
  world.Restart();
  Guest& cat_again = world.Join("Cat");
  cat_again("close eyes");
  world.Join("Ann")("say Guess who");
  EXPECT_EQ(cat_again.Read(), R"(Ann says, "Guess who")") << "by her voice";
}

TEST(GraphicalClients, GetExtentsPositionsFacingSpeedAndAppearance) {
  Playground world(OneFile({"knight"}, R"(
kinds: {knight: {is: human, speed: 2 m/s, appearance: knight-3d}}
places:
  start: {size: [10, 6, 4], exits: {north: start, ladder: {to: start, at: [1, 2]}}}
)"));
  Guest& ann = world.Join("Ann");
  Guest& bob = world.Join("Bob");
  const v1::Surroundings& place = bob.percepts.front().view().place();
  EXPECT_EQ(place.extent().ShortDebugString(), "x: 10 y: 6 z: 4");
  EXPECT_EQ(place.exits(0).position().ShortDebugString(), "y: 3");
  EXPECT_EQ(place.exits(1).position().ShortDebugString(), "x: 1 y: 2");

  WalkTo(world, ann, "-4 0");
  const int64_t now = MillisOf(world.node().runtime().Now());
  ann("walk to 4 0");
  const v1::Thing& seen = *bob.Find("Ann");
  EXPECT_EQ(
      seen.motion().ShortDebugString(),
      fmt::format("from {{ x: -4 }} to {{ x: 12 }} start_ms: {} end_ms: {}", now, now + 8000));
  EXPECT_EQ(seen.facing(), 90);
  EXPECT_EQ(seen.speed(), 2);
  EXPECT_EQ(seen.appearance(), "knight-3d");
}

}  // namespace
}  // namespace umwelt
