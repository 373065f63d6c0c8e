#include <future>
#include <thread>

#include "services/logging/log.h"
#include "tests/services/gateway/fixture.h"

namespace umwelt {
namespace {

class CloseTest : public OnEveryWire<GatewayTest> {
 protected:
  // Ann sends a command, and then `misbehave`s. The result comes only once the server has had time
  // to react.
  template <typename Misbehave>
  void ExpectAnsweredThenClosed(Misbehave misbehave, v1::CloseReason reason, grpc::StatusCode code,
                                const std::string& words) {
    options.heartbeat_interval = Millis(20);
    world_service.answers = false;
    Start();
    const auto ann = Enter();
    ann->Command(1);
    misbehave(*ann);
    FakeSession& session = world_service.Joined();
    ASSERT_TRUE(session.AwaitSubmitted(1));
    ann->AwaitHeartbeats(3);
    session.Answer(1);
    EXPECT_THAT(ExpectClosed(*ann, reason, code, words).results, ElementsAre(1));
    EXPECT_TRUE(session.AwaitEnd());
    EXPECT_THAT(session.seen.Get().submitted, ElementsAre(1));
  }

  void EnterOnceThereIsRoom(const std::string& name) {
    const std::string token = TokenFor(name);
    for (bool welcomed = false; !welcomed;) {
      TestPlayer player(game());
      player.Hello(token);
      std::string bytes;
      v1::PlayResponse first;
      welcomed = player.ReadBytes(bytes) && first.ParseFromString(bytes) && first.has_welcome();
    }
  }

