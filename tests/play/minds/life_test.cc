#include "tests/play/minds/helpers.h"

namespace umwelt {
namespace {

using std::chrono::minutes;
using std::chrono::seconds;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::UnorderedElementsAre;

TEST(Life, PlantsGrowAndSeedUnwatchedAsFarAsThereIsRoomUnderTheSameSky) {
  Playground world(std::vector<std::string>{R"(
kinds:
  fern:
    is: plant
    life: {room: 16 m2}
    brain: {right: [{grow: {takes: 30 s}}, {seed: {every: 10 s}}]}
places:
  start: {outdoors: true, exits: {north: bank, south: hut, east: abroad}, population: [fern]}
  bank: {outdoors: true, size: [4, 4]}
  hut: {}
)",
                                            "places: {abroad: {outdoors: true}}"});
  Guest& ann = world.Join("Ann");
  ASSERT_TRUE(Within(world, seconds(15), [&] { return CountOf(world, "fern") == 2; }));
  world.Settle();
  EXPECT_THAT(ann.Read(), HasSubstr("A tiny fern springs up."));
  ann.HangUp();
  world.Wait(minutes(10));
  EXPECT_THAT(world.Contents("start"), ElementsAre("fern", "fern", "fern"));
  EXPECT_THAT(world.Contents("bank"), ElementsAre("fern"));
  EXPECT_EQ(CountOf(world, "fern"), 4);
  EXPECT_EQ(world.tallies.counts[Counter::kBirths], 3);
  EXPECT_THAT(world.Connect("Ann").Read(), HasSubstr("Three ferns are growing"));
}

constexpr const char* kPaddock = R"(
kinds:
  bell: {is: item}
  fern: {is: plant, life: {bite: 0.25}, brain: {right: [{grow: {takes: 30 s}}]}}
  goat:
    is: animal
    mass: 30 kg
    shape: quadruped
    contents: [bell]
    brain: {both: [{needs: {hunger: 1 min, starve: 30 s}}, {forage: {eats: fern}}]}
  ewe: {is: goat, contents: []}
places:
  start: {population: [goat]}
  field: {population: [ewe, fern]}
)";

TEST(Life, AnAnimalWithNoFoodStarvesAndLeavesACarcassThatRotsAndItsBelongings) {
  Playground world(kPaddock);
  Guest& ann = world.Join("Ann");
  world.Wait(seconds(55));
  EXPECT_EQ(ann.Read(), "");
  world.Wait(seconds(40));
  EXPECT_THAT(ann.Read(),
              testing::AllOf(HasSubstr("A goat dies."), HasSubstr("A goat carcass is lying")));
  EXPECT_THAT(world.Contents("start"), UnorderedElementsAre("Ann", "bell", "carcass/goat"));
  EXPECT_THAT(ann("take carcass"), HasSubstr("heavy"));
  ann("drop carcass");

  world.Crash();
  world.Wait(minutes(10));
  EXPECT_EQ(CountOf(world, "carcass/goat"), 0);
  EXPECT_EQ(CountOf(world, "ewe"), 1) << "it has grazed";
  EXPECT_THAT(world.AuditProblems(), IsEmpty());
}

TEST(Life, NobodyHungersOrAgesWhileTheWorldIsStopped) {
  Playground world(kPaddock);
  world.Wait(seconds(20));
  world.Restart({}, std::chrono::hours(48));
  world.Wait(seconds(20));
  EXPECT_NEAR(Watch(world, "goat").mind().age_seconds(), 40, 2);
}

TEST(Life, AHunterKillsAndEatsItsPreyButNotWhatItHasNoTasteFor) {
  Playground world(R"(
kinds:
  mouse: {is: animal, mass: 20 g, shape: quadruped}
  toad: {is: mouse}
  owl: {is: animal, mass: 1 kg, brain: {right: [{needs: {hunger: 20 s}}, forage, {hunt: {prey: toad}}]}}
places:
  start: {size: [16, 16], population: [mouse, toad, owl]}
)");
  Guest& ann = world.Join("Ann");
  world.Wait(minutes(2));
  const std::string read = ann.Read();
  EXPECT_THAT(read, HasSubstr("An owl attacks a toad.\nA toad dies."));
  EXPECT_THAT(read, HasSubstr("An owl is eating a toad carcass."));
  EXPECT_THAT(world.Contents("start"), UnorderedElementsAre("Ann", "mouse", "owl"));
}

