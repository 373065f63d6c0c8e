// Hidden doors, dark Places, illusions and invisible wearers give nothing away.
#include <string>
#include <vector>

#include <fmt/format.h>

#include "tests/play/perception/helpers.h"

namespace umwelt {
namespace {

using testing::HasSubstr;
using testing::Not;

TEST(HiddenDoors, AreNotPerceivedButOpenForOneWhoNamesThem) {
  Playground world(R"(
kinds: {key: {is: item}}
doors: {hatch: {noun: trapdoor, state: locked, key: key}}
places:
  porch: {exits: {north: start}}
  start: {size: [2, 2], exits: {south: porch, down: {to: cellar, door: hatch, hidden: true}}, population: [key]}
  cellar: {exits: {up: {to: start, door: hatch}}}
)");
  Guest& ann = world.Join("Ann", "porch");
  for (const char* line : {"look north", "north", "examine", "look down", "down", "open all",
                           "open something", "open it", "take all"}) {
    ann(line);
  }
  EXPECT_THAT(ann.bytes, Not(HasSubstr("trapdoor")));
  EXPECT_EQ(ann.scene.size(), 2) << "herself and the key";
  EXPECT_EQ(ann("look at trapdoor"), R"(You find no "trapdoor" here.)");

  EXPECT_EQ(ann("open trapdoor"), "The trapdoor is locked.");
  EXPECT_EQ(ann("unlock down with key"), "You unlock the way down.");
  EXPECT_EQ(ann("open trapdoor"), "You open the trapdoor.");
  EXPECT_THAT(ann("down"), HasSubstr("Exits: up (a trapdoor, open)."));
}

TEST(HiddenDoors, AreCalledOnlyWhatWasTyped) {
  Playground world(R"(
doors:
  hatch: {noun: trapdoor, adjectives: [mithril], state: locked, key: key}
  shelf: {noun: bookcase, adjectives: [false-backed], state: closed}
kinds: {key: {is: item}}
places:
  start:
    size: [6, 6]
    exits: {down: {to: cellar, door: hatch, hidden: true}, north: {to: cellar, door: shelf, hidden: true}}
  cellar: {}
)");
  Guest& ann = world.Join("Ann");
  Guest& bob = world.Join("Bob");
  WalkTo(world, ann, "0 -2");
  EXPECT_EQ(ann("open down"), "The way down is locked.");
  EXPECT_EQ(ann("unlock d"), "You have no key to the way down.");
  EXPECT_EQ(ann("open tra"), R"(You find no "tra" here.)");
  EXPECT_EQ(ann("walk to boo"), R"(You find no "boo" here.)");
  EXPECT_EQ(ann("walk to north"), "You walk toward the way north.");
  EXPECT_EQ(ann.self().motion().to().y(), -2);
  world.Wait(std::chrono::seconds(10));
  EXPECT_EQ(ann.Read(), "You reach the way north.");
  bob.Read();
  EXPECT_EQ(ann("open north"), "You open the way north.");
  EXPECT_EQ(bob.Read(), "Ann opens something.");
  ann("recall");
  for (const char* word : {"trapdoor", "mithril", "bookcase", "false-backed"})
    EXPECT_THAT(ann.bytes + bob.bytes, Not(HasSubstr(word)));

  EXPECT_EQ(ann("close the bookcase"), "You close the bookcase.");
  EXPECT_THAT(ann.bytes, Not(HasSubstr("false-backed")));
}

// What one is sent who wakes in the middle of a dark Place of that size.
std::string GropingIn(int metres) {
  Playground world(fmt::format(R"(
doors: {{gate: {{state: closed}}}}
places:
  start: {{dark: true, size: [{0}, {0}], exits: {{north: {{to: yard, door: gate}}, east: yard}}}}
  yard: {{exits: {{south: {{to: start, door: gate}}}}}}
)",
                               metres)
                       .c_str());
  Guest& first = world.Join("Ann");
  WalkTo(world, first, "0 0");
  Guest& ann = world.Join("Ann");
  for (const char* line : {"look", "examine door", "look north", "walk to door", "walk to 60 0"})
    ann(line);
  std::string sent;
  for (v1::Percept percept : ann.percepts) {
    percept.clear_time_ms();
    for (v1::Thing& thing : *percept.mutable_view()->mutable_things()) thing.clear_facing();
    percept.mutable_changed()->mutable_motion()->clear_start_ms();
    percept.mutable_changed()->mutable_motion()->clear_end_ms();
    sent += percept.DebugString();
  }
  for (const v1::Result& result : ann.results) sent += result.DebugString();
  return sent;
}

TEST(DarkPlaces, DoNotTellTheirSize) {
  const std::string small = GropingIn(6);
  EXPECT_THAT(small, HasSubstr("at the north exit"));
  EXPECT_EQ(small, GropingIn(200));
}

TEST(DarkPlaces, TellWhereADoorIsOnlyOnArrival) {
  Playground world(R"(
doors: {gate: {state: closed}}
places:
  start: {dark: true, size: [140, 144], exits: {north: {to: yard, door: gate}}}
  yard: {}
)");
  Guest& ann = world.Join("Ann");
  WalkTo(world, ann, "0 0");
  const std::string before = ann.self().DebugString();
  ann("walk to door");
  world.Wait(std::chrono::seconds(20));
  EXPECT_EQ(ann.self().DebugString(), before);
  ann("walk to me");
  world.Wait(std::chrono::minutes(2));
  EXPECT_EQ(ann.self().DebugString(), before) << "another walk ends it";

  ann("walk to door");
  world.Wait(std::chrono::minutes(2));
  EXPECT_THAT(ann.Read(), HasSubstr("You reach the "));
  EXPECT_NEAR(ann.self().motion().to().y(), 72, 1);
  EXPECT_THAT(ann("open door"), HasSubstr("You open the "));
  ann("north");
  EXPECT_EQ(ann.outcome(), v1::OUTCOME_OK);
}

TEST(DarkPlaces, LeadAWalkerOnlyToWhereASoundSeemsToBe) {
  for (const double x : {12.5, 15.5}) {
    Playground world(std::vector{fmt::format(R"(
kinds: {{clock: {{sound: ticking}}}}
places: {{start: {{dark: true, size: [40, 4], population: [{{kind: clock, at: [{}, 1]}}]}}}}
)",
                                             x)});
    Guest& ann = world.Join("Ann");
    WalkTo(world, ann, "0 0");
    WalkTo(world, ann, "something");
    EXPECT_EQ(ann.self().motion().to().x(), 11.25) << x;
    EXPECT_EQ(ann.self().motion().to().y(), 0) << x;
    EXPECT_EQ(ann("walk to something"), "You are as near to that as you can tell.");
  }
}

