#include <cstdint>
#include <numeric>
#include <thread>

#include "tests/services/gateway/fixture.h"

namespace umwelt {
namespace {

using PlayTest = OnEveryWire<GatewayTest>;
INSTANTIATE_TEST_SUITE_P(Wires, PlayTest, EveryWire(), NameOfWire);

std::vector<uint64_t> IdsUpTo(size_t last) {
  std::vector<uint64_t> ids(last);
  std::iota(ids.begin(), ids.end(), 1);
  return ids;
}

TEST_P(PlayTest, ACommandGetsItsPerceptsAndItsResult) {
  Start();
  const auto ann = Enter();
  ann->Command(1, "good morning");
  const v1::PlayResponse frame = ann->Next();
  EXPECT_EQ(frame.percepts().at(0).text(), "good morning");
  EXPECT_EQ(frame.results().at(0).command_id(), 1);
  auto readings = meter.readings.Get();
  EXPECT_EQ(readings.counters[Counter::kFrames], 2);
  EXPECT_EQ(readings.gauges[Gauge::kPlayers], 1);
}

TEST_P(PlayTest, TheWelcomeComesFirstAndCommandsBehindTheHelloWaitForIt) {
  world_service.welcomes = false;
  Start();
  TestPlayer ann(game());
  ann.Hello(TokenFor("Ann"), /*text=*/true);
  ann.Command(8);
  FakeSession& session = world_service.Joined();
  EXPECT_TRUE(session.percepts.text);
  EXPECT_FALSE(session.percepts.compact_motion);
  v1::Notice notice;
  notice.set_paused(true);
  session.stream->Notify(notice);
  TokenFor("Bob");
  EXPECT_THAT(session.seen.Get().submitted, IsEmpty());

  session.stream->Welcome(8, {ResultFor(6), ResultFor(7)});
  const v1::PlayResponse first = ann.Next();
  EXPECT_EQ(first.welcome().next_command_id(), 8);
  EXPECT_EQ(first.welcome().heartbeat_ms(), options.heartbeat_interval.count());
  EXPECT_EQ(first.results_size(), 2);
  EXPECT_TRUE(ann.Next().notice().paused());
  EXPECT_THAT(ann.Results(1), ElementsAre(8));
}

TEST_P(PlayTest, AHelloMayAcknowledgeButNotWithoutBound) {
  Start();
  v1::PlayRequest request;
  request.mutable_hello()->set_token(TokenFor("Ann"));
  request.set_acknowledge(uint64_t{1} << 53);
  TestPlayer ann(game());
  ann.SendBytes(request.SerializeAsString());
  EXPECT_EQ(ann.Next().welcome().next_command_id(), request.acknowledge() + 1);
  request.set_acknowledge(request.acknowledge() + 1);
  TestPlayer again(game());
  again.SendBytes(request.SerializeAsString());
  ExpectClosed(again, v1::CLOSE_REASON_BAD_REQUEST, grpc::INVALID_ARGUMENT, "2^53");
}

TEST_P(PlayTest, AnEarlierIdGoesToTheSessionAgain) {
  Start();
  const auto ann = Enter();
  for (const uint64_t id : {1, 2, 1, 3}) ann->Command(id);
  EXPECT_THAT(ann->Results(4), ElementsAre(1, 2, 1, 3));
}

TEST_P(PlayTest, OnlyNewAcknowledgementsOfGivenResultsReachTheSession) {
  Start();
  const auto ann = Enter();
  ann->Command(1);
  ann->Command(2, "hi", /*acknowledge=*/1);
  ann->Acknowledge(1);
  ann->Acknowledge(99);
  ann->Command(3);
  ann->Results(3);
  EXPECT_THAT(world_service.Joined().seen.Get().acknowledged, ElementsAre(1, 2));
}

TEST_P(PlayTest, AnswersAreMeteredByVerbAndOutcome) {
  world_service.answers = false;
  Start();
  const auto ann = Enter();
  ann->Command(1);
  ann->Command(2);
  ASSERT_TRUE(world_service.Joined().AwaitSubmitted(2));
  EXPECT_EQ(meter.readings.Get().gauges[Gauge::kQueuedCommands], 2);
  world_service.Joined().Deliver({{},
                                  {ResultFor(1, "take", v1::OUTCOME_NOT_PERCEIVED),
                                   ResultFor(2, "", v1::OUTCOME_UNKNOWN_VERB)}});
  EXPECT_THAT(meter.readings.Get().answers,
              ElementsAre("take not_perceived", "unknown unknown_verb"));
}

TEST_P(PlayTest, AHeartbeatIsAnswered) {
  Start();
  const auto ann = Enter();
  ann->Heartbeat();
  ann->AwaitHeartbeats(1);
}

TEST_P(PlayTest, ADeliveryLargerThanTheOutboxArrivesInFrames) {
  Start();
  const auto ann = Enter();
  constexpr size_t kPercepts = 2000;
  world_service.Joined().Deliver(
      {std::vector(kPercepts, PerceptSaying(std::string(1000, 'x'))), {}});
  for (size_t seen = 0; seen < kPercepts;) {
    const v1::PlayResponse frame = ann->Next();
    ASSERT_GT(frame.percepts_size(), 0);
    ASSERT_LT(frame.ByteSizeLong(), options.frame_bytes + 1100);
    seen += frame.percepts_size();
  }
}

TEST_P(PlayTest, CommandsOverTheRateWaitAndAreNotLost) {
  options.commands_per_second = 500;
  options.command_burst = 2;
  Start();
  const auto ann = Enter();
  for (const uint64_t id : IdsUpTo(100)) ann->Command(id);
  ann->HalfClose();
  EXPECT_EQ(ExpectClosed(*ann, v1::CLOSE_REASON_FINISHED, grpc::OK).results, IdsUpTo(100));
}

TEST_P(PlayTest, ReconnectingRefillsNoBucket) {
  options.commands_per_second = 0.001;
  options.command_burst = 3;
  options.heartbeat_interval = Millis(20);
  Start();
  auto ann = Enter();
  for (const uint64_t id : IdsUpTo(5)) ann->Command(id);
  EXPECT_EQ(ann->Results(3), IdsUpTo(3));
  ann->AwaitHeartbeats(3);
  ann->Cancel();
  EXPECT_TRUE(world_service.Joined(0).AwaitEnd());

  ann = Enter();
  ann->Command(1);
  const auto bob = Enter("Bob");
  bob->Command(1);
  EXPECT_THAT(bob->Results(1), ElementsAre(1));
  ann->AwaitHeartbeats(3);
  EXPECT_THAT(world_service.Joined(1).seen.Get().submitted, IsEmpty());
}

TEST_P(PlayTest, OnlySoManyCommandsAreInFlight) {
  options.max_commands_in_flight = 2;
  options.heartbeat_interval = Millis(20);
  world_service.answers = false;
  Start();
  const auto ann = Enter();
  for (const uint64_t id : IdsUpTo(3)) ann->Command(id);
  FakeSession& session = world_service.Joined();
  ASSERT_TRUE(session.AwaitSubmitted(2));
  ann->AwaitHeartbeats(3);
  EXPECT_EQ(session.seen.Get().submitted, IdsUpTo(2));
  session.Answer(1);
  EXPECT_TRUE(session.AwaitSubmitted(3));
}

TEST_P(PlayTest, IdleRequestsArePacedButNewAcknowledgementsAreNot) {
  options.idle_requests = {.per_second = 0.001, .burst = 2};
  options.heartbeat_interval = Millis(20);
  Start();
  const auto ann = Enter();
  for (const uint64_t id : IdsUpTo(10)) {
    ann->Command(id);
    EXPECT_THAT(ann->Results(1), ElementsAre(id));
    ann->Acknowledge(id);
  }
  ann->Heartbeat();
  ann->Acknowledge(10);
  ann->Heartbeat();
  ann->Command(11);
  ann->AwaitHeartbeats(5);
  EXPECT_EQ(world_service.Joined().seen.Get().submitted, IdsUpTo(10));
}

TEST_P(PlayTest, PlayersComeAndGoWhileOtherThreadsDeliver) {
  options.pollers = 2;
  options.max_outbox_bytes = SIZE_MAX;
  options.commands_per_second = 1e6;
  Start();
  const std::jthread crowd([this](const std::stop_token& stop) {
    while (!stop.stop_requested()) {
      for (const auto& session : world_service.sessions.Get())
        session->Deliver({{PerceptSaying("")}, {}});
      std::this_thread::yield();
    }
  });
  const auto visit = [this](const std::string& name) {
    for (int round = 0; round < 10; ++round) {
      const auto player = Enter(name);
      for (const uint64_t id : IdsUpTo(20)) player->Command(id);
      if (round % 2 == 0) continue;
      player->HalfClose();
      EXPECT_EQ(player->ReadToEnd().results, IdsUpTo(20));
    }
  };
  std::vector<std::jthread> players;
  for (const char* name : {"Ann", "Bob", "Cy", "Di"}) players.emplace_back(visit, name);
}

}  // namespace
}  // namespace umwelt
