// One command on many things.
#include <algorithm>
#include <chrono>
#include <string>
#include <utility>
#include <vector>

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "actors/rules/core/limits.h"
#include "tests/play/playground.h"

namespace umwelt {
namespace {

using testing::AllOf;
using testing::EndsWith;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Not;

std::string Hoard(int coins) {
  return fmt::format(R"(
kinds:
  coin: {{is: item, mass: 1 g, edible: true, wearable: true}}
  sack: {{container: true, capacity: 100 l, max_weight: 100 kg}}
places:
  start: {{population: [sack, {{kind: coin, count: {}}}]}}
)",
                     coins);
}

size_t CoinsInScene(const Guest& guest) {
  return std::ranges::count(guest.scene, "coin",
                            [](const auto& entry) { return entry.second.noun(); });
}

size_t EventsTold(const Guest& guest) {
  return std::ranges::count_if(guest.percepts, &v1::Percept::has_event);
}

TEST(ManyThings, AreOneEventAndOneLine) {
  Playground world(std::vector{Hoard(2000)});
  Guest& ann = world.Join("Ann");
  Guest& bob = world.Join("Bob");
  EXPECT_EQ(ann("take all"), "You take 2,000 coins.");
  EXPECT_EQ(bob.Read(), "Ann takes 2,000 coins.");
  EXPECT_EQ(EventsTold(bob), 1);
  const v1::Event event = std::ranges::find_if(bob.percepts, &v1::Percept::has_event)->event();
  EXPECT_EQ(event.object_count(), 2000);
  EXPECT_EQ(event.objects_size(), kViewChunkThings);
  EXPECT_EQ(event.object().handle(), event.objects(0).handle());
  EXPECT_EQ(CoinsInScene(bob), 0);
  EXPECT_EQ(CoinsInScene(ann), 2000);
  EXPECT_EQ(bob("recall"), "You recall:\nAnn takes 2,000 coins.");

  EXPECT_EQ(ann("drop all"), "You drop 2,000 coins.");
  EXPECT_EQ(bob.Read(), "Ann drops 2,000 coins.");
  EXPECT_GE(CoinsInScene(bob), kPlayerSceneLimit - 1) << "the sack may have the last place";
  EXPECT_LE(CoinsInScene(bob), kPlayerSceneLimit);
  EXPECT_THAT(world.AuditProblems(), IsEmpty());
}

TEST(ManyThings, ForEveryVerbThatTakesThem) {
  Playground world(std::vector<std::string>{Hoard(20), R"(--
verb "flip" { forms = "flip <things>", help = "Flip.", narration = "{subject} flip{s} {object}.",
  run = function() end })"});
  Guest& ann = world.Join("Ann");
  Guest& bob = world.Join("Bob");
  Guest& cat = world.Join("Cat");
  for (const auto& [line, told] : std::vector<std::pair<std::string, std::string>>{
           {"flip coins", "Ann flips 20 coins."},
           {"take all", "Ann takes 20 coins."},
           {"wear all", "Ann puts on 20 coins."},
           {"remove all", "Ann takes off 20 coins."},
           {"put all in sack", "Ann puts 20 coins in a sack."},
           {"take all from sack", "Ann takes 20 coins from a sack."},
           {"eat 5 coins", "Ann is eating five coins."},
           {"give all to Bob", "Ann gives 15 coins to Bob."}}) {
    bob.Read();
    EXPECT_EQ(std::ranges::count(ann(line), '\n'), 0) << line;
    EXPECT_EQ(cat.Read(), told);
  }
  EXPECT_EQ(bob.Read(), "Ann gives 15 coins to you.");
}

TEST(ManyThings, TwoCommandsStayTwoLines) {
  Playground world(std::vector{Hoard(4)});
  Guest& ann = world.Join("Ann");
  Guest& bob = world.Join("Bob");
  for (const char* line : {"take 2 coins", "drop all", "take 2 coins"}) ann.Send(line);
  world.Settle();
  EXPECT_EQ(bob.Read(), "Ann takes two coins.\nAnn drops two coins.\nAnn takes two coins.");
}

TEST(ManyThings, TellNothingThatWasNotPerceived) {
  Playground world(R"(
kinds:
  coin: {is: item}
  sliver: {is: item, shows: {light: none}}
places:
  start: {population: [{kind: coin, count: 3}]}
)");
  Guest& ann = world.Join("Ann");
  Guest& bob = world.Join("Bob");
  Guest& cat = world.Join("Cat");
  cat("close eyes");
  v1::SpawnRequest request;
  request.set_kind("sliver");
  request.set_into("Ann");
  request.set_count(2);
  ASSERT_TRUE(world.node().Admin<v1::SpawnResponse>(request).ok());
  world.Settle();
  ann("take coins");
  bob.Read();
  ann("drop all");
  EXPECT_EQ(bob.Read(), "Ann drops three coins and two things.");
  EXPECT_EQ(bob.bytes.find("sliver"), std::string::npos);
  EXPECT_EQ(EventsTold(cat), 0);
}

TEST(ManyThings, AreCountedOnceThroughTwoWindows) {
  Playground world(R"(
kinds: {coin: {is: item, mass: 1 g}}
doors:
  pane: {passes: {closed: {light: 1}}}
  grille: {passes: {closed: {light: 1}}}
places:
  start: {size: [1, 1], exits: {north: {to: mint, door: pane}, up: {to: mint, door: grille}}}
  mint:
    size: [1, 1]
    exits: {south: {to: start, door: pane}, down: {to: start, door: grille}}
    population: [{kind: coin, count: 1100}]
)");
  Guest& ann = world.Join("Ann");
  world.Join("Bob", "mint")("take all");
  EXPECT_THAT(ann.Read(), HasSubstr(", Bob takes 1,100 coins."));
  const auto is_take = [](const v1::Percept& percept) { return percept.event().verb() == "take"; };
  EXPECT_EQ(std::ranges::count_if(ann.percepts, is_take), 1);
}

TEST(ManyThings, AreOneEventToOneWhoCannotMakeOutTheVerb) {
  Playground world(std::vector<std::string>{R"(
format: 1
name: Fog
playable: [{kind: human, start: start}]
actions: {take: {action: 1000}}
)",
                                            Hoard(100)});
  Guest& ann = world.Join("Ann");
  Guest& bob = world.Join("Bob");
  ann("take all");
  EXPECT_THAT(bob.Read(), AllOf(EndsWith("100 coins."), Not(HasSubstr("takes 100"))));
  EXPECT_EQ(EventsTold(bob), 1);
}

TEST(ManyThings, AreStillOneByOneToABrain) {
  Playground world(std::vector<std::string>{R"(
kinds:
  coin: {is: item}
  clerk: {is: creature, brain: {left: [count]}}
places: {start: {population: [clerk, {kind: coin, count: 3}]}}
)",
                                            R"(--
loop "count" { think = function(mind)
  for _, event in ipairs(mind.events) do
    if event.verb == "take" then print("taken") end
  end
end })"});
  world.Join("Ann")("take all");
  world.Wait(std::chrono::seconds(2));
  EXPECT_EQ(world.tallies.script_notes.size(), 3);
}

TEST(ManyThings, OfManySortsMakeAShortLine) {
  std::string kinds;
  std::string population;
  for (int i = 0; i < 40; ++i) {
    kinds += fmt::format("  relic{}: {{is: item, mass: 1 g}}\n", i);
    population += fmt::format("relic{}, ", i);
  }
  Playground world(std::vector{
      fmt::format("kinds:\n{}places: {{start: {{population: [{}]}}}}", kinds, population)});
  EXPECT_THAT(world.Join("Ann")("take all"), EndsWith("the relic11 and 28 other things."));
}

TEST(ManyThings, CountAgainstThePlayersRate) {
  Playground world(std::vector{Hoard(2000)});
  Guest& ann = world.Join("Ann");
  Guest& bob = world.Join("Bob");
  for (const char* line : {"take all", "drop all", "take all", "drop all", "say done"})
    ann.Send(line);
  world.Settle();
  EXPECT_EQ(ann.results.size(), 3) << "the burst, and the one that goes beyond it";
  bob.Read();
  EXPECT_EQ(bob("say hi"), R"(You say, "hi")") << "nobody else waits";
  world.Wait(std::chrono::seconds(1));
  EXPECT_EQ(ann.results.size(), 4);
  world.Wait(std::chrono::seconds(1));
  EXPECT_EQ(ann.results.size(), 5);
}

// Of commands that are sent at once, how many are answered with no wait.
size_t AnsweredAtOnce(Playground& world, Guest& guest, const std::string& first,
                      const std::string& second, int pairs) {
  world.Wait(std::chrono::minutes(1));
  const size_t before = guest.results.size();
  for (int i = 0; i < pairs; ++i) {
    guest.Send(first);
    guest.Send(second);
  }
  world.Wait(Millis(50));
  const size_t answered = guest.results.size() - before;
  world.Wait(std::chrono::minutes(1));
  EXPECT_EQ(guest.results.size() - before, 2 * pairs) << first;
  EXPECT_EQ(guest.outcome(), v1::OUTCOME_OK) << second;
  return answered;
}

std::string SackOf(int coins) {
  return fmt::format(R"(
kinds:
  coin: {{is: item, mass: 1 g}}
  sack: {{is: item, container: true, state: open, capacity: 20 l, max_weight: 20 kg, mass: 100 g}}
places:
  start: {{size: [2, 2], exits: {{east: yard}}, population: [{{kind: sack, contents: [{{kind: coin, count: {}}}]}}]}}
  yard: {{exits: {{west: start}}}}
)",
                     coins);
}

