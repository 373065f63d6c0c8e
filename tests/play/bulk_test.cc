#include <set>

#include <gmock/gmock.h>

#include "tests/play/playground.h"

namespace umwelt {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;
using testing::StartsWith;
using testing::UnorderedElementsAre;

constexpr const char* kForge = R"(
kinds:
  anvil: {is: item, material: iron, mass: 50 kg}
  ingot: {is: item, material: iron, mass: 20 kg}
  pole: {is: item, material: wood, shape: rod, longest: 2 m}
  bale: {is: item, material: wicker, mass: 10 kg, capacity: 0.4 m3}
  brick: {is: item, material: clay, longest: 10 cm}
  crate: {is: item, container: true, material: wood, longest: 50 cm}
  jar: {is: item, container: true, material: glass, capacity: 5 l, entrance: 50 cm2}
  basket: {is: item, container: true, material: wicker, capacity: 30 l, max_weight: 5 kg}
  quiver: {is: item, container: true, state: open, longest: 1.8 m, capacity: 5 l, protrusion: 30 cm}
  stool: {is: item, seat: true, mass: 3 kg, max_weight: 80 kg}
places:
  start:
    exits: {hatch: {to: attic, entrance: 0.2 m2}}
    population: [anvil, {kind: ingot, count: 2}, pole, bale, brick, crate, jar, basket, quiver, stool]
  attic: {max_weight: 100 kg, exits: {down: start}}
)";

// What a command is answered with, and its code.
std::string Try(Guest& guest, std::string_view line) {
  const std::string text = guest(line);
  return v1::Outcome_Name(guest.outcome()).substr(std::size("OUTCOME")) + ": " + text;
}

absl::Status SpawnInto(Playground& world, const char* kind, const std::string& into,
                       unsigned count = 1) {
  v1::SpawnRequest request;
  request.set_kind(kind);
  request.set_into(into);
  request.set_count(count);
  return world.node().Admin<v1::SpawnResponse>(request).status();
}

TEST(Bulk, CarryingIsLimitedByStrengthAndByArms) {
  Playground world(kForge);
  Guest& ann = world.Join("Ann");
  EXPECT_EQ(Try(ann, "take anvil"), "TOO_HEAVY: The anvil is too heavy for you to carry.");
  EXPECT_EQ(Try(ann, "take bale"), "TOO_BULKY: The bale is too bulky for you to carry.");
  EXPECT_EQ(ann("take ingot"), "You take the ingot.\nIt is heavy.");
  EXPECT_EQ(Try(ann, "take ingot"),
            "TOO_HEAVY: The ingot is too heavy for you to carry with all that you have.");
  EXPECT_EQ(ann("take pole"), "You take the pole.\nIt is unwieldy.");
  EXPECT_EQ(ann("take brick"), "You take the brick.");

  Guest& bob = world.Join("Bob");
  bob("take ingot");
  ann.Read();
  EXPECT_THAT(Try(ann, "give ingot to human"),
              StartsWith("TOO_HEAVY: The ingot would be too heavy for "));
}

TEST(Bulk, AnIllusionChangesNoBulkAndARefusalDoesNotSeeThroughIt) {
  Playground world(R"(
influences: {glamour: {seems: pillow}}
kinds:
  pillow: {is: item, material: cotton, mass: 500 g, feel: soft}
  ingot: {is: item, material: lead, mass: 20 kg, influences: [glamour]}
  basket: {container: true, max_weight: 5 kg}
places: {start: {population: [ingot, basket]}}
)");
  Guest& ann = world.Join("Ann");
  EXPECT_EQ(ann("take pillow"), "You take the pillow.\nThe pillow feels soft.\nIt is heavy.");
  EXPECT_EQ(Try(ann, "put pillow in basket"),
            "TOO_HEAVY: The pillow would be too heavy for the basket.");
  EXPECT_THAT(ann.bytes, Not(HasSubstr("ingot")));
}

