#include <fmt/format.h>

#include "actors/rules/language/text.h"
#include "tests/play/perception/helpers.h"

namespace umwelt {
namespace {

using std::chrono::seconds;
using testing::AllOf;
using testing::EndsWith;
using testing::HasSubstr;
using testing::Not;

TEST(Media, AreAnOpenSetWithSixteenBuiltIn) {
  std::string senses;
  const std::vector<std::string> media = {
      "light", "infrared",  "ultraviolet", "sound",    "infrasound", "ultrasound",
      "touch", "taste",     "smell",       "magnetic", "electric",   "life",
      "magic", "invisible", "telepathy",   "feeling",  "tremor"};
  for (const std::string& medium : media) senses += fmt::format("{}: 1, ", medium);
  Playground world(OneFile({"human", "sensitive"}, fmt::format(R"(
media: {{tremor: {{near: 5 m}}}}
kinds: {{sensitive: {{creature: true, senses: {{{}}}}}}}
places: {{start: {{}}}}
)",
                                                               senses)));
  Guest& ann = world.Join("Ann");
  Guest& sue = world.Join("Sue", "", "sensitive");
  std::vector<std::string> human_gets;
  for (const std::string& medium : media) {
    Emit(world, "start", SignalOf(medium, 1, "a sign"));
    EXPECT_THAT(sue.Read(), EndsWith(" a sign.")) << medium;
    if (!ann.Read().empty()) human_gets.push_back(medium);
  }
  EXPECT_THAT(human_gets, testing::ElementsAre("light", "sound", "touch", "taste", "smell"));
}

TEST(Media, TouchAndTasteNeedContact) {
  Playground world(R"(
kinds:
  loaf: {is: item, feel: warm, taste: rye}
  moon: {feel: cold}
places: {start: {size: [60, 2], population: [{kind: loaf, at: [-29, 0]}, {kind: moon, at: [0, 0]}]}}
)");
  Guest& ann = world.Join("Ann");
  WalkTo(world, ann, "-25 0");
  EXPECT_THAT(ann.bytes, AllOf(Not(HasSubstr("warm")), Not(HasSubstr("rye"))));
  EXPECT_EQ(ann("touch loaf"), "You touch the loaf.\nThe loaf feels warm.");
  ann("take loaf");
  EXPECT_THAT(ann.bytes, Not(HasSubstr("rye")));
  EXPECT_EQ(ann("taste loaf"), "You taste the loaf.\nThe loaf tastes of rye.");
  EXPECT_EQ(ann("touch moon"), "The moon is too far away. Walk to it first.");
}

TEST(Media, AnActionFromAfarTouchesNobodyAndTellsNothingOfItsObject) {
  Playground world(R"(
kinds: {tower: {}}
places: {start: {size: [200, 2], population: [{kind: tower, at: [100, 0]}]}}
)");
  Guest& ann = world.Join("Ann", "start");
  Guest& bob = world.Join("Bob");
  WalkTo(world, ann, "0 0");
  WalkTo(world, bob, "1 0");
  bob("close eyes");
  ann.Read();
  EXPECT_EQ(ann("threaten bob"), "You threaten Bob.");
  EXPECT_EQ(bob.Read(), "");
  EXPECT_EQ(ann("walk to something"), "You walk toward something.");
}

TEST(Reception, IsIntensityTimesPowerDownToAFloor) {
  Playground world(OneFile({"hound"}, R"(
kinds: {hound: {is: creature, senses: {hearing: 10}}}
places: {start: {}}
)"));
  Guest& rex = world.Join("Rex");
  Emit(world, "start", SignalOf("sound", 0.1, "a mouse"));
  EXPECT_EQ(rex.Read(), "You hear a mouse.");
  EXPECT_DOUBLE_EQ(Why(world, "Rex", "sound", "sound").reception(), 1);
  Emit(world, "start", SignalOf("sound", 10, "a drum"));
  EXPECT_EQ(rex.Read(), "You hear a drum; it is strong.");
  EXPECT_DOUBLE_EQ(Why(world, "Rex", "sound", "sound").reception(), 100);
  Emit(world, "start", SignalOf("sound", 0.0001, "a moth"));
  EXPECT_EQ(rex.Read(), "You hear something; it is very weak.");
  Emit(world, "start", SignalOf("sound", 0.00009, "a mite"));
  EXPECT_EQ(rex.Read(), "");
  EXPECT_EQ(Why(world, "Rex", "sound", "sound").verdict(), "too faint to perceive at all");
}

TEST(Reception, FallsWithDistanceAndSpeechLosesWords) {
  Playground world("places: {start: {size: [80, 2]}}");
  Guest& ann = world.Join("Ann");
  Guest& bob = world.Join("Bob");
  WalkTo(world, ann, "-15 0");
  WalkTo(world, bob, "15 0");
  const std::string speech = "one two three four five six seven eight nine ten eleven twelve";
  ann("say " + speech);
  const std::string heard = bob.percepts.back().event().words();
  EXPECT_THAT(heard, HasSubstr("..."));
  for (const std::string& word : SplitWords(heard)) EXPECT_THAT(speech + " ...", HasSubstr(word));

  const v1::StimulusReport why = Why(world, "Bob", "sound", "sound");
  EXPECT_EQ(why.distance(), 30);
  EXPECT_DOUBLE_EQ(why.intensity(), 1) << "the Place changes no stimulus";
  EXPECT_DOUBLE_EQ(why.reception(), 1.0 / 9);
}

struct DazzleCase {
  double strongest, power, control, reception;
};

class Dazzling : public testing::TestWithParam<DazzleCase> {};

INSTANTIATE_TEST_SUITE_P(Worked, Dazzling,
                         testing::Values(DazzleCase{10, 1, 1, 0.1}, DazzleCase{10, 10, 1, 1},
                                         DazzleCase{10, 100, 1, 10}, DazzleCase{10, 100, 2, 1},
                                         DazzleCase{100, 100, 2, 0.01},
                                         DazzleCase{100, 1, 0.5, 0.1}, DazzleCase{0.5, 1, 1, 1}));

TEST_P(Dazzling, GivesTheReceptionOfANormalStimulus) {
  const auto [strongest, power, control, reception] = GetParam();
  Playground world(OneFile({"listener"}, fmt::format(R"(
kinds: {{listener: {{is: human, senses: {{hearing: {{power: {}, dazzle_control: {}}}}}}}}}
places: {{start: {{ambient: [{{medium: sound, intensity: {}, what: a waterfall}}]}}}}
)",
                                                     power, control, strongest)));
  world.Join("Ann");
  world.Join("Bob")("say Hello");
  EXPECT_NEAR(Why(world, "Ann", "Bob", "sound").reception(), reception, 1e-12);
}

TEST(Dazzle, TheSunHidesTheStars) {
  Playground world(
      "places: {start: {outdoors: true, ambient: [{medium: light, intensity: 0.05, what: the "
      "stars}]}}");
  Guest& ann = world.Join("Ann");
  EXPECT_THAT(ann("sense sight"), AllOf(HasSubstr("the light of day"), Not(HasSubstr("stars"))));
  EXPECT_EQ(Why(world, "Ann", "light", "light").strongest(), 100);
  world.Wait(std::chrono::minutes(80));
  EXPECT_THAT(ann.Read(), HasSubstr("You see moonlight."));
  EXPECT_THAT(ann("sense sight"), HasSubstr("You see the stars."));
}

TEST(Dazzle, AThunderclapDeafensNobodyButALastingRoarDoesUntilItEnds) {
  Playground world("places: {start: {}}");
  Guest& ann = world.Join("Ann");
  Guest& bob = world.Join("Bob");
  Emit(world, "start", SignalOf("sound", 1000, "thunder"));
  ann("say Goodness");
  EXPECT_EQ(bob.Read(), "You hear thunder; it is very strong.\nAnn says, \"Goodness\"");

  Emit(world, "start", SignalOf("sound", 100, "a roar", 5));
  ann("say Goodness");
  EXPECT_EQ(bob.Read(), "You hear a roar.\nAnn says something.");
  world.Wait(seconds(5));
  ann("say Goodness");
  EXPECT_EQ(bob.Read(), "You no longer hear a roar.\nAnn says, \"Goodness\"");
}

constexpr const char* kKitchen = R"(
kinds:
  pie: {is: item, edible: true, smell: plums}
  clock: {sound: ticking, shows: {sound: 0.02}}
  scholar: {is: human, concentration: 20}
places:
  start: {exits: {north: kitchen}}
  kitchen: {size: [2, 2], exits: {south: start}, population: [pie, clock]}
)";