TEST(Life, WithNoDietABeastGrazesAndHuntsOnlyWhatItCanEat) {
  Playground world(R"(
kinds:
  fern: {is: plant, life: {bite: 1}}
  child: {is: human, mass: 20 kg, life: {}, brain: {right: [forage]}}
  lamb: {is: animal, mass: 10 kg}
  bear: {is: animal, mass: 200 kg, brain: {right: [forage, hunt]}}
places:
  start: {population: [child, lamb, fern, bear]}
  nursery: {population: [child, fern]}
)");
  world.Wait(minutes(2));
  EXPECT_THAT(world.Contents("start"), UnorderedElementsAre("child", "bear"));
  EXPECT_THAT(world.Contents("nursery"), UnorderedElementsAre("child", "fern"));
}

TEST(Life, WhatItHasAlwaysBelievedOutlastsABareLarder) {
  Playground world(R"(
kinds:
  bun: {is: item, edible: true}
  boy: {is: human, knows: region, believes: {food: larder}, brain: {right: [forage]}}
places:
  start: {exits: {east: larder}, population: [boy]}
  larder: {exits: {west: start}, population: [bun]}
)");
  world.Wait(minutes(1));
  EXPECT_EQ(CountOf(world, "bun"), 0);
  EXPECT_EQ(BeliefIn(Watch(world, "boy").mind(), "food")->information().text(), "larder");
}

TEST(Life, TwoLoopsOfOneNameKeepTheirOwnTime) {
  Playground world(R"(
kinds:
  mouse: {is: creature, brain: {right: [{wander: {every: 1 ms, roam: 0}}, {wander: {every: 10 s, roam: 1, weight: 2}}]}}
places: {start: {exits: {down: hole}, population: [mouse]}, hole: {}}
)");
  EXPECT_TRUE(Within(world, seconds(20), [&] { return Where(world, "mouse") == "hole"; }));
}

TEST(Life, TwoBreedUntilTheyAreCrowdedAndOneAloneDoesNot) {
  Playground world(R"(
kinds:
  vole: {is: animal, mass: 30 g, brain: {right: [{grow: {takes: 20 s}}, {breed: {every: 30 s, crowd: 3}}]}}
  shrew: {is: vole}
places:
  start: {population: [{kind: vole, count: 2}, shrew]}
)");
  world.Wait(minutes(10));
  EXPECT_THAT(CountOf(world, "vole"), testing::AllOf(testing::Ge(4), testing::Le(6)));
  EXPECT_EQ(CountOf(world, "shrew"), 1);
}

TEST(Life, ATiredCreatureGoesHomeAndSitsUntilItIsFresh) {
  Playground world(R"(
kinds:
  stool: {seat: true, material: wood, mass: 5 kg, capacity: 100 l, max_weight: 100 kg}
  ploughman:
    is: human
    brain:
      right: [{needs: {fatigue: 2 min}}, {rest: {takes: 20 s, at_home: true}}]
      left: [{wander: {every: 2 s, roam: 1, when: {at: home}}}]
places:
  start: {exits: {north: field}, population: [ploughman, stool]}
  field: {exits: {south: start}}
)");
  const auto seated = [&] { return Watch(world, "ploughman").entities(0).seat() != 0; };
  EXPECT_TRUE(Within(world, seconds(10), [&] { return Where(world, "ploughman") == "field"; }));
  EXPECT_TRUE(Within(world, seconds(120), seated));
  EXPECT_FALSE(Within(world, seconds(15), [&] { return !seated(); }));
  EXPECT_TRUE(Within(world, seconds(20), [&] { return Where(world, "ploughman") == "field"; }));
}

