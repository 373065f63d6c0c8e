// What players can do in company, and how it answers.
#include "tests/play/minds/helpers.h"

namespace umwelt {
namespace {

using std::chrono::seconds;
using testing::Contains;
using testing::HasSubstr;
using testing::Not;

constexpr const char* kSmithy = R"(
kinds:
  post: {}
  scarecrow: {is: creature}
  hound: {is: creature, brain: {right: [forage]}}
  smith: {is: human, brain: {left: [obey]}}
places:
  start: {size: [2, 2], exits: {east: lane}, population: [post, scarecrow, hound, smith]}
  lane: {size: [2, 2], exits: {west: start, east: mill}}
  mill: {size: [2, 2], exits: {west: lane}}
)";

std::string AfterAWhile(Playground& world, Guest& guest, const std::string& line) {
  std::string read = guest(line);
  world.Wait(seconds(4));
  const std::string later = guest.Read();
  return later.empty() ? read : read + '\n' + later;
}

TEST(Company, AGreetingIsReturnedAndWinsGoodwill) {
  Playground world(kSmithy);
  Guest& ann = world.Join("Ann");
  Guest& bob = world.Join("Bob");
  EXPECT_EQ(AfterAWhile(world, ann, "greet smith"), "You greet the smith.\nA smith nods to you.");
  EXPECT_EQ(bob.Read(), "Ann greets a smith.\nA smith nods to Ann.");
  EXPECT_GT(AttitudeOf(world, "smith", "Ann"), 0);
  EXPECT_EQ(AttitudeOf(world, "smith", "Bob"), 0);
  EXPECT_EQ(AfterAWhile(world, ann, "pat hound"), "You pat the hound.\nA hound glances at you.");
  EXPECT_EQ(AfterAWhile(world, ann, "nod to Bob"), "You nod to Bob.");
  EXPECT_EQ(ann("greet post"), "That would be lost on the post.");
}

TEST(Company, ACreatureThatIsAddressedGivesASignUnlessItRepliesInWords) {
  Playground world(kSmithy);
  Guest& ann = world.Join("Ann");
  EXPECT_THAT(Converse(world, ann, "ask smith about food"), HasSubstr("A smith glances at you."));
  EXPECT_THAT(AfterAWhile(world, ann, "tell smith that pigs can fly"),
              HasSubstr("A smith nods to you."));
  EXPECT_THAT(Converse(world, ann, "talk to scarecrow"), HasSubstr("A scarecrow glances at you."));
  EXPECT_THAT(Converse(world, ann, "order smith to stay"),
              testing::AllOf(HasSubstr("A smith tells you"), Not(HasSubstr("at you"))));
  EXPECT_THAT(Converse(world, ann, "tell everybody that food is here"), Not(HasSubstr("smith")));
}

TEST(Company, APlayerFollowsAnotherUntilSheStops) {
  Playground world(kSmithy);
  Guest& ann = world.Join("Ann");
  Guest& bob = world.Join("Bob");
  EXPECT_EQ(ann("follow post"), "You cannot follow the post.");
  EXPECT_EQ(ann("follow Bob"), "You will follow Bob.");
  AfterAWhile(world, bob, "east");
  AfterAWhile(world, bob, "east");
  EXPECT_THAT(world.Contents("mill"), Contains("Ann"));
  EXPECT_THAT(ann("follow"), HasSubstr("You stop following."));
  AfterAWhile(world, bob, "west");
  EXPECT_THAT(world.Contents("mill"), Contains("Ann"));
}

TEST(Company, TwoWhoFollowEachOtherComeToRest) {
  Playground world(kSmithy);
  Guest& ann = world.Join("Ann");
  Guest& bob = world.Join("Bob");
  ann("follow Bob");
  bob("follow Ann");
  bob("east");
  world.Wait(seconds(30));
  EXPECT_THAT(world.Contents("lane"), testing::UnorderedElementsAre("Ann", "Bob"));
}

TEST(Company, AWorldsOwnVerbWinsOverOneOfThese) {
  Playground world(std::vector<std::string>{kSmithy, R"(--
verb "talk" {
  forms = { "talk to <target>" },
  help = "Chat.",
  run = function() return "Fine weather." end,
}
)"});
  EXPECT_EQ(world.Join("Ann")("talk to smith"), "Fine weather.");
}

TEST(Company, AViewJoinsThreeOrMoreWhoWouldHaveTheSameSentence) {
  Playground world(R"(
kinds: {smith: {is: human}, monk: {is: human}, page: {is: human}}
places:
  start: {population: [{kind: smith, at: [0, 2]}, {kind: monk, at: [0, 2]}, {kind: page, at: [0, 2]}]}
  cell: {population: [{kind: smith, at: [0, 2]}, {kind: monk, at: [0, 2]}]}
)");
  EXPECT_THAT(world.Join("Ann")("look"), HasSubstr("A smith, a monk and a page are standing"));
  EXPECT_EQ(TimesIn(world.Join("Bob", "cell")("look"), " is standing"), 2);
}

}  // namespace
}  // namespace umwelt
