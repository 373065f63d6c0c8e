// Energy, routines, herds and inheritance, each case with its opposite.
#include <cmath>

#include <fmt/format.h>

#include "actors/rules/core/traits.h"
#include "tests/play/minds/helpers.h"

namespace umwelt {
namespace {

using std::chrono::hours;
using std::chrono::minutes;
using std::chrono::seconds;
using testing::HasSubstr;
using testing::Not;

double HungerAfterEating(const std::string& food, const std::string& needs = "") {
  Playground world(fmt::format(R"(
kinds:
  food: {{is: item, edible: true, {}}}
  pig:
    is: animal
    mass: 100 kg
    brain: {{right: [{{needs: {{hunger: 10 min{}}}}}, {{forage: {{hungry: 0.99}}}}]}}
places: {{start: {{size: [2, 2], population: [pig, food]}}}}
)",
                               food, needs)
                       .c_str());
  EXPECT_TRUE(Within(world, minutes(11), [&] { return CountOf(world, "food") == 0; }));
  world.Wait(seconds(2));
  return std::stod(MemoryIn(Watch(world, "pig"), "needs.hunger"));
}

TEST(Energy, AMealGoesByTheMassOfTheFoodUnlessTheEaterHasNoAppetite) {
  EXPECT_NEAR(HungerAfterEating("mass: 200 g"), 0.9, 0.02);
  EXPECT_NEAR(HungerAfterEating("mass: 1 kg"), 0.5, 0.02);
  EXPECT_NEAR(HungerAfterEating("mass: 200 g, energy: 5"), 0.5, 0.02);
  EXPECT_NEAR(HungerAfterEating("mass: 5 kg"), 0, 0.02);
  EXPECT_NEAR(HungerAfterEating("mass: 5 kg", ", meal: 0.25"), 0.75, 0.02);
  EXPECT_NEAR(HungerAfterEating("mass: 200 g", ", appetite: 0"), 0, 0.02);
}

std::string Wolves(const char* more) {
  return fmt::format(R"(
kinds:
  mutton: {{is: item, edible: true, mass: 2 kg}}
  wolf:
    is: animal
    mass: 35 kg
    life: {{room: 1 m2}}
    brain:
      right:
        - needs: {{hunger: 10 min, starve: 5 min, lifespan: 15 min}}
        - grow: {{takes: 1 min}}
        - forage
      left: [{{breed: {{every: 1 min, crowd: 12}}}}]
places: {{start: {{size: [6, 6], population: [{{kind: wolf, count: 12}}{}]}}}}
)",
                     more);
}

TEST(Energy, WolvesWithNothingToEatButTheirDeadDieOutAndFedOnesDoNot) {
  Playground starved(Wolves("").c_str());
  starved.Wait(minutes(70));
  EXPECT_EQ(CountOf(starved, "wolf"), 0);
  EXPECT_TRUE(Chronicled(starved, "starved"));

  Playground fed(Wolves(", {kind: mutton, count: 10, respawn: 30 s}").c_str());
  fed.Wait(minutes(70));
  EXPECT_GE(CountOf(fed, "wolf"), 6);
}