TEST(Life, APlacedCreatureRespawnsWhereverItDiesWhateverMessageIsLost) {
  const std::vector<std::string> regions = {R"(
kinds:
  moth: {is: animal, mass: 1 g, brain: {right: [{wander: {every: 2 s, roam: 1}}]}}
places:
  nest: {exits: {east: start}, population: [{kind: moth, respawn: 1 min}]}
)",
                                            "places: {start: {size: [2, 2]}}"};
  for (int steps = 0; steps < 24; steps += 2) {
    Playground world(regions);
    Guest& ann = world.Join("Ann");
    ASSERT_TRUE(Within(world, seconds(10), [&] { return ann.Find("moth") != nullptr; }));
    ann.Send("attack moth");
    world.node().runtime().Step(steps);
    world.Crash();
    world.Wait(seconds(90));
    EXPECT_EQ(CountOf(world, "moth"), 1) << steps;
    EXPECT_THAT(world.AuditProblems(), IsEmpty());
    if (steps == 22) {
      EXPECT_EQ(CountOf(world, "carcass/moth"), 1);
    }
  }
}

TEST(Life, WhatARespawnWillReplaceRotsUnlessSomebodyTakesIt) {
  Playground world(R"(
kinds:
  hat: {is: item}
  coin: {is: item}
  guard: {is: animal, mass: 70 kg, life: {might: 0.001, carcass: none}, contents: [{kind: hat, count: 2}]}
places:
  start: {size: [2, 2], population: [coin, {kind: guard, respawn: 1 h}]}
)");
  Guest& ann = world.Join("Ann");
  for (const char* line :
       {"take coin", "give coin to guard", "attack guard", "take hat", "drop hat"})
    ann(line);
  world.Restart();
  world.Wait(minutes(31));
  EXPECT_THAT(world.Contents("start"), UnorderedElementsAre("hat", "coin"));
}

TEST(Life, NothingStarvesForWantOfSense) {
  const std::string brain =
      "brain: {right: [{needs: {hunger: 1 min, starve: 1 min}}, forage, flee]}";
  Playground world(std::vector<std::string>{
      "format: 1\nsettings: {reach: 1 m}\nplayable: [{kind: human, start: start}]",
      R"(
influences: {waxen: {seems: apple}}
kinds:
  apple: {is: item, edible: true, mass: 100 g, energy: 10}
  fake: {is: item, influences: [waxen]}
  dog: {is: creature}
  eater: {is: animal, mass: 50 kg, knows: region, feelings: {dog: {scared: 1}}, )" +
          brain + R"(}
  cornered: {is: eater, contents: [{kind: apple, count: 9}]}
  fooled: {is: eater, believes: {food: store}}
places:
  start: {population: [{kind: eater, at: [0, 0]}, {kind: apple, count: 9, at: [1.3, 0]}]}
  pen: {population: [cornered, dog]}
  shop: {size: [3, 3], exits: {east: store}, population: [fooled, {kind: fake, count: 40}]}
  store: {population: [{kind: apple, count: 9}]}
)"});
  world.Wait(minutes(4));
  EXPECT_EQ(world.tallies.counts[Counter::kDeaths], 0);
}

TEST(Life, ATiredCreatureDoesNotGoHomeToWhatItHasFled) {
  Playground world(std::vector<std::string>{R"(
kinds:
  dog: {is: creature}
  cat:
    is: creature
    feelings: {dog: {scared: 1}}
    brain: {right: [{needs: {fatigue: 5 s}}, flee, {rest: {at_home: true}}]}
places: {start: {exits: {up: roof}, population: [cat, dog]}}
)",
                                            "places: {roof: {exits: {down: start}}}"});
  world.Wait(seconds(100));
  EXPECT_EQ(world.tallies.counts[Counter::kCrossings], 1);
}