TEST(Bulk, EachLimitOfAContainerHasItsWordsAndItsCode) {
  Playground world(kForge);
  Guest& ann = world.Join("Ann");
  for (const char* line : {"take pole", "take ingot", "take brick", "take crate"}) ann(line);
  EXPECT_EQ(Try(ann, "put crate in basket"),
            "TOO_BULKY: There is not enough room in the basket for the crate.");
  EXPECT_EQ(Try(ann, "put ingot in basket"),
            "TOO_HEAVY: The ingot would be too heavy for the basket.");
  EXPECT_EQ(Try(ann, "put pole in crate"), "TOO_LONG: The pole would be too long for the crate.");
  EXPECT_EQ(Try(ann, "put brick in jar"),
            "TOO_WIDE: The brick is too wide for any opening in the jar.");
  EXPECT_EQ(ann("put pole in quiver"), "You put the pole in the quiver.");
  EXPECT_EQ(Try(ann, "close quiver"), "TOO_LONG: Something sticks out of the quiver.");
}

TEST(Bulk, AnExitStopsWhatIsCarriedAndThePlaceBeyondHasItsSay) {
  Playground world(kForge);
  Guest& ann = world.Join("Ann");
  Guest& bob = world.Join("Bob");
  ann("take crate");
  EXPECT_EQ(Try(ann, "hatch"), "TOO_WIDE: Something that you carry is too wide to go that way.");
  ann("drop crate");
  ann.Send("hatch");
  bob.Send("hatch");
  world.Settle();
  EXPECT_EQ(ann.outcome(), v1::OUTCOME_OK);
  EXPECT_EQ(bob.outcome(), v1::OUTCOME_TOO_HEAVY);
  bob.Read();
  EXPECT_EQ(Try(bob, "push anvil through hatch"),
            "TOO_HEAVY: The place beyond would not bear the anvil.");
  EXPECT_EQ(bob("push ingot through hatch"), "You push the ingot through the hatch.");
  EXPECT_THAT(world.Contents("attic"), ElementsAre("Ann", "ingot"));
}

TEST(Bulk, ASeatBearsItsSitterAcrossARestartUntilItWalksOff) {
  Playground world(kForge);
  Guest* ann = &world.Join("Ann");
  EXPECT_EQ(Try(*ann, "sit on anvil"), "IMPOSSIBLE: You cannot sit on the anvil.");
  EXPECT_EQ(Try(*ann, "stand"), "ALREADY_SO: You are not sitting.");
  EXPECT_EQ((*ann)("sit on stool"), "You sit on the stool.");
  world.Crash();
  ann = &world.Join("Ann");
  EXPECT_EQ(Try(*ann, "take ingot"), "TOO_HEAVY: The ingot would be too heavy for the seat.");
  EXPECT_EQ(Try(*ann, "take stool"), "OCCUPIED: You are sitting on the stool.");
  EXPECT_THAT(world.Join("Bob")("look"), HasSubstr(" is sitting on the stool."));
  ann->Read();
  EXPECT_EQ((*ann)("walk to 1 1"), "You stand up.\nYou set off.");
  EXPECT_EQ((*ann)("take stool"), "You take the stool.");
  EXPECT_EQ(Try(*ann, "sit on stool"), "IMPOSSIBLE: Set the stool on the ground first.");
}

TEST(Bulk, ASitterWhoIsParkedFreesTheSeat) {
  Playground world(kForge);
  Guest& ann = world.Join("Ann");
  ann("sit on stool");
  ann.HangUp();
  world.Wait(std::chrono::minutes(1));
  EXPECT_EQ(world.Join("Bob")("sit on stool"), "You sit on the stool.");
  EXPECT_EQ(world.Join("Ann")("stand"), "You are not sitting.");
}