TEST(Routines, AVillagerKeepsToTheClockAndABatToTheLight) {
  Playground world(std::vector<std::string>{
      "format: 1\nsettings: {day: 24 min}\nplayable: [{kind: human, start: start}]", R"(
kinds:
  smith:
    is: human
    knows: region
    brain: {right: [{routine: {at: inn, when: {hours: [18, 6]}, weight: 2}}, routine]}
  idler: {is: human, knows: region, brain: {right: [routine]}}
  bat:
    is: creature
    knows: region
    range: region
    brain: {right: [{routine: {at: meadow, when: {below: {light: 1}}, weight: 2}}, routine]}
places:
  start: {outdoors: true, exits: {north: inn, south: meadow}, population: [smith, idler, bat]}
  inn: {exits: {south: start}}
  meadow: {outdoors: true, exits: {north: start}}
)"});
  // The first day begins at sunrise, and an hour takes a minute.
  for (int day = 0; day < 2; ++day) {
    world.Wait(minutes(7));
    EXPECT_EQ(Where(world, "smith"), "start");
    EXPECT_EQ(Where(world, "bat"), "start");
    world.Wait(minutes(12));
    EXPECT_EQ(Where(world, "smith"), "inn");
    EXPECT_EQ(Where(world, "bat"), "meadow");
    EXPECT_EQ(Where(world, "idler"), "start");
    world.Wait(minutes(5));
  }
}

// The share of the time for which all four are in one Place.
double Togetherness(const char* loop) {
  Playground world(fmt::format(R"(
kinds:
  deer: {{is: creature, brain: {{right: [{{wander: {{every: 1 min, roam: 1}}}}{}]}}}}
places:
  start: {{exits: {{east: wood}}, population: [{{kind: deer, count: 4}}]}}
  wood: {{exits: {{west: start, east: glade}}}}
  glade: {{exits: {{west: wood}}}}
)",
                               loop)
                       .c_str());
  int together = 0;
  for (int i = 0; i < 100; ++i) {
    world.Wait(seconds(15));
    for (const char* place : {"start", "wood", "glade"})
      together += world.Contents(place).size() == 4 ? 1 : 0;
  }
  EXPECT_TRUE(Within(world, minutes(10), [&] { return !world.Contents("wood").empty(); }));
  return together / 100.0;
}

TEST(Herds, AHerdRoamsTogetherAndLonersScatter) {
  EXPECT_GT(Togetherness(", herd"), 0.7);
  EXPECT_LT(Togetherness(""), 0.2);
}

TEST(Herds, TheYoungKeepToTheirParentsAndNotToOthers) {
  Playground world(R"(
kinds:
  goose:
    is: animal
    life: {room: 200 m2}
    brain: {right: [{grow: {takes: 9 h}}, {breed: {every: 5 s}}, {herd: {family: true}}]}
places: {start: {size: [25, 25], population: [{kind: goose, count: 2}]}}
)");
  ASSERT_TRUE(Within(world, minutes(2), [&] { return CountOf(world, "goose") == 3; }));
  world.Wait(seconds(10));
  const auto birth = std::ranges::find(world.tallies.chronicle, v1::ChronicleEntry::TYPE_BIRTH,
                                       &v1::ChronicleEntry::type);
  const auto herds = [&](uint64_t id) {
    const v1::InspectResponse report = ReportOn(world, std::to_string(id));
    return std::ranges::any_of(report.mind().right().proposals(), [](const auto& proposal) {
      return proposal.title().starts_with("herd");
    });
  };
  EXPECT_TRUE(herds(birth->subject()));
  EXPECT_FALSE(herds(Watch(world, "goose").entities(0).id()));
}

// Only the sentry is near enough to the fox to fear it, and runs just out of its reach.
TEST(Herds, OneThatSeesDangerWarnsTheRestIfItsKindWarns) {
  for (const bool warns : {true, false}) {
    Playground world(fmt::format(R"(
kinds:
  fox: {{is: creature}}
  marmot:
    is: creature
    voice: {{loudness: 10}}
    feelings: {{fox: {{scared: 1}}}}
    brain: {{left: [{{flee: {{within: 4 m, warns: {}}}}}]}}
places:
  start:
    size: [20, 4]
    exits: {{down: burrow}}
    population: [{{kind: fox, at: [9, 0]}}, {{kind: marmot, at: [7, 0]}}, {{kind: marmot, at: [-5, 0]}}]
  burrow: {{}}
)",
                                 warns)
                         .c_str());
    world.Wait(seconds(25));
    EXPECT_EQ(Chronicled(world, "fled on a warning"), warns);
    EXPECT_EQ(world.Contents("burrow").size(), warns ? 1 : 0);
  }
}