TEST(SensoryMemory, AnUnchangedSmellFadesUntilItIsSoughtButThePieStays) {
  Playground world(OneFile({"human"}, kKitchen));
  Guest& ann = world.Join("Ann");
  EXPECT_THAT(ann("north"), EndsWith("You smell plums from the pie."));
  world.Wait(seconds(50));
  EXPECT_THAT(ann("look"), HasSubstr("plums"));
  world.Wait(seconds(11));
  EXPECT_THAT(ann("look"), AllOf(HasSubstr("A pie is lying"), Not(HasSubstr("plums"))));
  EXPECT_EQ(ann("smell"), "You smell plums from the pie.");
  EXPECT_THAT(ann("look"), HasSubstr("plums"));
}

TEST(SensoryMemory, CanBeConsultedWithNoNewStimulusUntilItExpires) {
  Playground world(OneFile({"human"}, kKitchen));
  Guest& ann = world.Join("Ann");
  world.Join("Bob")("say The password is trout");
  ann.Read();
  const uint64_t stimuli = world.tallies.counts[Counter::kStimuli];
  EXPECT_EQ(ann("recall hearing"), "You recall:\nBob says, \"The password is trout\"");
  EXPECT_EQ(world.tallies.counts[Counter::kStimuli], stimuli);
  world.Wait(seconds(100));
  EXPECT_THAT(ann("recall"), AllOf(HasSubstr("trout"), Not(HasSubstr("Bob appears"))));
  world.Wait(seconds(100));
  EXPECT_EQ(ann("recall"), "Nothing lingers.");
}

