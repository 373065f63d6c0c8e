// What a client that has not logged in can take from the others.
#include <deque>
#include <memory>
#include <string>

#include <fmt/format.h>

#include "services/net/socket.h"
#include "tests/services/gateway/fixture.h"

namespace umwelt {
namespace {

constexpr const char* kReflectionPath =
    "/grpc.reflection.v1alpha.ServerReflection/ServerReflectionInfo";
constexpr const char* kHealthPath = "/grpc.health.v1.Health/Check";

class GrpcStrangersTest : public GatewayTest {
 protected:
  bool AwaitCount(Counter counter, uint64_t count) {
    return meter.readings.Await([&](auto& now) { return now.counters[counter] >= count; });
  }
  bool AwaitAnonymous(int count) {
    return meter.readings.Await(
        [&](auto& now) { return now.gauges[Gauge::kAnonymousStreams] == count; });
  }
  static Metadata From(const std::string& address) { return {{"x-forwarded-for", address}}; }

  static void ExpectPlaying(TestPlayer& player) {
    player.Command(1);
    EXPECT_THAT(player.Results(1), ElementsAre(1));
  }

  // A player's connection must survive a flood of idle ones, and the first of those must not.
  void ExpectAPlayerOutlastsIdleConnections() {
    options.anonymous_connections.per_address = 2;
    Start();
    const auto ann = Enter();
    std::deque<TestPlayer> idle;
    for (int i = 0; i < 5; ++i) idle.emplace_back(game());
    EXPECT_THAT(idle.front().ReadToEnd().status, FailsWith(grpc::UNAVAILABLE, ""));
    EXPECT_TRUE(AwaitCount(Counter::kConnectionsShed, 3));
    ExpectPlaying(*ann);
  }
};
using StrangersTest = OnEveryWire<GrpcStrangersTest>;
INSTANTIATE_TEST_SUITE_P(Wires, StrangersTest, EveryWire(), NameOfWire);

TEST_F(GrpcStrangersTest, StreamsWithNoHelloTakeNoPlayersPlace) {
  options.max_connections = 1;
  options.anonymous_calls.per_connection = 5;
  Start();
  const auto channel = Dial(gateway->address());
  std::deque<TestPlayer> silent;
  for (int i = 0; i < 20; ++i) silent.emplace_back(channel);
  EXPECT_THAT(silent.front().ReadToEnd().status,
              FailsWith(grpc::RESOURCE_EXHAUSTED, "too many calls that have not logged in"));
  EXPECT_TRUE(AwaitCount(Counter::kCallsShed, 15));
  EXPECT_TRUE(AwaitAnonymous(5));
  EXPECT_EQ(gateway->Readiness(), absl::OkStatus());
  ExpectPlaying(*Enter());
}

TEST_P(StrangersTest, TheOldestSilentStreamOfAnAddressIsEvictedOnWhicheverPort) {
  options.anonymous_calls.per_address = 2;
  Start();
  const auto ann = Enter();
  ExpectPlaying(*ann);
  TestPlayer oldest(game());
  ASSERT_TRUE(AwaitAnonymous(1));
  const TestPlayer by_grpc(gateway->address());
  const TestPlayer by_web(TestPort{*gateway->web_address(), Wire::kWebProto});
  EXPECT_THAT(oldest.ReadToEnd().status,
              FailsWith(grpc::RESOURCE_EXHAUSTED, "too many calls that have not logged in"));
  EXPECT_TRUE(AwaitAnonymous(2));
  EXPECT_TRUE(AwaitCount(Counter::kCallsShed, 1));
  EXPECT_EQ(meter.readings.Get().counters[Counter::kCallsShed], 1);
}

TEST_P(StrangersTest, BehindATrustedProxyEachAddressHasItsOwnLimit) {
  options.trusted_proxies = {"127.0.0.1"};
  options.anonymous_calls.per_address = 3;
  options.anonymous_connections.per_address = 1;
  Start();
  TestPlayer ann(game(), From("192.0.2.1"));
  std::deque<TestPlayer> silent;
  for (int i = 0; i < 6; ++i) silent.emplace_back(game(), From("192.0.2.2"));
  EXPECT_TRUE(AwaitCount(Counter::kCallsShed, 3));
  EXPECT_TRUE(AwaitAnonymous(4));
  ann.Hello(TokenFor("Ann"));
  EXPECT_TRUE(ann.Next().has_welcome());
}

TEST_F(GrpcStrangersTest, PlayersDoNotCountAgainstTheirConnectionOrAddress) {
  options.anonymous_calls = {.per_connection = 1, .per_address = 1, .total = 1};
  Start();
  const auto channel = Dial(gateway->address());
  std::deque<TestPlayer> players;
  for (int i = 0; i < 5; ++i) {
    players.emplace_back(channel).Hello(TokenFor(fmt::format("Bot{}", i)));
    ASSERT_TRUE(players.back().Next().has_welcome());
    ExpectPlaying(players.back());
  }
  EXPECT_EQ(meter.readings.Get().counters[Counter::kCallsShed], 0);
}

TEST_P(StrangersTest, AClosedStreamThatIsNotReadTakesNoPlayersPlace) {
  options.max_connections = 1;
  Start();
  const auto ann = Enter();
  world_service.Joined().Deliver({{PerceptSaying(std::string(512 << 10, 'x'))}, {}});
  world_service.Joined().stream->Close(v1::CLOSE_REASON_REPLACED, "a newer login");
  EXPECT_TRUE(AwaitAnonymous(1));
  ExpectPlaying(*Enter("Bob"));
}

TEST_P(StrangersTest, TheConnectionOfAClosedStreamGivesWay) {
  options.anonymous_connections.per_address = 1;
  Start();
  const auto ann = Enter();
  world_service.Joined().Deliver({{PerceptSaying(std::string(512 << 10, 'x'))}, {}});
  world_service.Joined().stream->Close(v1::CLOSE_REASON_REPLACED, "a newer login");
  ASSERT_TRUE(AwaitAnonymous(1));
  ExpectPlaying(*Enter("Bob"));
  EXPECT_TRUE(AwaitCount(Counter::kConnectionsShed, 1));
}

// The fake replaces no stream, like a Place that is unreachable.
TEST_P(StrangersTest, OneCharacterTakesOnePlaceAndHasFewStreams) {
  options.max_connections = 2;
  Start();
  std::deque<std::unique_ptr<TestPlayer>> anns;
  while (anns.size() < kMaxStreamsPerCharacter) anns.push_back(Enter());
  const auto bob = Enter("Bob");
  EXPECT_THAT(gateway->Readiness(), FailsWith(grpc::UNAVAILABLE, "full"));
  ExpectPlaying(*Enter());
  ExpectClosed(*anns.front(), v1::CLOSE_REASON_REPLACED, grpc::ABORTED);
}

TEST_F(GrpcStrangersTest, ARequestHasAsLongToComeAsAHello) {
  options.hello_timeout = Millis(50);
  Start();
  for (const auto& [address, path] : {std::pair{gateway->address(), "/umwelt.v1.Game/Describe"},
                                      {gateway->address(), "/umwelt.v1.Game/Login"},
                                      {gateway->address(), kReflectionPath},
                                      {gateway->admin_address(), kHealthPath},
                                      {gateway->admin_address(), "/umwelt.v1.Admin/Backup"}}) {
    EXPECT_THAT(RawCall(address, path).Finish(), FailsWith(grpc::DEADLINE_EXCEEDED, "within 50 ms"))
        << path;
  }
}

TEST_P(StrangersTest, AFullNodeIsNeitherReadyNorHealthy) {
  options.max_connections = 1;
  Start();
  TestPlayer bob(game());
  ASSERT_TRUE(AwaitAnonymous(1));
  const auto ann = Enter();
  EXPECT_THAT(gateway->Readiness(), FailsWith(grpc::UNAVAILABLE, "full"));
  EXPECT_EQ(CallRaw(gateway->address(), kHealthPath, "").value(), "\x08\x02");
  bob.Hello(TokenFor("Bob"));
  ExpectClosed(bob, v1::CLOSE_REASON_FULL, grpc::RESOURCE_EXHAUSTED, "full");

  ann->HalfClose();
  ann->ReadToEnd();
  EXPECT_EQ(gateway->Readiness(), absl::OkStatus());
  EXPECT_EQ(CallRaw(gateway->address(), kHealthPath, "").value(), "\x08\x01");
}

TEST_F(GrpcStrangersTest, CallsThatSendNoRequestCannotTakeAllThreads) {
  options.stalled_calls.per_address = options.anonymous_calls.per_address = 4;
  Start();
  uint64_t shed = 0;
  for (const auto& [address, path] : {std::pair{gateway->address(), "/umwelt.v1.Game/Login"},
                                      {gateway->address(), kReflectionPath},
                                      {gateway->admin_address(), "/umwelt.v1.Admin/Backup"}}) {
    const auto channel = Dial(address);
    std::deque<RawCall> stalled;
    for (int i = 0; i < 7; ++i) stalled.emplace_back(channel, path);
    EXPECT_TRUE(AwaitCount(Counter::kCallsShed, shed += 3)) << path;
    EXPECT_EQ(CallRaw(address, kHealthPath, "").status(), absl::OkStatus());
    shed = meter.readings.Get().counters[Counter::kCallsShed];
  }
}

TEST_F(GrpcStrangersTest, MoreCallsThanThereAreThreadsAllWaitTheirTurn) {
  options.anonymous_calls.per_connection = size_t{2} * kMaxCallThreads;
  options.anonymous_calls.per_address = size_t{2} * kMaxCallThreads;
  Start();
  const auto channel = Dial(gateway->address());
  std::deque<RawCall> calls;
  for (int i = 0; i < kMaxCallThreads + 100; ++i) calls.emplace_back(channel, kHealthPath);
  for (RawCall& call : calls) call.SendBytes("");
  for (RawCall& call : calls) {
    std::string answer;
    ASSERT_TRUE(call.ReadBytes(answer));
  }
}

TEST_F(GrpcStrangersTest, AnOversizedRequestEndsOnlyItsOwnCall) {
  Start();
  const auto channel = Dial(gateway->address());
  TestPlayer ann(channel);
  ann.Hello(TokenFor("Ann"));
  ASSERT_TRUE(ann.Next().has_welcome());
  for (const char* path : {"/umwelt.v1.Game/Describe", "/umwelt.v1.Game/Play", kReflectionPath}) {
    RawCall call(channel, path);
    call.SendBytes(std::string(4 << 20, 'x'));
    // gRPC's own check, which comes too late, has other words.
    EXPECT_THAT(call.Finish(), FailsWith(grpc::RESOURCE_EXHAUSTED, "max (65536 bytes)")) << path;
  }
  ExpectPlaying(ann);
}

TEST_P(StrangersTest, IdleConnectionsGiveWay) { ExpectAPlayerOutlastsIdleConnections(); }

TEST_P(StrangersTest, IdleConnectionsGiveWayOverIpv6) {
  options.listen.host = options.web_listen->host = "::1";
  if (!ListenOn(options.listen).ok()) GTEST_SKIP() << "this machine has no IPv6";
  ExpectAPlayerOutlastsIdleConnections();
}

}  // namespace
}  // namespace umwelt