TEST(ManyThings, CountWhenTheyAreListedOrGoAlongInAClosedSack) {
  Playground world(std::vector{SackOf(4000)});
  Guest& ann = world.Join("Ann");
  EXPECT_EQ(AnsweredAtOnce(world, ann, "look in sack", "look in sack", 4), 7);
  EXPECT_THAT(ann("look in sack"), HasSubstr("It holds 4,000 coins."));
  EXPECT_EQ(AnsweredAtOnce(world, ann, "east", "west", 8), 16) << "a view lists only the scene";
  EXPECT_EQ(AnsweredAtOnce(world, ann, "say a", "inventory", 8), 16);
  ann("close sack");
  EXPECT_EQ(AnsweredAtOnce(world, ann, "take sack", "drop sack", 4), 7);
  EXPECT_EQ(AnsweredAtOnce(world, ann, "look", "look", 8), 16);
}

TEST(ManyThings, ByTheHundredSlowNobody) {
  Playground world(std::vector{SackOf(900)});
  Guest& ann = world.Join("Ann");
  EXPECT_EQ(AnsweredAtOnce(world, ann, "look", "look", 20), 40);
  EXPECT_EQ(AnsweredAtOnce(world, ann, "take sack", "drop sack", 20), 40);
}

}  // namespace
}  // namespace umwelt
