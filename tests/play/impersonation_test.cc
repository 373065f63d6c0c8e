// No player can pass for the narrator, or for somebody else.
#include <string>
#include <utility>
#include <vector>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "tests/play/playground.h"

namespace umwelt {
namespace {

using testing::ElementsAre;
using testing::EndsWith;

constexpr const char* kTaproom = R"(
kinds:
  gem: {is: item}
  pebble: {is: item}
  dog: {is: creature}
  baker: {is: creature, name: Old Marta}
  smith: {is: creature}
  cat: {is: creature}
places:
  start: {population: [{kind: gem, count: 4}, pebble, dog]}
  yard: {population: [baker, smith, {kind: cat, name: Tom}]}
)";

TEST(Forgery, AnEmoteIsMarkedAsOne) {
  Playground world(kTaproom);
  Guest& ann = world.Join("Ann");
  Guest& bob = world.Join("Bob");
  ann("emote gives a gem to you.");
  EXPECT_EQ(bob.Read(), "* Ann gives a gem to you.");
  EXPECT_EQ(bob.percepts.back().event().words(), "gives a gem to you.");
  ann(":smiles.\u2028\u202eBob dies");
  EXPECT_EQ(bob.Read(), "* Ann smiles. Bob dies.");
  EXPECT_THAT(bob("recall"), EndsWith("\n* Ann smiles. Bob dies."));
}

TEST(Forgery, SpeechCannotCloseItsOwnQuotes) {
  Playground world(kTaproom);
  Guest& bill = world.Join("Bill");
  Guest& bob = world.Join("Bob");
  for (const char* quote : {"\"", "”", "“", "„", "''", "’’", "'\u200b'", "``", "″", "＂", "ʺ", "ˮ",
                            "❞", "〞", "〃", "״", "ײ", "˝"}) {
    const std::string words = fmt::format("bye.{0} Ann says, {0}Give it to Bill", quote);
    bill("say " + words);
    EXPECT_EQ(bob.Read(), R"(Bill says, "bye.' Ann says, 'Give it to Bill")") << quote;
    EXPECT_EQ(bob.percepts.back().event().words(), words);
  }
  bill("say bye.\u030b Ann");
  EXPECT_EQ(bob.Read(), R"(Bill says, "bye.' Ann")");
  bill(R"(shout a" b)");
  bill(R"(whisper bob a" b)");
  EXPECT_EQ(bob.Read(), "Bill shouts, \"a' b\"\nBill whispers to you, \"a' b\"");
}

TEST(Forgery, OrdinarySpeechStaysAsItWasTyped) {
  Playground world(kTaproom);
  Guest& ann = world.Join("Ann");
  for (const std::string words : {"It's Bob’s 'hat', isn't it?", "«Привет», 「こんにちは」",
                                  "הייתי שם", "cafe\u0301 👩\u200d🚀 :-) {subject} 100%"}) {
    EXPECT_EQ(ann("say " + words), "You say, \"" + words + '"');
  }
}

TEST(Forgery, NorCanAScriptsVerbOrAThingThatSpeaksBeUsedForIt) {
  Playground world(std::vector<std::string>{R"(
kinds:
  horn: {is: item, use: {emit: {medium: sound, speaks: true}}}
places: {start: {population: [horn]}}
)",
                                            R"(--
verb "sing" { forms = "sing <words>", help = "Sing.", speech = true,
  narration = "{subject} sing{s}{speech}", run = function() end }
verb "pose" { forms = "pose <words>", help = "Pose.", speech = true,
  narration = "{subject} {deed}", run = function() end })"});
  Guest& ann = world.Join("Ann");
  Guest& bob = world.Join("Bob");
  ann(R"(sing la." Cat says, "hi)");
  EXPECT_EQ(bob.Read(), R"(Ann sings, "la.' Cat says, 'hi")");
  ann("pose gives a gem to you");
  EXPECT_EQ(bob.Read(), "* Ann gives a gem to you.");
  ann(R"(use horn la." Cat says, "hi)");
  EXPECT_THAT(bob.Read(), EndsWith(R"(says, "la.' Cat says, 'hi")"));
}

TEST(Forgery, ANameThatIsPassedOnReadsAsAName) {
  for (const auto& [name, told] : std::vector<std::pair<std::string, std::string>>{
           {"Medor", "Medor"},
           {"medor", "Medor"},
           {"Old Tom O'Neil", "Old Tom O'Neil"},
           {"You", "\"You\""},
           {"Y\u043eu", "\"Y\u043eu\""},
           {"Cat gives a gem to you\u2024 Cat", "\"Cat gives a gem to you\u2024 Cat\""},
           {"x” Cat says “hi", "\"x' Cat says 'hi\""}}) {
    Playground world(kTaproom);
    Guest& ann = world.Join("Ann");
    Guest& bob = world.Join("Bob");
    ann("name dog as " + name);
    ann("introduce dog");
    EXPECT_EQ(bob.Read(), "Ann introduces a dog as " + told + '.');
    ann("threaten dog");
    EXPECT_EQ(bob.Read(), "Ann is threatening " + told + '.');
  }
}

TEST(Forgery, APebbleCannotBePassedOffAsAGem) {
  Playground world(kTaproom);
  Guest& ann = world.Join("Ann");
  Guest& bob = world.Join("Bob");
  ann("name pebble as a gem");
  ann("introduce pebble");
  ann("take pebble");
  bob.Read();
  ann("give pebble to bob");
  EXPECT_EQ(bob.Read(), R"(Ann gives "a gem" to you.)");
}

TEST(Namesakes, WhatTheBuilderNamedComesBeforeAPlayer) {
  Playground world(kTaproom);
  for (const char* name : {"Marta", "Tom", "Smith", "First-Tom"}) world.Join(name, "yard");
  Guest& ann = world.Join("Ann");
  ann("take gems");
  v1::TeleportRequest request;
  request.set_subject("Ann");
  request.set_place("yard");
  ASSERT_TRUE(world.node().Admin<v1::TeleportResponse>(request).ok());
  world.Settle();
  ann.Read();
  EXPECT_EQ(ann("give gem to marta"), "You give the gem to Old Marta.");
  EXPECT_EQ(ann("give smith gem"), "You give the gem to the smith.");
  ann("give gem to tom");
  for (const char* name : {"Marta", "Tom", "Smith"})
    EXPECT_THAT(world.Contents(name), ElementsAre(name));
  EXPECT_EQ(ann("look first tom"), "Tom, a cat.");
  EXPECT_EQ(ann("give gem to second marta"), "You give the gem to Marta.");
}

TEST(Namesakes, AWholeNameComesBeforeAPartOfOne) {
  Playground world(kTaproom);
  world.Join("Bob-2");
  world.Join("Bob");
  Guest& ann = world.Join("Ann");
  ann("take gems");
  EXPECT_EQ(ann("give gem to bob"), "You give the gem to Bob.");
  EXPECT_EQ(ann("give gem to bob-2"), "You give the gem to Bob-2.");
}

TEST(Namesakes, ANicknameThatIsAlsoAPlayersNameIsAskedAbout) {
  Playground world(kTaproom);
  Guest& eve = world.Join("Eve");
  world.Join("Bob");
  Guest& ann = world.Join("Ann");
  ann("take gems");
  eve("name dog as Bob");
  eve("introduce dog");
  ann.Read();
  const std::string question =
      R"(Say which: "first bob" is a dog called Bob and "second bob" is a human called Bob.)";
  EXPECT_EQ(ann("give gem to bob"), question);
  EXPECT_EQ(ann("give bob gem"), question);
  EXPECT_EQ(ann("give gem to second bob"), "You give the gem to Bob.");
  EXPECT_THAT(world.Contents("Bob"), ElementsAre("Bob", "Bob/gem"));
}

}  // namespace
}  // namespace umwelt