TEST(DarkPlaces, StopAWalkerAtTheWallAndShowTheirSizeByALight) {
  Playground world(OneFile({"human, kit: [torch]"}, R"(
kinds: {torch: {is: item, flame: {intensity: 3}}}
places: {start: {dark: true, size: [10, 4], exits: {north: start}}}
)"));
  Guest& ann = world.Join("Ann");
  WalkTo(world, ann, "0 0");
  EXPECT_EQ(ann("walk to 500 0"), "You set off.");
  world.Wait(std::chrono::seconds(10));
  EXPECT_EQ(ann.Read(), "You feel a wall in your way.");
  EXPECT_NEAR(ann.self().motion().to().x(), 5, 0.01);
  EXPECT_EQ(ann("walk to 1e30 0"), "That is outside this Place.");

  ann("light torch");
  ann("look");
  EXPECT_EQ(ann.percepts.back().view().place().extent().x(), 10);
  EXPECT_EQ(ann.percepts.back().view().place().exits(0).position().y(), 2);
  EXPECT_THAT(ann("walk to 500 0"), HasSubstr("reaches"));
}

// Each of these seems a rock, and is refused some verb that a rock is refused for another reason.
TEST(Illusions, AreRefusedJustAsWhatTheySeem) {
  const std::vector<std::string> truths = {
      "{container: true, state: locked, key: mug}",
      "{container: true, state: open, capacity: 1 ml}",
      "{container: true, state: closed, tight: true, edible: true}",
      "{is: item, mass: 900 kg, wearable: true}",
      "{flame: {intensity: 0.001}}",
      "{use: {emit: {medium: sound, speaks: true, from: target}}}",
      "{seat: true, material: wood, mass: 1 kg, capacity: 1 l}",
      "{is: human, speed: 0}"};
  const std::vector<std::string> lines = {"lock {}",
                                          "unlock {} with pebble",
                                          "take {}",
                                          "wear {}",
                                          "eat {}",
                                          "extinguish {}",
                                          "use {}",
                                          "sit on {}",
                                          "drink {}",
                                          "pour {} into mug",
                                          "fill {} from mug",
                                          "fill mug from {}",
                                          "put anvil in {}",
                                          "push {} north",
                                          "push anvil into {}",
                                          "give rock to {}",
                                          "pour mug into {}",
                                          "attack {}",
                                          "open {}",
                                          "close {}"};
  int refusals = 0;
  for (const std::string& truth : truths) {
    Playground world(OneFile({"human, kit: [{kind: mug, contents: [water]}, pebble, anvil]"},
                             fmt::format(R"(
kinds:
  rock: {{}}
  truth: {}
  fake: {{is: truth, influences: [glamour]}}
  mug: {{is: item, container: true, tight: true, capacity: 1 l}}
  pebble: {{is: item}}
  anvil: {{is: item, mass: 5 kg, material: iron}}
influences: {{glamour: {{seems: rock}}}}
places:
  start: {{size: [9, 2], exits: {{north: start}}, population: [{{kind: rock, at: [4, 0]}}, {{kind: fake, at: [4, 0]}}]}}
)",
                                         truth)));
    Guest& ann = world.Join("Ann");
    WalkTo(world, ann, "0 0");
    for (const std::string& line : lines) {
      const std::string real = ann(fmt::format(fmt::runtime(line), "first rock"));
      const v1::Outcome outcome = ann.outcome();
      const std::string fake = ann(fmt::format(fmt::runtime(line), "second rock"));
      // It stays what it is, so what can be done to it is done.
      if (ann.outcome() == v1::OUTCOME_OK) continue;
      ++refusals;
      EXPECT_EQ(fake, real) << truth << ": " << line;
      EXPECT_EQ(ann.outcome(), outcome) << truth << ": " << line;
    }
    EXPECT_EQ(ann("touch second rock"), ann("touch first rock")) << truth;
    for (const v1::Percept& percept : ann.percepts)
      EXPECT_FALSE(percept.event().verb() == "touch" && percept.event().has_target()) << truth;
  }
  EXPECT_GT(refusals, 140);
}

