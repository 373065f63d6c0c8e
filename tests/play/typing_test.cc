// Names as people really type them.
#include <string>

#include <gmock/gmock.h>

#include "tests/play/playground.h"

namespace umwelt {
namespace {

constexpr const char* kCloakroom = R"(
kinds:
  hat: {is: item}
  lamp: {is: item}
  gem: {is: item, mass: 1 g}
  button: {is: item, adjectives: [gold], mass: 1 g}
  bag: {is: item, container: true, state: open}
places:
  start:
    details: {"baker’s café": It is shut.}
    exits: {north: start, café: start}
    population: [hat, lamp, gem, button, bag]
)";

TEST(Typing, ListsAreJoinedByAndOrCommas) {
  Playground world(kCloakroom);
  Guest& ann = world.Join("Ann");
  world.Join("Bob");
  for (const char* list :
       {"hat and lamp", "hat, lamp", "hat,lamp", "the hat & the lamp", "hat, and lamp", "hat、lamp",
        "hat, lamp, hat", "both hat and lamp", "both the hat and the lamp"}) {
    EXPECT_EQ(ann(std::string("take ") + list), "You take the hat and the lamp.") << list;
    ann("drop all");
  }
  EXPECT_EQ(ann("take hat and unicorn"), R"(You find no "unicorn" here.)");
  EXPECT_EQ(ann("open bag and hat"), "One thing at a time.");
  EXPECT_EQ(ann("pick the hat, the lamp, the gem and the gold button up"),
            "You take the hat, the lamp, the gem and the gold button.");
  EXPECT_EQ(ann("give bob hat and gem"), "You give the hat and the gem to Bob.");
}

TEST(Typing, ExceptionsAreLeftOut) {
  Playground world(kCloakroom);
  Guest& ann = world.Join("Ann");
  for (const char* list :
       {"all except hat and bag", "everything but the hat, bag", "all, except for hat and bag."}) {
    EXPECT_EQ(ann(std::string("take ") + list), "You take the lamp, the gem and the gold button.")
        << list;
    ann("drop all");
  }
  ann("take all");
  EXPECT_EQ(ann("drop all except hta"), R"(You find no "hta" here.)");
  EXPECT_EQ(ann("drop hat except hat"), "That leaves nothing.");
  EXPECT_EQ(ann("put all in bag except hat, lamp and button"), "You put the gem in the bag.");
  EXPECT_EQ(ann("drop all but gem, gold"), "You drop the hat and the lamp.")
      << "the bag stays, for the gem is in it";
}

TEST(Typing, ButIsNotShortForButton) {
  Playground world(kCloakroom);
  EXPECT_EQ(world.Join("Ann")("take all but gold"),
            "You take the hat, the lamp, the gem and the bag.");
}

TEST(Typing, ThemIsWhatWasLastNamedAsSeveral) {
  Playground world(kCloakroom);
  Guest& ann = world.Join("Ann");
  EXPECT_EQ(ann("drop them"), R"(You find no "them" here.)");
  ann("take gem and button");
  ann("close bag");
  ann("open it");
  EXPECT_EQ(ann("open them"), "One thing at a time.");
  EXPECT_EQ(ann("put them in it"), "You put the gem and the gold button in the bag.");
  EXPECT_EQ(ann("take them all"), "You take the gem and the gold button from the bag.");
  EXPECT_EQ(ann("drop one of them"), "You drop the gem.");
}

TEST(Typing, PunctuationAndOtherBlanksAreNoPartOfAName) {
  Playground world(kCloakroom);
  Guest& ann = world.Join("Ann");
  for (const char* line :
       {"drop lamp.", "drop lamp!", "Drop lamp?!", "drop lamp…", "drop lamp。", "drop\u3000lamp",
        "drop\u00a0lamp\u202f!", "ｄｒｏｐ\u3000ｌａｍｐ", "drop “lamp”", "drop 'lamp'",
        "drop la\u200bmp", "put lamp down.", "drop lamp please", "drop lamp, please !"}) {
    ann("take lamp");
    EXPECT_EQ(ann(line), "You drop the lamp.") << line;
  }
  for (const char* line :
       {"look.", "i!", "north.", "go north!", "help take.", "close eyes.", "open eyes!",
        "walk to １ ２.", "cafe", "?", "’hello", "look !", "inventory !", "look please",
        "go north, please.", "north !", "help take please"}) {
    ann(line);
    EXPECT_EQ(ann.outcome(), v1::OUTCOME_OK) << line;
  }
}

TEST(Typing, WhatFollowsANameIsSaidAsItWasTyped) {
  Playground world(kCloakroom);
  Guest& ann = world.Join("Ann");
  world.Join("Bob");
  world.Join("Cat");
  EXPECT_EQ(ann("whisper bob ... and then?"), R"(You whisper to Bob, "... and then?")");
  EXPECT_EQ(ann("whisper bob, cat is here."), R"(You whisper to Bob, "cat is here.")");
  EXPECT_EQ(ann("say come here please !"), R"(You say, "come here please !")");
}

TEST(Typing, AccentsAndApostrophesNeedNotMatch) {
  Playground world(R"(
kinds:
  cafe: {is: item, noun: café}
  hat: {is: item, noun: baker’s hat}
  boat: {is: item, noun: łódź}
  resume: {is: item, noun: resume}
  accented-resume: {is: item, noun: résumé}
  key: {is: item, noun: かぎ}
  persimmon: {is: item, noun: かき}
places:
  start:
    details: {"o’clock": It is late.}
    population: [cafe, hat, boat, resume, accented-resume, persimmon, key]
)");
  Guest& ann = world.Join("Ann");
  for (const char* name : {"cafe", "CAFÉ", "cafe\u0301"})
    EXPECT_EQ(ann(std::string("look at ") + name), "A café.") << name;
  for (const char* name : {"baker's hat", "baker’s", "bakers hat", "baker´s hat"})
    EXPECT_EQ(ann(std::string("look at ") + name), "A baker’s hat.") << name;
  EXPECT_EQ(ann("look at o'clock"), "It is late.");
  EXPECT_EQ(ann("take lodz"), "You take the łódź.");
  EXPECT_EQ(ann("take all résumé"), "You take the résumé.");
  EXPECT_EQ(ann("take かぎ"), "You take the かぎ.");
}

TEST(Typing, AThingsOwnNameMayHaveAndOrAComma) {
  Playground world(R"(
kinds:
  salt: {is: item}
  pepper: {is: item}
  shaker: {is: item, noun: salt and pepper shaker}
  book: {is: item, name: "Eats, Shoots & Leaves"}
  big-ball: {is: item, noun: ball, adjectives: [big, red]}
  small-ball: {is: item, noun: ball, adjectives: [red]}
  blue-hat: {is: item, noun: hat, adjectives: [blue]}
  red-hat: {is: item, noun: hat, adjectives: [red]}
places:
  start: {population: [salt, pepper, shaker, book, small-ball, big-ball, blue-hat, red-hat]}
)");
  Guest& ann = world.Join("Ann");
  EXPECT_EQ(ann("take salt and pepper shaker and eats, shoots and leaves"),
            "You take the salt and pepper shaker and Eats, Shoots & Leaves.");
  ann("drop them");
  EXPECT_EQ(ann("take pepper and salt"), "You take the pepper and the salt.");
  EXPECT_EQ(ann("drop salt and pepper"), "You drop the salt and the pepper.");
  EXPECT_EQ(ann("take big, red ball"), "You take the big red ball.");
  EXPECT_EQ(ann("take red and blue hats"), "You take the red hat and the blue hat.");
}

TEST(Typing, AListHasALimit) {
  Playground world(kCloakroom);
  std::string line = "take hat";
  for (int i = 0; i < 500; ++i) line += ",hat";
  EXPECT_EQ(world.Join("Ann")(line), "That is too long: a list has up to 64 words.");
}

}  // namespace
}  // namespace umwelt