TEST(Attention, WhatIsFaintMustBeSoughtAndConcentrationShutsOutMore) {
  Playground world(OneFile({"human", "scholar"}, kKitchen));
  Guest& ann = world.Join("Ann");
  Guest& sam = world.Join("Sam", "", "scholar");
  EXPECT_THAT(ann("north"), AllOf(HasSubstr("plums"), Not(HasSubstr("ticking"))));
  EXPECT_EQ(Why(world, "Ann", "clock", "sound").verdict(),
            "too faint to catch its attention, which takes 0.1");
  EXPECT_EQ(ann("listen"), "You hear ticking from the clock; it is weak.");
  EXPECT_THAT(sam("north"), Not(HasSubstr("plums")));
  EXPECT_EQ(sam("smell pie"), "You smell plums from the pie.");
}

TEST(Focus, RaisesOneSenseOrSourceAndLowersTheRest) {
  Playground world(OneFile({"human"}, kKitchen));
  Guest& ann = world.Join("Ann", "kitchen");
  const auto focus = [&](const char* source, const char* medium) {
    return Why(world, "Ann", source, medium).focus();
  };
  EXPECT_THAT(ann("focus hearing"),
              HasSubstr("You give all your attention to your ears.\nYou hear"));
  EXPECT_EQ(focus("clock", "sound"), 4);
  EXPECT_EQ(focus("pie", "smell"), 0.5);

  ann("close eyes");
  ann("hold my nose");
  EXPECT_EQ(focus("clock", "sound"), 7);
  EXPECT_EQ(ann("listen"), "You hear ticking; it is low.");
  EXPECT_EQ(ann("smell"), "You have closed your nose.");
  EXPECT_EQ(Why(world, "Ann", "pie", "light").verdict(), "its sight is closed");
  ann("open eyes");
  ann("open nose");

  ann("focus on pie");
  EXPECT_EQ(focus("pie", "light"), 4);
  EXPECT_EQ(focus("pie", "smell"), 4);
  EXPECT_EQ(focus("clock", "light"), 0.5);
  ann("focus");
  EXPECT_EQ(focus("clock", "light"), 1);
}

TEST(Focus, AMusiciansEarOverhearsAWhisper) {
  Playground world(OneFile({"human", "musician"}, R"(
kinds: {musician: {is: human, senses: {hearing: {skill: 33}}}}
places: {start: {}}
)"));
  Guest& ann = world.Join("Ann");
  world.Join("Bob");
  Guest& mia = world.Join("Mia", "", "musician");
  ann("whisper bob under the mat");
  EXPECT_EQ(mia.Read(), "Ann whispers something to Bob.");
  mia("focus hearing");
  ann("whisper bob under the mat");
  EXPECT_THAT(mia.Read(), EndsWith(R"(, "under the mat")"));
}

TEST(ClosedSenses, StayClosedAcrossAShardAndARestartAndExitsAreStillFelt) {
  Playground world(
      std::vector<std::string>{"places: {start: {exits: {east: road}}}",
                               "places: {road: {name: The Road, exits: {west: start}}}"});
  Guest& ann = world.Join("Ann");
  EXPECT_EQ(ann("close eyes"), "You close your eyes.\nYou cannot see.\nExits: east.");
  EXPECT_EQ(ann("east"), "You cannot see.\nExits: west.");
  EXPECT_THAT(ann.bytes, Not(HasSubstr("Road")));
  world.Restart();
  EXPECT_EQ(world.Join("Ann")("open eyes"), "You open your eyes.\nThe Road\nExits: west.");
}

TEST(Brains, GetOnlyWhatTheirSensesLetThrough) {
  Playground world(R"(
kinds:
  dog: {is: creature, brain: {left: [wander]}}
  adder: {is: dog, senses: {hearing: none, smell: none}}
  pie: {smell: plums}
places: {start: {size: [2, 2], population: [dog, adder, pie]}}
)");
  world.Join("Ann")("say Heel");
  world.Wait(seconds(2));
  world.Restart();
  std::map<std::string, std::string> memories;
  for (const v1::Row& row : world.Rows()) memories[row.state().kind()] = row.state().inner();
  EXPECT_THAT(memories["dog"], AllOf(HasSubstr("Heel"), HasSubstr("plums")));
  EXPECT_THAT(memories["adder"],
              AllOf(HasSubstr("start"), Not(HasSubstr("Heel")), Not(HasSubstr("plums"))));
}

}  // namespace
}  // namespace umwelt