TEST(Bulk, ABrainObeysTheSameLimits) {
  Playground world(R"(
kinds:
  animal: {is: creature, shape: quadruped, brain: {both: [{wander: {every: 2 s, roam: 1}}]}}
  cat: {is: animal, mass: 4 kg}
  cow: {is: animal, mass: 500 kg}
places:
  start: {exits: {flap: {to: kitchen, entrance: [20 cm, 20 cm]}}, population: [cat, cow]}
  kitchen:
)");
  world.Wait(std::chrono::minutes(1));
  EXPECT_THAT(world.Contents("kitchen"), ElementsAre("cat"));
}

TEST(Bulk, AShrunkenContainerLosesNothingAndTakesNoMore) {
  const auto files = [](const std::string& capacity) {
    return "kinds: {egg: {is: item}, box: {is: item, container: true, max_depth: 10 cm, entrance: "
           "1 m2, capacity: " +
           capacity + "}}\nplaces: {start: {population: [box, {kind: egg, count: 4}]}}";
  };
  Playground world(files("5 l").c_str());
  world.Join("Ann")("take all");
  world.Join("Ann")("put three eggs in box");
  world.Restart({files("0.5 l")});
  Guest& ann = world.Join("Ann");
  EXPECT_THAT(world.Contents("Ann"), testing::SizeIs(6));
  EXPECT_THAT(Try(ann, "put egg in box"), StartsWith("TOO_BULKY"));
  EXPECT_THAT(Try(ann, "take all from box"), StartsWith("OK"));
}

TEST(Bulk, ARespawnWaitsForRoom) {
  Playground world(R"(
kinds: {egg: {is: item}, stone: {is: item}, nest: {container: true, capacity: 0.5 l}}
places: {start: {population: [stone, {kind: nest, contents: [{kind: egg, respawn: 1 min}]}]}}
)");
  Guest& ann = world.Join("Ann");
  for (const char* line : {"take egg", "take stone", "put stone in nest"}) ann(line);
  world.Wait(std::chrono::minutes(5));
  EXPECT_THAT(world.Contents("start"), Not(Contains("nest/egg")));
  ann("take stone");
  world.Wait(std::chrono::minutes(1));
  EXPECT_THAT(world.Contents("start"), Contains("nest/egg"));
}

TEST(Bulk, SpawningObeysTheLimitsAndGivesAKindItsContents) {
  Playground world(R"(
kinds:
  keg: {is: item, container: true, tight: true, mass: 5 kg, capacity: 20 l, contents: [{kind: beer, amount: 10 l}]}
  whale: {is: creature, shape: fish, mass: 150 t}
places: {start: }
)");
  world.Join("Ann");
  EXPECT_THAT(std::string(SpawnInto(world, "keg", "Ann", 3).message()), HasSubstr("max weight"));
  EXPECT_THAT(world.Contents("Ann"), ElementsAre("Ann")) << "it is all or nothing";
  EXPECT_TRUE(SpawnInto(world, "keg", "Ann", 2).ok());
  EXPECT_THAT(world.Contents("Ann"),
              UnorderedElementsAre("Ann", "Ann/keg", "Ann/keg", "Ann/keg/beer", "Ann/keg/beer"));
  EXPECT_THAT(std::string(SpawnInto(world, "whale", "start").message()), HasSubstr("capacity"));
  EXPECT_THAT(std::string(SpawnInto(world, "beer", "start").message()), HasSubstr("tight"));
}

constexpr const char* kPantry = R"(
kinds:
  vessel: {is: item, container: true, material: clay}
  cup: {is: vessel, capacity: 250 ml}
  jug: {is: vessel, capacity: 2 l, contents: [{kind: wine, amount: 1 l}]}
  tub: {is: vessel, capacity: 100 l, mass: 10 kg}
  basket: {is: item, container: true, material: wicker}
  well: {container: true, material: stone, contents: [{kind: water, amount: 500 l}]}
places: {start: {population: [cup, jug, tub, basket, well]}}
)";