  // Blocks the stream of a client that does not read, with a frame far larger than its window, and
  // then fills its outbox.
  void Flood(FakeSession& session, int kilobytes) {
    const uint64_t frames = meter.readings.Get().counters[Counter::kFrames];
    session.Deliver({{PerceptSaying(std::string(512 << 10, 'x'))}, {}});
    ASSERT_TRUE(
        meter.readings.Await([&](auto& now) { return now.counters[Counter::kFrames] > frames; }));
    const EncodedPercept percept = PerceptSaying(std::string(1024, 'x'));
    for (int i = 0; i < kilobytes; ++i) session.Deliver({{percept}, {}});
  }
};
INSTANTIATE_TEST_SUITE_P(Wires, CloseTest, EveryWire(), NameOfWire);

TEST_P(CloseTest, FinishedOnAHalfClose) {
  ExpectAnsweredThenClosed([](TestPlayer& ann) { ann.HalfClose(); }, v1::CLOSE_REASON_FINISHED,
                           grpc::OK, "");
}

TEST_P(CloseTest, ASkippedId) {
  ExpectAnsweredThenClosed([](TestPlayer& ann) { ann.Command(3); }, v1::CLOSE_REASON_BAD_REQUEST,
                           grpc::INVALID_ARGUMENT, "the next id is 2");
}

TEST_P(CloseTest, AnIdOfZero) {
  ExpectAnsweredThenClosed([](TestPlayer& ann) { ann.Command(0); }, v1::CLOSE_REASON_BAD_REQUEST,
                           grpc::INVALID_ARGUMENT, "the next id is 2");
}

TEST_P(CloseTest, ASecondHello) {
  ExpectAnsweredThenClosed([](TestPlayer& ann) { ann.Hello("again"); },
                           v1::CLOSE_REASON_BAD_REQUEST, grpc::INVALID_ARGUMENT, "hello");
}

TEST_P(CloseTest, BytesThatAreNoRequest) {
  ExpectAnsweredThenClosed([](TestPlayer& ann) { ann.SendBytes("\xff\xff\xff"); },
                           v1::CLOSE_REASON_BAD_REQUEST, grpc::INVALID_ARGUMENT, "PlayRequest");
}

TEST_P(CloseTest, TextThatIsNotUtf8) {
  ExpectAnsweredThenClosed([](TestPlayer& ann) { ann.Command(2, "caf\xe9"); },
                           v1::CLOSE_REASON_BAD_REQUEST, grpc::INVALID_ARGUMENT,
                           wire == Wire::kWebJson ? "JSON" : "UTF-8");
}

// A command's id and the heading of its text take five bytes.
TEST_P(CloseTest, ACommandOneByteTooLarge) {
  ExpectAnsweredThenClosed([](TestPlayer& ann) { ann.Command(2, std::string(4092, 'x')); },
                           v1::CLOSE_REASON_TOO_LARGE, grpc::RESOURCE_EXHAUSTED,
                           "4097 bytes, and the limit is 4096");
}

TEST_P(CloseTest, NotForACommandAtTheLimit) {
  Start();
  const auto ann = Enter();
  ann->Command(1, std::string(4091, 'x'));
  EXPECT_THAT(ann->Results(1), ElementsAre(1));
}

TEST_P(CloseTest, TheTransportRefusesAHugeRequest) {
  Start();
  const auto ann = Enter();
  ann->Command(1, std::string(kMaxRequestBytes, 'x'));
  EXPECT_THAT(ann->ReadToEnd().status, wire == Wire::kGrpc
                                           ? FailsWith(grpc::RESOURCE_EXHAUSTED, "larger than max")
                                           : FailsWith(grpc::UNKNOWN, "1009"));
  EXPECT_TRUE(world_service.Joined().AwaitEnd());
}

TEST_P(CloseTest, AnUnknownToken) {
  Start();
  TestPlayer ann(game());
  ann.Hello("guess");
  ExpectClosed(ann, v1::CLOSE_REASON_UNAUTHENTICATED, grpc::UNAUTHENTICATED, "unknown");
}

TEST_P(CloseTest, ACommandBeforeHello) {
  Start();
  TestPlayer ann(game());
  ann.Command(1);
  ExpectClosed(ann, v1::CLOSE_REASON_UNAUTHENTICATED, grpc::UNAUTHENTICATED, "must be a hello");
}

TEST_P(CloseTest, AHalfCloseBeforeHello) {
  Start();
  TestPlayer ann(game());
  ann.HalfClose();
  ExpectClosed(ann, v1::CLOSE_REASON_UNAUTHENTICATED, grpc::UNAUTHENTICATED, "no hello");
}

TEST_P(CloseTest, NoHelloInTime) {
  options.hello_timeout = Millis(10);
  Start();
  TestPlayer ann(game());
  ExpectClosed(ann, v1::CLOSE_REASON_UNAUTHENTICATED, grpc::UNAUTHENTICATED, "within 10 ms");
}

TEST_P(CloseTest, NoWelcomeInTime) {
  options.welcome_timeout = Millis(100);
  world_service.welcomes = false;
  Start();
  const std::string token = TokenFor("Ann");
  TestPlayer ann(game());
  ann.Hello(token);
  ExpectClosed(ann, v1::CLOSE_REASON_UNAVAILABLE, grpc::UNAVAILABLE, "in time");
}

TEST_P(CloseTest, ReplacedAfterWhatWasDelivered) {
  Start();
  const auto ann = Enter();
  world_service.Joined().Answer(5);
  world_service.Joined().stream->Close(v1::CLOSE_REASON_REPLACED, "a newer login");
  EXPECT_THAT(ExpectClosed(*ann, v1::CLOSE_REASON_REPLACED, grpc::ABORTED, "newer").results,
              ElementsAre(5));
}

TEST_P(CloseTest, KickedWithNoWelcomeAndAnOversizedReason) {
  world_service.welcomes = false;
  Start();
  TestPlayer ann(game());
  ann.Hello(TokenFor("Ann"));
  std::string reason = "go\naway ";
  for (int i = 0; i < 10'000; ++i) reason += "€";
  world_service.Joined().stream->Close(v1::CLOSE_REASON_KICKED, reason);
  ExpectClosed(ann, v1::CLOSE_REASON_KICKED, grpc::PERMISSION_DENIED, "go away €");
}

TEST_P(CloseTest, FullUntilSomebodyLeaves) {
  options.max_connections = 1;
  Start();
  const auto ann = Enter();
  TestPlayer bob(game());
  bob.Hello(TokenFor("Bob"));
  ExpectClosed(bob, v1::CLOSE_REASON_FULL, grpc::RESOURCE_EXHAUSTED, "full");
  ann->Command(1);
  EXPECT_THAT(ann->Results(1), ElementsAre(1));
  ann->Cancel();
  EnterOnceThereIsRoom("Bob");
}

TEST_P(CloseTest, AClientThatGoesAwayIsLoggedAsDisconnected) {
  world_service.answers = false;
  Start();
  const auto ann = Enter();
  ann->Command(1);
  ASSERT_TRUE(world_service.Joined().AwaitSubmitted(1));
  log::Configure(log::Level::kInfo, log::Format::kLogfmt);
  testing::internal::CaptureStderr();
  ann->Cancel();
  EXPECT_TRUE(meter.AwaitClose("disconnected"));
  EXPECT_THAT(testing::internal::GetCapturedStderr(),
              HasSubstr("event=\"stream closed\" name=Ann origin=127.0.0.1 reason=disconnected"));
}

TEST_P(CloseTest, ASlowReaderByBytesDisturbsNobodyAndLearnsWhy) {
  Start();
  const auto ann = Enter();
  const auto bob = Enter("Bob");
  Flood(world_service.Joined(0), 2000);
  EXPECT_TRUE(world_service.Joined(0).AwaitEnd());
  auto readings = meter.readings.Get();
  EXPECT_EQ(readings.gauges[Gauge::kQueuedOutboxBytes], 0);
  EXPECT_GT(readings.counters[Counter::kDroppedFrames], 0);
  bob->Command(1);
  EXPECT_THAT(bob->Results(1), ElementsAre(1));
  ExpectClosed(*ann, v1::CLOSE_REASON_SLOW_READER, grpc::RESOURCE_EXHAUSTED, "1048576 bytes");
}

TEST_P(CloseTest, AFewHugeDeliveriesMayWaitButNoMore) {
  Start();
  const auto ann = Enter();
  FakeSession& session = world_service.Joined();
  const std::vector crowd(300, PerceptSaying(std::string(10'000, 'x')));
  session.Deliver({crowd, {}});
  session.Answer(1);
  session.Deliver({crowd, {ResultFor(2)}});
  EXPECT_THAT(ann->Results(2), ElementsAre(1, 2));
  for (size_t i = 0; i < kMaxLargeDeliveries + 2; ++i) session.Deliver({crowd, {}});
  ExpectClosed(*ann, v1::CLOSE_REASON_SLOW_READER, grpc::RESOURCE_EXHAUSTED);
}

TEST_P(CloseTest, BehindAProxyTheStatusWaitsUntilTheClientStopsSending) {
  Start();
  TestPlayer ann(game(), {{"x-forwarded-for", "192.0.2.1"}});
  ann.Hello(TokenFor("Ann"));
  ASSERT_TRUE(ann.Next().has_welcome());
  world_service.Joined().stream->Close(v1::CLOSE_REASON_KICKED, "go away");
  EXPECT_EQ(ann.Next().closed().reason(), v1::CLOSE_REASON_KICKED);
  // More than a window, so the call is still open and being read.
  for (int i = 0; i < 100; ++i) ann.Command(1, std::string(4000, 'x'));
  EXPECT_EQ(meter.readings.Get().gauges[Gauge::kAnonymousStreams], 1);
  ann.HalfClose();
  EXPECT_THAT(ann.ReadToEnd().status, FailsWith(grpc::PERMISSION_DENIED, "go away"));
  EXPECT_THAT(world_service.Joined().seen.Get().submitted, IsEmpty());
}

TEST_P(CloseTest, BehindAProxyTheStatusComesInTheEnd) {
  options.close_linger = Millis(20);
  Start();
  TestPlayer ann(game(), {{"x-forwarded-for", "192.0.2.1"}});
  ann.Hello("guess");
  ExpectClosed(ann, v1::CLOSE_REASON_UNAUTHENTICATED, grpc::UNAUTHENTICATED);
}

TEST_P(CloseTest, StopDoesNotWaitForAClientBehindAProxy) {
  options.stop_drain = Millis(20);
  options.stop_grace = std::chrono::hours(1);
  Start();
  TestPlayer ann(game(), {{"x-forwarded-for", "192.0.2.1"}});
  ann.Hello(TokenFor("Ann"));
  ASSERT_TRUE(ann.Next().has_welcome());
  gateway.reset();
  ExpectClosed(ann, v1::CLOSE_REASON_UNAVAILABLE, grpc::UNAVAILABLE, "stopping");
}

TEST_P(CloseTest, ASlowReaderByAge) {
  options.max_outbox_age = Millis(500);
  Start();
  const auto ann = Enter();
  Flood(world_service.Joined(), 100);
  EXPECT_TRUE(world_service.Joined().AwaitEnd());
  ExpectClosed(*ann, v1::CLOSE_REASON_SLOW_READER, grpc::RESOURCE_EXHAUSTED, "within 500 ms");
}

TEST_P(CloseTest, AReaderThatNeverReturnsLosesItsSlot) {
  options.max_connections = 1;
  options.close_grace = Millis(20);
  Start();
  const auto ann = Enter();
  Flood(world_service.Joined(), 2000);
  ASSERT_TRUE(meter.AwaitClose("slow_reader"));
  ASSERT_TRUE(
      meter.readings.Await([](auto& now) { return now.gauges[Gauge::kAnonymousStreams] == 0; }));
  Enter("Bob");
  EXPECT_THAT(ann->ReadToEnd().status,
              FailsWith(wire == Wire::kGrpc ? grpc::CANCELLED : grpc::UNAVAILABLE, ""));
}

TEST_P(CloseTest, StopLetsCommandsInFlightBeAnswered) {
  options.stop_drain = options.stop_grace = std::chrono::hours(1);
  world_service.answers = false;
  Start();
  const auto ann = Enter();
  const auto idle = Enter("Bob");
  ann->Command(1);
  ASSERT_TRUE(world_service.Joined(0).AwaitSubmitted(1));
  const std::jthread stopper([this] { gateway->Stop(); });
  ExpectClosed(*idle, v1::CLOSE_REASON_UNAVAILABLE, grpc::UNAVAILABLE, "stopping");
  TestPlayer late(game());
  ExpectClosed(late, v1::CLOSE_REASON_UNAVAILABLE, grpc::UNAVAILABLE, "stopping");
  ann->Command(2);
  world_service.Joined(0).Answer(1);
  EXPECT_THAT(ExpectClosed(*ann, v1::CLOSE_REASON_UNAVAILABLE, grpc::UNAVAILABLE).results,
              ElementsAre(1));
  EXPECT_THAT(world_service.Joined(0).seen.Get().submitted, ElementsAre(1));
}

TEST_P(CloseTest, StopWaitsForNeitherAStuckWorldNorAStuckReader) {
  options.stop_drain = Millis(20);
  world_service.answers = false;
  Start();
  const auto ann = Enter();
  const auto stuck = Enter("Bob");
  ann->Command(1);
  ASSERT_TRUE(world_service.Joined(0).AwaitSubmitted(1));
  Flood(world_service.Joined(1), 100);
  const auto stopped = std::async(std::launch::async, [this] { gateway.reset(); });
  ExpectClosed(*ann, v1::CLOSE_REASON_UNAVAILABLE, grpc::UNAVAILABLE, "stopping");
  ASSERT_EQ(stopped.wait_for(kTestTimeout / 2), std::future_status::ready);
  // The WorldService may use a stream that has outlived its gateway.
  world_service.Joined(0).Answer(1);
  world_service.Joined(0).stream->Close(v1::CLOSE_REASON_KICKED, "late");
  EXPECT_THAT(meter.readings.Get().answers, IsEmpty());
}

TEST_P(CloseTest, StopDoesNotWaitForALookupThatTheStoreHoldsUp) {
  options.welcome_timeout = Millis(300);
  Start();
  const std::string token = TokenFor("Ann");
  std::promise<void> release;
  writer->Post([released = release.get_future().share()](Store&) { released.wait(); });
  TestPlayer ann(game());
  ann.Hello(token);
  ExpectClosed(ann, v1::CLOSE_REASON_UNAVAILABLE, grpc::UNAVAILABLE, "in time");
  gateway.reset();
  release.set_value();
  writer->Call([](Store&) {});
  EXPECT_THAT(world_service.sessions.Get(), IsEmpty());
}

}  // namespace
}  // namespace umwelt