// The mean speed of the herd after an hour, as a factor on its kind's. On the open plain, the wolf
// catches only those that are slower than itself.
double SpeedOfHerd(bool hunted) {
  Playground world(fmt::format(R"(
media: {{light: {{near: 500}}}}
kinds:
  deer:
    is: animal
    mass: 20 kg
    life: {{carcass: none, inherits: {{speed: 0.25}}}}
    feelings: {{wolf: {{scared: 1}}}}
    brain:
      right: [{{needs: {{lifespan: 12 min}}}}, {{grow: {{takes: 1 min}}}}, {{flee: {{within: 8 m}}}}]
      left: [{{breed: {{every: 1 min, crowd: 14}}}}]
  wolf: {{is: animal, mass: 60 kg, speed: 1.75 m/s, brain: {{right: [{{hunt: {{prey: deer}}}}]}}}}
places:
  start: {{size: [600, 600], population: [{{kind: deer, count: 14, at: [0, 0]}}{}]}}
)",
                               hunted ? ", wolf" : "")
                       .c_str());
  world.Wait(hours(1));
  double sum = 0;
  for (const v1::Row& row : world.Rows()) {
    if (row.state().kind() == "deer") sum += std::log(TraitOf(row.state().traits(), kSpeedTrait));
  }
  EXPECT_GE(CountOf(world, "deer"), 8);
  return std::exp(sum / static_cast<double>(CountOf(world, "deer")));
}

TEST(Inheritance, AHerdGrowsFasterUnderHuntingAndNotWithoutIt) {
  EXPECT_GT(SpeedOfHerd(true), 1.3);
  EXPECT_NEAR(SpeedOfHerd(false), 1, 0.2);
}

TEST(Inheritance, TheYoungVaryOnlyInWhatTheBuilderNamesAndKeepItOverARestart) {
  Playground world(R"(
kinds:
  vole:
    is: animal
    life: {inherits: {sight: 0.2}}
    brain: {right: [{grow: {takes: 9 h}}, {breed: {every: 5 s}}]}
places: {start: {size: [4, 3], population: [{kind: vole, count: 2}]}}
)");
  ASSERT_TRUE(Within(world, minutes(2), [&] { return CountOf(world, "vole") == 3; }));
  const auto birth = std::ranges::find(world.tallies.chronicle, v1::ChronicleEntry::TYPE_BIRTH,
                                       &v1::ChronicleEntry::type);
  const std::string young = std::to_string(birth->subject());
  world.Restart();
  world.Wait(seconds(2));
  const v1::InspectResponse report = ReportOn(world, young);
  ASSERT_EQ(report.mind().traits_size(), 1);
  EXPECT_EQ(report.mind().traits(0).name(), "sight");
  EXPECT_THAT(report.mind().traits(0).number(),
              testing::AllOf(testing::Gt(1 / 1.2), testing::Lt(1.2), testing::Ne(1)));
  EXPECT_EQ(Watch(world, "vole").mind().traits_size(), 0);
}

TEST(Feelings, AnEmpathSensesWhatACreatureFeelsWhateverItFeigns) {
  Playground world(std::vector<std::string>{R"(
format: 1
playable: [{kind: human, start: start}, {kind: empath, start: start}]
kinds:
  empath: {is: human, senses: {feeling: 1}}
  flatterer:
    is: human
    mood: {angry: 0.8}
    feigns: {tender: 0.8}
    believes: {food: start}
    brain: {left: [answer]}
places: {start: {size: [2, 2], population: [flatterer]}}
)"});
  Guest& ann = world.Join("Ann");
  Guest& eve = world.Join("Eve", "", "empath");
  world.Wait(seconds(2));
  EXPECT_THAT(eve.Read() + eve("look"), HasSubstr("You sense anger from the flatterer."));
  EXPECT_THAT(Converse(world, eve, "ask flatterer about food"), HasSubstr("tells you tenderly"));
  EXPECT_THAT(eve("examine flatterer"), HasSubstr("anger"));
  EXPECT_THAT(ann("examine flatterer"), Not(HasSubstr("anger")));
  EXPECT_THAT(ann.bytes, Not(HasSubstr("anger")));
}

}  // namespace
}  // namespace umwelt