TEST(Fluids, ArePouredInAmountsAndDrunk) {
  Playground world(kPantry);
  Guest& ann = world.Join("Ann");
  EXPECT_THAT(ann("pour 100 ml of wine into cup"), StartsWith("You pour the wine into the cup."));
  EXPECT_THAT(ann("look in jug"), HasSubstr("about 900 milliliters of wine"));
  EXPECT_EQ(Try(ann, "pour 2 l from jug into tub"),
            "NOT_ENOUGH: There is not that much in the jug.");
  EXPECT_EQ(Try(ann, "pour a pint from jug into cup"),
            "TOO_BULKY: There is not enough room in the cup for that much.");
  EXPECT_THAT(Try(ann, "pour -1 l from jug into cup"), StartsWith("BAD_SYNTAX"));
  EXPECT_EQ(ann("fill cup from jug"), "You fill the cup from the jug.");
  EXPECT_EQ(Try(ann, "pour wine from jug into cup"),
            "TOO_BULKY: There is not enough room in the cup for any more.");
  EXPECT_EQ(ann("drink from cup"), "You drink the wine from the cup.");
  EXPECT_EQ(Try(ann, "drink from cup"), "NOT_ENOUGH: There is nothing to drink in the cup.");
  world.Crash();
  EXPECT_THAT(world.Join("Ann")("look in jug"), HasSubstr("about 750 milliliters of wine"));
}

TEST(Fluids, AreNeverSpiltOrMixed) {
  Playground world(kPantry);
  Guest& ann = world.Join("Ann");
  EXPECT_EQ(Try(ann, "pour jug into basket"), "NOT_TIGHT: The basket would leak.");
  EXPECT_EQ(Try(ann, "take wine"), "NOT_TIGHT: You need a tight container for the wine.");
  EXPECT_THAT(Try(ann, "pour out jug"), StartsWith("NOT_TIGHT"));
  EXPECT_EQ(Try(ann, "fill jug from well"), "WOULD_MIX: That would mix with what is in the jug.");
  EXPECT_EQ(Try(ann, "drink 50 l of water"), "TOO_BULKY: You cannot drink that much at once.");
}

TEST(Fluids, ANameMeansWhatIsInHandFirstAndForFillingWhatIsNot) {
  Playground world(kPantry);
  Guest& ann = world.Join("Ann");
  ann("take cup");
  ann("pour 100 ml of water from well into cup");
  EXPECT_EQ(ann("fill cup with water"), "You fill the cup from the well.");
  ann("pour water into tub");
  EXPECT_THAT(ann("look in tub"), HasSubstr("about 250 milliliters of water"));
  EXPECT_EQ(ann("pour 1 l of water from cup into tub"), R"(You find no "water" in the cup.)");
  EXPECT_THAT(Try(ann, "pour tub on the ground"), StartsWith("NOT_TIGHT"));
}

TEST(Fluids, WeighOnWhoeverHoldsTheVessel) {
  Playground world(kPantry);
  Guest& ann = world.Join("Ann");
  ann("take tub");
  ann("fill tub with water");
  EXPECT_THAT(ann("look in tub"), HasSubstr("about 25 liters of water"));
}

TEST(Units, AreThePlayersChoiceAndAreRemembered) {
  Playground world(kPantry);
  EXPECT_EQ(world.Join("Ann")("units imperial"), "Your units are imperial.");
  world.Crash();
  Guest& ann = world.Join("Ann");
  EXPECT_THAT(ann("look in jug"), HasSubstr("about 2.1 pints of wine"));
  EXPECT_THAT(ann("walk to 20 0"), HasSubstr("11 feet east and west"));
  ann("walk to 10 0");
  EXPECT_FLOAT_EQ(ann.Find("Ann")->motion().to().x(), 3.048);
  EXPECT_THAT(world.Join("Bob")("look in jug"), HasSubstr("about 1 liter of wine"));
  EXPECT_THAT(Try(ann, "units cubits"), StartsWith("BAD_SYNTAX"));
}

class Pushing : public testing::TestWithParam<const char*> {};

