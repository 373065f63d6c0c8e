#include "tests/play/perception/helpers.h"

namespace umwelt {
namespace {

using std::chrono::hours;
using std::chrono::minutes;
using testing::AllOf;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

constexpr const char* kCave = R"(
format: 1
playable: [{kind: human, start: start, kit: [torch]}, {kind: viper, start: start}]
kinds:
  torch: {is: item, flame: {burns: 6 h}}
  cube: {colour: white}
  soot: {visibility: 0.02}
  red-lamp: {is: item, flame: {colour: red}}
  blue-lamp: {is: item, flame: {colour: blue}}
  yellow-lamp: {is: item, flame: {colour: yellow}}
  box: {container: true, state: open}
  viper: {is: creature, senses: {sight: none, infrared: 1}}
places:
  start:
    name: A Cave
    dark: true
    details: {painting: A bison.}
    exits: {up: meadow}
    population: [cube, soot, red-lamp, blue-lamp, yellow-lamp, box]
  meadow: {name: A Meadow, outdoors: true, exits: {down: start}}
)";

TEST(Darkness, HidesWhatMakesNoLightButNotWhatYouCarryOrTheWayOut) {
  Playground world(kCave);
  Guest& ann = world.Connect("Ann");
  EXPECT_EQ(ann.Read(), "It is too dark to see.\nExits: up.");
  EXPECT_EQ(ann("look painting"), R"(You find no "painting" here.)");
  EXPECT_EQ(ann("i"), "You are carrying:\n  a torch");
  EXPECT_THAT(ann.bytes, AllOf(Not(HasSubstr("Cave")), Not(HasSubstr("cube"))));
  EXPECT_EQ(Why(world, "Ann", "cube", "light").verdict(),
            "no light falls on it, or it gives none back");

  EXPECT_THAT(ann("light torch"),
              AllOf(StartsWith("You light the torch.\nA Cave"), HasSubstr("A white cube")));
  EXPECT_EQ(ann("look painting"), "A bison.");
  EXPECT_EQ(Why(world, "Ann", "cube", "light").intensity(), 3);
  EXPECT_DOUBLE_EQ(Why(world, "Ann", "soot", "light").intensity(), 3 * 0.02);

  ann("put torch in box");
  EXPECT_THAT(ann("close box"), HasSubstr("It is too dark to see."));
}

TEST(Darkness, AWarmBodyShowsToInfravision) {
  Playground world(kCave);
  Guest& ann = world.Join("Ann");
  Guest& viper = world.Join("Sid", "", "viper");
  EXPECT_EQ(ann.Find("viper"), nullptr);
  ann("up");
  EXPECT_EQ(viper.Read(), "A human leaves upward.");
}

TEST(Torches, BurnForSixHoursInAllAndTheirEndIsSeen) {
  Playground world(kCave);
  Guest& ann = world.Join("Ann");
  ann("light torch");
  world.Wait(hours(2));
  ann("put out torch");
  world.Wait(hours(9));
  ann("light torch");
  world.Crash();
  Guest& again = world.Join("Ann");
  Guest& bob = world.Join("Bob");
  world.Wait(hours(4) - minutes(1));
  EXPECT_EQ(bob.Read(), "");
  world.Wait(minutes(1));
  EXPECT_EQ(bob.Read(), "A torch burns out.\nIt is too dark to see.\nExits: up.");
  again.Read();
  EXPECT_EQ(again("light torch"), "There is nothing left to burn.");
  EXPECT_EQ(again("i"), "You are carrying:\n  a burnt-out torch");
}

TEST(Colour, AWhiteCubeTakesTheColourOfTheLight) {
  Playground world(kCave);
  Guest& ann = world.Join("Ann");
  ann("light torch");
  ann("light red");
  ann("extinguish torch");
  EXPECT_EQ(ann("look cube"), "A red cube.");
  ann("light blue");
  ann("light yellow");
  ann("extinguish red");
  EXPECT_EQ(ann("look green"), "A green cube.");
  EXPECT_EQ(ann.Find("cube")->impressions_size(), 1) << "one stimulus";
  EXPECT_EQ(Why(world, "Ann", "cube", "light").intensity(), 3) << "whatever its colour";
}

TEST(Faces, ReadExactlyAtFiveMetresAtNoonAndByATorchButNotByTheMoon) {
  Playground world(kCave);
  Guest& ann = world.Join("Ann");
  Guest& bob = world.Join("Bob");
  const auto stand_apart = [&] {
    WalkTo(world, ann, "-2.5 0");
    WalkTo(world, bob, "2.5 0");
  };
  ann("light torch");
  stand_apart();
  EXPECT_NE(ann.Find("Bob"), nullptr);
  EXPECT_DOUBLE_EQ(Why(world, "Ann", "Bob", "light").reception(), 1);

  ann("extinguish torch");
  ann("up");
  bob("up");
  stand_apart();
  EXPECT_NE(ann.Find("Bob"), nullptr);
  EXPECT_EQ(Why(world, "Ann", "Bob", "light").intensity(), 100);
  EXPECT_DOUBLE_EQ(Why(world, "Ann", "Bob", "light").reception(), 1);

  world.Wait(minutes(80));
  ann.Read();
  EXPECT_THAT(ann("look"), AllOf(StartsWith("A Meadow"), HasSubstr("A human is standing")));
  world.Wait(minutes(40));
  EXPECT_NE(ann.Find("Bob"), nullptr) << "the next day";
}

TEST(Distance, ThingsAreToldAsTheyComeToBeMadeOut) {
  Playground world(R"(
kinds: {well: {}, torch: {is: item, flame: {}}, gem: {glow: 0.01}, rock: {}}
places:
  start: {size: [200, 2], exits: {down: {to: pit, at: [-16, 0]}}, population: [{kind: well, at: [0, 0]}]}
  pit: {dark: true, size: [2, 2], population: [gem, rock, torch]}
)");
  Guest& ann = world.Join("Ann");
  WalkTo(world, ann, "-100 0");
  ann("walk to 100 0");
  world.Wait(std::chrono::seconds(60));
  EXPECT_EQ(ann.Read(), "A well is some way in front of you.");

  ann("down");
  EXPECT_EQ(ann.Find("rock"), nullptr);
  EXPECT_THAT(ann("light third thing"), AllOf(HasSubstr("A gem is "), HasSubstr("A rock is ")));
}

TEST(Days, GoOnAcrossARestart) {
  Playground world(kCave);
  world.Wait(minutes(80));
  world.Restart();
  EXPECT_THAT(world.Connect("Ann", "meadow").Read(), HasSubstr("You see moonlight."));
}

TEST(Darkness, TheExplanationOfAGestureHasItsWords) {
  Playground world(kCave);
  Guest& ann = world.Join("Ann", "meadow");
  world.Join("Bob", "meadow");
  ann("emote waves");
  const v1::StimulusReport gesture = Why(world, "Bob", "Ann", "light");
  ASSERT_EQ(gesture.verb(), "emote");
  const v1::AttributeReport& words = *gesture.attributes().rbegin();
  EXPECT_EQ(words.name(), "words");
  EXPECT_EQ(words.threshold(), 0.1);
  EXPECT_EQ(words.read(), "waves");
}

TEST(LookingThroughAnExit, ShowsWhatIsLitBeyondItAndOnlyThen) {
  Playground world(kCave);
  Guest& ann = world.Join("Ann", "meadow");
  Guest& bob = world.Join("Bob");
  EXPECT_EQ(ann("look down"), "It is dark that way.");
  EXPECT_EQ(bob("look up"), "That way lies a Meadow. You see Ann there.");
  EXPECT_EQ(bob.percepts.back().description().contents(0).handle(), 0);
  ann("emote waves");
  EXPECT_EQ(bob.Read(), "");
  EXPECT_EQ(bob("look"), "It is too dark to see.\nExits: up.");
}

}  // namespace
}  // namespace umwelt