std::vector<std::string> Arena(const std::string& death) {
  return {"format: 1\nplayable:\n  - {kind: knight, start: start, kit: [sword]" + death +
              "}\n  - {kind: giant, start: start}\n",
          R"(
kinds:
  sword: {is: item}
  coin: {is: item}
  knight: {is: human, life: {}}
  giant: {is: human, mass: 70 kg, life: {might: 1000000}}
  ghost: {is: creature}
places:
  start: {size: [2, 2], population: [coin, ghost]}
)",
          "places: {temple: {}}"};
}

TEST(Life, TheWorldFilesSayWhatFollowsAPlayersDeath) {
  struct Case {
    std::string death, wakes;
    std::vector<std::string> has;
    size_t swords;
  };
  for (const Case& each :
       {Case{"", "start", {"Ann"}, 1},
        Case{", death: {wakes: temple, with: kit}", "temple", {"Ann", "Ann/sword"}, 2},
        Case{", death: {with: belongings}", "start", {"Ann", "Ann/sword", "Ann/coin"}, 1}}) {
    Playground world(Arena(each.death));
    Guest& ann = world.Join("Ann");
    Guest& gog = world.Join("Gog", "", "giant");
    ann("take coin");
    gog.Send("attack Ann");
    ann.Send("say Mercy");
    world.Settle();
    EXPECT_THAT(ann.Read(), HasSubstr("Gog attacks you.\nYou die."));
    EXPECT_EQ(ann.results.size(), 2) << "what was under way is answered all the same";
    EXPECT_THAT(world.Contents(each.wakes), Contains("Ann"));
    EXPECT_THAT(world.Contents("Ann"), testing::UnorderedElementsAreArray(each.has));
    EXPECT_THAT(world.Contents("start"), Contains("carcass/knight"));
    EXPECT_EQ(CountOf(world, "sword"), each.swords);
    EXPECT_EQ(ann("say Again"), "You say, \"Again\"");
    EXPECT_THAT(world.AuditProblems(), IsEmpty());
  }
}

TEST(Life, WhatHasNoLifeCannotBeKilledAndBlowsTakeTime) {
  Playground world(Arena(""));
  Guest& gog = world.Join("Gog", "", "giant");
  EXPECT_EQ(gog("attack ghost"), "You attack the ghost.");
  EXPECT_EQ(gog("attack ghost"), "You have yet to recover from your last blow.");
  EXPECT_EQ(gog("attack coin"), "You cannot attack the coin.");
  EXPECT_EQ(CountOf(world, "ghost"), 1);
}

TEST(Life, APlaceListsItsOpportunitiesAndAnOperatorSeesACreatureChoose) {
  Playground world(R"(
kinds:
  bell: {offers: {ring: {do: touch, lasts: 1 min}, toll: {do: touch, when: tired}}}
  ringer: {is: creature, offers: {talk: none, attack: none}, brain: {right: [{socialise: {every: 1 s}}]}}
places:
  start:
    offers: {sing: {do: emote, words: sings, intimacy: 1}}
    population: [ringer, {kind: bell, at: [1, 2]}]
)");
  world.Wait(seconds(10));
  v1::InspectRequest request;
  request.set_subject("start");
  const v1::InspectResponse place = *world.node().Admin<v1::InspectResponse>(request);
  ASSERT_EQ(place.opportunities_size(), 3);
  EXPECT_EQ(place.opportunities(0).category(), "place");
  const v1::InspectResponse ringer = Watch(world, "ringer");
  const v1::OpportunityReport& ring = place.opportunities(1);
  EXPECT_EQ(ring.key() + ' ' + ring.category(), "ring thing");
  EXPECT_EQ(ring.position().y(), 2);
  EXPECT_THAT(ring.users(), ElementsAre(ringer.entities(0).id()));

  const v1::MindReport::Choice& choice = ringer.mind().choices(0);
  EXPECT_EQ(choice.goal(), "ring: a bell");
  EXPECT_THAT(choice.filters(2).removed(), ElementsAre("toll: a bell"));
  EXPECT_THAT(choice.filters(3).removed(), ElementsAre("sing: this Place"));
  EXPECT_TRUE(ringer.mind().right().proposals(1).won());
}

}  // namespace
}  // namespace umwelt