TEST_P(Pushing, NeitherLosesNorDoublesWheneverTheNodeCrashes) {
  const std::vector<std::string> files = {
      "kinds: {bag: {is: item, container: true, contents: [ear]}, ear: {is: item, senses: "
      "[hearing]}}\n"
      "places: {start: {exits: {hole: cave}, population: [{kind: bag, count: 2}]}}",
      std::string("region: ") + GetParam() + "\nplaces: {cave: }"};
  std::set<v1::Presence> interrupted;
  for (int steps = 0; steps < 40; ++steps) {
    SCOPED_TRACE(steps);
    Playground world(files);
    Guest& first = world.Join("Ann");
    const uint64_t id = first.next_id;
    first.Send("push bag through hole");
    world.node().runtime().Step(steps);
    for (const v1::Row& row : world.Rows()) {
      if (row.parent() == Raw(PlaceId("cave"))) interrupted.insert(row.presence());
    }
    world.Crash();
    Guest& ann = world.Join("Ann");
    ann.Send("push bag through hole", id);
    world.Wait(std::chrono::seconds(10));
    EXPECT_EQ(ann.outcome(), v1::OUTCOME_OK);
    EXPECT_THAT(world.Contents("cave"), ElementsAre("bag", "bag/ear"));
    EXPECT_THAT(world.Contents("start"), UnorderedElementsAre("Ann", "bag", "bag/ear"));
    EXPECT_THAT(world.AuditProblems(), IsEmpty());
  }
  EXPECT_THAT(interrupted, ElementsAre(v1::PRESENCE_LIVE, v1::PRESENCE_ARRIVING));
}

INSTANTIATE_TEST_SUITE_P(WithinAndAcrossShards, Pushing, testing::Values("region1", "region2"));

TEST(Limits, CannotBeGotRound) {
  Playground world(std::vector<std::string>{R"(
format: 1
playable: [{kind: human, start: start}, {kind: fungus, start: start}]
kinds:
  fungus: {is: human, speed: 0}
  jug: {is: item, container: true, material: clay, capacity: 2 l, contents: [{kind: water, amount: 1 l}]}
  safe: {container: true, tight: true, state: closed, entrances: {slot: {area: 1 cm2, always_open: true}}}
  sheath: {is: item, container: true, tight: true, snug: true, shape: rod, longest: 50 cm, capacity: 150 ml, max_weight: 2 kg}
  dirk: {is: item, material: iron, shape: rod, longest: 30 cm, mass: 200 g}
  pie: {is: item, edible: true, container: true, state: closed}
  staff: {is: item, mass: 1 kg, longest: 2 m}
  bench: {seat: true, longest: 2 m}
places:
  start:
    exits: {east: nook}
    population: [jug, {kind: safe, contents: [wine]}, sheath, dirk, pie, staff, {kind: bench, at: [3.5, 3.5]}]
  nook: {max_depth: 1.9 m}
)"});
  Guest& ann = world.Join("Ann");
  EXPECT_EQ(Try(ann, "pour jug into safe"), "CLOSED: The safe is closed.")
      << "and tells of no wine";
  EXPECT_THAT(Try(ann, "pour 100 ml from jug into sheath"), StartsWith("OK"));
  ann("take dirk");
  EXPECT_THAT(Try(ann, "put dirk in sheath"), StartsWith("TOO_LOOSE")) << "water is no packing";
  EXPECT_EQ(Try(ann, "eat pie"), "CLOSED: Open the pie first.");
  ann("take staff");
  EXPECT_THAT(Try(ann, "east"), StartsWith("TOO_LONG"));

  ann("sit on bench");
  EXPECT_EQ(Try(ann, "get off bench"), "OK: You stand up.");
  EXPECT_EQ(Try(world.Join("Fay", "", "fungus"), "sit on bench"), "IMPOSSIBLE: You cannot move.");
}

}  // namespace
}  // namespace umwelt