TEST(Illusions, DoNotTellOfALidThatTheySeemToLack) {
  Playground world(OneFile({"human, kit: [pebble]"}, R"(
kinds:
  pebble: {is: item}
  basket: {container: true}
  safe: {container: true, state: locked, influences: [glamour]}
influences: {glamour: {seems: basket}}
places: {start: {size: [2, 2], population: [safe]}}
)"));
  Guest& ann = world.Join("Ann");
  EXPECT_EQ(ann("open basket"), "You cannot open the basket.");
  EXPECT_EQ(ann("put pebble in basket"), "You cannot do that with the basket.");
}

TEST(Invisibility, LeavesWhatIsWornFloatingAndASeatImmovable) {
  Playground world(R"(
kinds:
  ring: {is: item, wearable: true, confers: [unseen], line: A ring lies in the dust.}
  stool: {is: item, seat: true, material: wood, mass: 5 kg, capacity: 100 l, max_weight: 100 kg}
influences: {unseen: {shows: {light: none}}}
places: {start: {size: [2, 2], population: [ring, stool]}}
)");
  Guest& ann = world.Join("Ann");
  Guest& bob = world.Join("Bob");
  ann("sit on stool");
  bob.Read();
  EXPECT_EQ(bob("take stool"), "Somebody is sitting on the stool.");
  ann("take ring");
  ann("wear ring");
  bob.Read();
  EXPECT_THAT(bob("look"), HasSubstr("A ring is floating "));
  EXPECT_EQ(bob("take stool"), "The stool will not move.");
  ann("drop ring");
  bob.Read();
  EXPECT_THAT(bob("look"), HasSubstr("A ring lies in the dust."));
}

}  // namespace
}  // namespace umwelt
