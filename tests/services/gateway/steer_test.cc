#include <cstdint>
#include <limits>

#include "tests/services/gateway/fixture.h"

namespace umwelt {
namespace {

class GatewaySteerTest : public OnEveryWire<GatewayTest> {
 protected:
  // A rate that does not refill while a test lasts.
  static constexpr double kNever = 0.001;

  GatewaySteerTest() { options.heartbeat_interval = Millis(20); }

  FakeSession::Seen Seen() { return world_service.Joined().seen.Get(); }
};
INSTANTIATE_TEST_SUITE_P(Wires, GatewaySteerTest, EveryWire(), NameOfWire);

TEST_P(GatewaySteerTest, TheHelloAsksForCompactMotion) {
  Start();
  v1::PlayRequest request;
  request.mutable_hello()->set_token(TokenFor("Ann"));
  request.mutable_hello()->set_compact_motion(true);
  TestPlayer ann(game());
  ann.SendBytes(request.SerializeAsString());
  EXPECT_TRUE(world_service.Joined().percepts.compact_motion);
  EXPECT_FALSE(world_service.Joined().percepts.text);
}

TEST_P(GatewaySteerTest, ASteerPassesCommandsThatWaitForResults) {
  options.max_commands_in_flight = 2;
  world_service.answers = false;
  Start();
  const auto ann = Enter();
  for (uint64_t id = 1; id <= 200; ++id) ann->Command(id);
  ann->Steer(7);
  ASSERT_TRUE(world_service.Joined().AwaitSteer(7));
  EXPECT_THAT(Seen().submitted, ElementsAre(1, 2));
  EXPECT_EQ(meter.readings.Get().counters[Counter::kSteers], 1);
}

TEST_P(GatewaySteerTest, TheLastOfAFloodArrivesWhileACommandWaitsForItsRate) {
  options.commands_per_second = kNever;
  options.command_burst = 1;
  Start();
  const auto ann = Enter();
  ann->Command(1);
  ann->Command(2);
  for (uint32_t number = 1; number <= 1000; ++number) ann->Steer(number);
  ASSERT_TRUE(world_service.Joined().AwaitSteer(1000));
  EXPECT_THAT(Seen().submitted, ElementsAre(1));
}

TEST_P(GatewaySteerTest, BeyondTheRateOnlyTheLatestCountsAndItGoesBeforeALaterCommand) {
  options.steers = {.per_second = kNever, .burst = 2};
  Start();
  const auto ann = Enter();
  for (uint32_t number = 1; number <= 50; ++number) ann->Steer(number);
  ann->Command(1, "stop");
  ann->Results(1);
  EXPECT_THAT(Seen().steers, ElementsAre(1, 2, 50));
  EXPECT_THAT(Seen().commands_before_steer, ElementsAre(0, 0, 0));
}

TEST_P(GatewaySteerTest, AFloodIsReadOnlySoFast) {
  options.steer_reads = {.per_second = kNever, .burst = 3};
  Start();
  const auto ann = Enter();
  for (uint32_t number = 1; number <= 5; ++number) ann->Steer(number);
  ASSERT_TRUE(world_service.Joined().AwaitSteer(3));
  ann->AwaitHeartbeats(5);
  EXPECT_THAT(Seen().steers, ElementsAre(1, 2, 3));
}

TEST_P(GatewaySteerTest, OnlySoManyRequestsAndBytesAreReadAhead) {
  options.max_commands_in_flight = 1;
  options.max_waiting_requests = 3;
  options.max_waiting_bytes = 1000;
  world_service.answers = false;
  Start();
  const auto ann = Enter();
  FakeSession& session = world_service.Joined();
  for (uint64_t id = 1; id <= 4; ++id) ann->Command(id);
  ann->Steer(1);
  ann->AwaitHeartbeats(5);
  EXPECT_THAT(Seen().steers, IsEmpty());
  for (uint64_t id = 1; id <= 3; ++id) {
    ASSERT_TRUE(session.AwaitSubmitted(id));
    session.Answer(id);
  }
  ASSERT_TRUE(session.AwaitSteer(1));
  ann->Results(3);

  ann->Command(5, std::string(1000, 'x'));
  ann->Steer(2);
  ann->AwaitHeartbeats(5);
  EXPECT_THAT(Seen().steers, ElementsAre(1));
  session.Answer(4);
  EXPECT_TRUE(session.AwaitSteer(2));
}

TEST_P(GatewaySteerTest, AnAcknowledgementRidesOnASteer) {
  Start();
  const auto ann = Enter();
  ann->Command(1);
  ann->Results(1);
  ann->Steer(1, /*heading=*/90, /*acknowledge=*/1);
  ASSERT_TRUE(world_service.Joined().AwaitSteer(1));
  EXPECT_THAT(Seen().acknowledged, ElementsAre(1));
}

TEST_P(GatewaySteerTest, ANumberThatIsNotFiniteClosesTheStreamAfterTheCommandsBeforeIt) {
  options.commands_per_second = 100;
  options.command_burst = 1;
  Start();
  const auto ann = Enter();
  for (uint64_t id = 1; id <= 3; ++id) ann->Command(id);
  ann->Steer(1, std::numeric_limits<float>::quiet_NaN());
  ann->Command(4);
  EXPECT_THAT(
      ExpectClosed(*ann, v1::CLOSE_REASON_BAD_REQUEST, grpc::INVALID_ARGUMENT, "finite").results,
      ElementsAre(1, 2, 3));
  EXPECT_THAT(Seen().steers, IsEmpty());
}

}  // namespace
}  // namespace umwelt
