#include <future>
#include <optional>
#include <thread>

#include <gmock/gmock.h>

#include "actors/rules/core/limits.h"
#include "tests/play/playground.h"

namespace umwelt {
namespace {

using std::chrono::seconds;
using testing::Contains;
using testing::ElementsAre;
using testing::EndsWith;
using testing::IsEmpty;
using testing::Not;
using testing::StartsWith;

const std::vector<std::string> kInn = {R"(
format: 1
name: Inn
playable: [{kind: human, start: start, kit: [{kind: coin, count: 2}]}]
kinds: {coin: {is: item}}
)",
                                       "places: {start: {name: Inn, exits: {east: road}}}",
                                       "places: {road: {name: Road, exits: {west: start}}}"};

TEST(Sessions, ASecondLoginReplacesTheFirst) {
  Playground world(kInn);
  Guest& first = world.Join("Ann");
  Guest& bob = world.Join("Bob");
  first("drop coin");
  bob.Read();
  Guest& second = world.Connect("Ann");
  EXPECT_EQ(first.closed, v1::CLOSE_REASON_REPLACED);
  EXPECT_EQ(second.next_id, 2);
  first("drop coin");
  EXPECT_EQ(bob.Read(), "") << "neither the login nor the old stream's command shows";
  EXPECT_THAT(world.Contents("Ann"), ElementsAre("Ann", "Ann/coin"));
}

TEST(Sessions, ALoginDuringACrossingWins) {
  Playground world(kInn);
  Guest& first = world.Join("Ann");
  first.Send("east");
  first.Send("drop coin");
  Guest& second = world.Connect("Ann");
  EXPECT_EQ(first.closed, v1::CLOSE_REASON_REPLACED);
  EXPECT_EQ(second.closed, std::nullopt);
  ASSERT_EQ(second.next_id, 2);
  EXPECT_EQ(second.unacknowledged.at(0).verb(), "go");
  EXPECT_THAT(world.Contents("road"), ElementsAre("Ann", "Ann/coin", "Ann/coin"));
}

TEST(Sessions, AResumeGivesAViewWhatWasMissedAndUnacknowledgedResults) {
  Playground world(kInn);
  Guest& ann = world.Join("Ann");
  Guest& bob = world.Join("Bob");
  bob("say Long ago");
  world.Wait(seconds(61));
  ann("look");
  ann("drop coin");
  ann.Acknowledge(1);
  ann.HangUp();
  bob("say Are you there?");

  Guest& again = world.Connect("Ann");
  EXPECT_EQ(again.next_id, 3);
  ASSERT_EQ(again.unacknowledged.size(), 1);
  EXPECT_EQ(again.unacknowledged[0].command_id(), 2);
  EXPECT_EQ(again.Read(), R"(Inn
Exits: east.
A coin is lying right beside you.
Bob is standing a few meters in front of you.
You drop the coin.
Bob says, "Are you there?")");
  EXPECT_TRUE(again.percepts.back().event().recalled());
}

TEST(Sessions, ACharacterStaysThirtySecondsThenIsParkedWithItsBelongings) {
  Playground world(kInn);
  Guest& ann = world.Join("Ann");
  Guest& bob = world.Join("Bob");
  ann.HangUp();
  world.Wait(seconds(29));
  bob("give coin to ann");
  world.Wait(seconds(1));
  EXPECT_EQ(bob.Read(), "Ann fades away.");
  EXPECT_THAT(world.Contents("start"), Not(Contains("Ann")));

  world.Crash();
  Guest& bob_again = world.Join("Bob");
  Guest& ann_again = world.Connect("Ann");
  EXPECT_EQ(bob_again.Read(), "Ann appears.");
  EXPECT_THAT(ann_again("i"), EndsWith("three coins")) << "the kit is given once";
  EXPECT_THAT(world.AuditProblems(), IsEmpty());
}

TEST(Sessions, ComingBackInTimeCancelsTheParking) {
  Playground world(kInn);
  world.Join("Ann").HangUp();
  world.Wait(seconds(20));
  Guest& ann = world.Join("Ann");
  ann("east");
  world.Wait(seconds(100));
  EXPECT_THAT(world.Contents("road"), Contains("Ann"));
  EXPECT_EQ(ann.Read(), "");
}

TEST(Sessions, AResentTradeIsNotMadeTwiceEvenAfterACrash) {
  Playground world(kInn);
  Guest& ann = world.Join("Ann");
  world.Join("Bob");
  ann("give coin to bob");
  world.Crash();

  Guest& again = world.Join("Ann");
  EXPECT_EQ(again.next_id, 2);
  again.Send("give coin to bob", 1);
  world.Settle();
  EXPECT_EQ(again.outcome(), v1::OUTCOME_OK);
  again.Acknowledge(1);
  again.Send("give coin to bob", 1);
  world.Settle();
  EXPECT_EQ(again.outcome(), v1::OUTCOME_ALREADY_ANSWERED);
  EXPECT_THAT(world.Contents("Ann"), ElementsAre("Ann", "Ann/coin"));
}

TEST(Sessions, IdsThatACrashLostAreNotUsedAgainIfTheHelloAcknowledgesThem) {
  for (const uint64_t acknowledged : {0, 3}) {
    Playground world(kInn);
    Guest& ann = world.Join("Ann");
    for (const char* line : {"drop coin", "look", "look"}) ann(line);
    world.Crash();

    Guest& again = world.Connect("Ann", "", "", acknowledged);
    EXPECT_EQ(again.next_id, acknowledged == 0 ? 2 : 4);
    EXPECT_EQ(again.unacknowledged.size(), acknowledged == 0 ? 1 : 0);
    again("take coin");
    EXPECT_EQ(again.outcome(), v1::OUTCOME_OK);
  }
}

TEST(Sessions, ANodeStopsWhileAThreadThatStartedAnActorGoesOn) {
  std::optional<Playground> world(std::in_place, kInn);
  std::promise<void> joined;
  std::promise<void> stopped;
  const std::jthread other([&] {
    world->Join("Ann");
    joined.set_value();
    EXPECT_EQ(stopped.get_future().wait_for(seconds(60)), std::future_status::ready);
  });
  joined.get_future().wait();
  world.reset();
  stopped.set_value();
}

TEST(Sessions, OneEndsIfItsAccountWasSignedOutAfterItsTokenWasChecked) {
  for (const bool signed_out : {false, true}) {
    Playground world(kInn);
    world.Join("Ann").HangUp();
    const Account account =
        world.writer().Call([](Store& store) { return store.FindAccount("Ann"); }).value();
    const auto sign_out = [&](Store& store) { return store.RevokeTokens(account); };
    EXPECT_TRUE(!signed_out || world.writer().Call(sign_out).ok());

    const auto ann = std::make_shared<Guest>(world);
    ann->session =
        world.node().Join(account.character, {.account_generation = account.generation}, ann);
    world.Settle();
    EXPECT_EQ(ann->closed == v1::CLOSE_REASON_KICKED, signed_out);
  }
}

TEST(Sessions, ResultsThatAreNeverAcknowledgedAreBounded) {
  Playground world(kInn);
  Guest& ann = world.Join("Ann");
  for (int i = 0; i < kMaxUnacknowledgedResults + 5; ++i) ann.Send("i");
  world.Settle();
  EXPECT_EQ(world.Join("Ann").unacknowledged.size(), kMaxUnacknowledgedResults);
  EXPECT_EQ(world.tallies.counts[Counter::kDroppedResults], 5);
}

TEST(Sessions, AStreamOutlivesTheReloadOfItsShard) {
  Playground world(kInn);
  Guest& ann = world.Join("Ann");
  ann("drop coin");
  ann("say Soft, and so forgotten");
  const ShardId shard{world.Rows().front().shard()};
  world.node().shards().Discard({shard, 1}, "a test");
  EXPECT_EQ(ann("drop coin"), "");
  EXPECT_FALSE(world.node().Readiness().ok());

  ASSERT_TRUE(world.node().loader().LoadAssigned().ok());
  world.Settle();
  EXPECT_THAT(ann.Read(), EndsWith("You drop the coin."));
  EXPECT_EQ(ann.results.back().command_id(), 3);
  EXPECT_EQ(world.node().shards().EpochOf(shard), 2);
  EXPECT_THAT(world.Contents("start"), testing::UnorderedElementsAre("Ann", "coin", "coin"));
}

TEST(Sessions, AShardWhoseEpochIsStaleAcknowledgesNothing) {
  Playground world(kInn);
  Guest& ann = world.Join("Ann");
  const ShardId shard{world.Rows().front().shard()};
  world.writer().Call([&](Store& store) { ASSERT_TRUE(store.LoadShard(shard).ok()); });
  EXPECT_EQ(ann("drop coin"), "");
  EXPECT_THAT(ann.results, IsEmpty());
  EXPECT_EQ(world.tallies.counts[Counter::kShardFailures], 1);
  EXPECT_THAT(world.Join("Bob", "road")("look"), StartsWith("Road")) << "other shards go on";
}

}  // namespace
}  // namespace umwelt
