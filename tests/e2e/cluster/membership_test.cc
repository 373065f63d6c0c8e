// Nodes come and go.
#include <thread>

#include <fmt/format.h>

#include "services/cluster/mesh/protocol.h"
#include "services/store/postgres/connection.h"
#include "tests/e2e/cluster/cluster.h"
#include "umwelt/v1/cluster.grpc.pb.h"

namespace umwelt {
namespace {

using testing::AllOf;
using testing::Each;
using testing::HasSubstr;
using testing::Pair;

using Members = ClusterTest;

TEST_F(Members, ShareOutTheShardsAndHandThemOverWhenDrainedOrStopped) {
  Server& first = Add("first");
  EXPECT_THAT(first.Admin({"drain", "first"}).err, HasSubstr("no other node could take"));
  Server& second = Add("second");
  ASSERT_TRUE(Eventually([&] { return second.Metric("umwelt_shards") > 0; }));
  Client ann(second, first.Token("Ann"));

  ASSERT_EQ(second.Admin({"drain", "first"}).status, 0);
  EXPECT_THAT(PlacementAt(second), Each(Pair(testing::_, "second")));
  EXPECT_EQ(first.Get("/readyz").status, 503);
  EXPECT_THAT(second.Admin({"move", "hall", "first"}).err, HasSubstr("it is draining"));
  EXPECT_THAT(second.Admin({"move", "hall", "third"}).err, HasSubstr("it has: first, second"));
  EXPECT_THAT(second.Admin({"move", "attic", "first"}).err, HasSubstr("no shard \"attic\""));

  ASSERT_EQ(second.Admin({"drain", "first", "--cancel"}).status, 0);
  Move("hall", "first");
  EXPECT_EQ(first.Get("/readyz").status, 200);
  ASSERT_EQ(ann.Do("take ruby"), v1::OUTCOME_OK);

  EXPECT_EQ(first.Stop().status, 0);
  EXPECT_EQ(ann.Do("drop ruby"), v1::OUTCOME_OK);
  EXPECT_THAT(PlacementAt(second), Each(Pair(testing::_, "second")));
  EXPECT_EQ(StatusAt(second).nodes_size(), 1);
  EXPECT_EQ(second.Metric("umwelt_nodes_evicted_total"), 0);
}

TEST_F(Members, ThatSwapShardsDoNotWaitForEachOther) {
  Add("first");
  Add("second");
  for (int swap = 0; swap < 4; ++swap) {
    const bool even = swap % 2 == 0;
    const std::jthread other([&] { Move("hall", even ? "first" : "second"); });
    Move("yard", even ? "second" : "first");
  }
  // A node that did wait would give up only after five seconds.
  for (const Server& node : nodes) {
    const double moves = node.Metric("umwelt_shard_move_seconds_count");
    EXPECT_GE(moves, 2);
    EXPECT_GE(node.Metric("umwelt_shard_move_seconds_bucket{le=\"5\"}"), moves);
  }
}

TEST_F(Members, RunTheStoredRevisionUntilAllHaveStopped) {
  Server& first = Add("first");
  world.Put("attic.yaml", "places: {attic: {}}");
  Server& second = Add("second");
  EXPECT_EQ(StatusAt(second).revision(), 1);
  EXPECT_EQ(StatusAt(second).shards_size(), 3);
  EXPECT_EQ(second.Metric("umwelt_world_files_differ"), 1);
  EXPECT_EQ(first.Stop().status, 0);
  EXPECT_THAT(second.Stop().err, HasSubstr("world files differ"));

  const Server& third = Add("third");
  EXPECT_EQ(StatusAt(third).revision(), 2);
  EXPECT_EQ(PlacementAt(third).at("attic"), "third");
}

TEST_F(Members, NeedTheSecret) {
  const Server& first = Add("first");
  const Server stranger(world.path());
  const auto start = [&](const Words& flags) {
    const ProcessResult ending = Process(Serving(stranger, "stranger", flags)).Wait();
    EXPECT_EQ(ending.status, 1);
    EXPECT_THAT(ending.err, testing::Not(HasSubstr(PrivatePostgres::kPassword)));
    return ending.err;
  };
  EXPECT_THAT(start({"--cluster-secret", "short"}), HasSubstr("at least 16 characters"));
  EXPECT_THAT(start({"--cluster-secret", "long-enough-but-another"}),
              HasSubstr("node \"first\" refuses this one: the cluster secret is wrong"));
  EXPECT_EQ(StatusAt(first).nodes_size(), 1);
  EXPECT_EQ(first.Metric("umwelt_peers_refused_total"), 1);
}

TEST_F(Members, LetInOnlyAReleaseThatSpeaksTheirProtocol) {
  const auto stub = v1::Peer::NewStub(ChannelTo(Add("first").ports().peer_listen()));
  const auto greet = [&](uint32_t oldest, uint32_t newest) {
    v1::PeerGreeting greeting;
    greeting.set_name("other");
    greeting.set_oldest_protocol(oldest);
    greeting.set_newest_protocol(newest);
    const auto call = CallWithTimeout();
    call->AddMetadata("authorization", std::string("Bearer ") + kSecret);
    v1::PeerGreeting answer;
    return stub->Greet(call.get(), greeting, &answer);
  };
  EXPECT_TRUE(greet(peer::kNewestProtocol, peer::kNewestProtocol + 1).ok());
  for (const uint32_t version : {peer::kOldestProtocol - 1, peer::kNewestProtocol + 1}) {
    const grpc::Status refusal = greet(version, version);
    EXPECT_EQ(refusal.error_code(), grpc::StatusCode::FAILED_PRECONDITION);
    EXPECT_THAT(refusal.error_message(),
                AllOf(HasSubstr("\"other\""), HasSubstr("stop every node of the older release")));
  }
}

TEST_F(Members, TakePlayersThoughDrainingIfNoOtherIsLeft) {
  Server& first = Add("first");
  Server& second = Add("second");
  ASSERT_TRUE(Eventually([&] { return first.Admin({"drain", "first"}).status == 0; }));
  EXPECT_EQ(first.Get("/readyz").status, 503);
  EXPECT_EQ(second.Stop().status, 0);
  EXPECT_TRUE(Eventually([&] { return first.Get("/readyz").status == 200; }));
}

TEST_F(Members, DoNotJoinWithATakenPortOrName) {
  Server& first = Add("first");
  const Server other(world.path());
  const ProcessResult crowded =
      Process(Serving(other, "second", {"--listen", first.ports().listen()})).Wait();
  EXPECT_THAT(crowded.err, AllOf(HasSubstr("already in use"), testing::Not(HasSubstr("joined"))));
  EXPECT_THAT(Process(Serving(other, "first")).Wait().err, HasSubstr("another --node-name"));
}

TEST_F(Members, RefuseANodeOnACopyOfTheirDatabase) {
  Server& live = Add("live");
  const int64_t id = pg::Connection(url).Number("SELECT id FROM cluster_nodes");
  url = PrivatePostgres::Shared().NewDatabase();
  Add("copy");
  // As a dump would have it.
  pg::Connection(url).Script(
      fmt::format("INSERT INTO cluster_nodes (id, name, address, session) "
                  "VALUES ({}, 'live', '{}', 0)",
                  id, live.ports().peer_listen()));
  ASSERT_TRUE(Eventually([&] { return live.Metric("umwelt_peers_refused_total") > 0; }));
  EXPECT_THAT(PlacementAt(live), Each(Pair(testing::_, "live")));
}

TEST_F(Members, PutOutThoseWhoWereBannedWhileTheirNodeWasFrozen) {
  Server& first = Add("first");
  Server& frozen = Add("frozen");
  Client ann(frozen, first.Token("Ann"));
  Client bob(frozen, first.Token("Bob"));
  Client cy(frozen, first.Token("Cy"));
  frozen.process().Signal(SIGSTOP);
  ASSERT_TRUE(Eventually([&] { return first.Metric("umwelt_nodes_evicted_total") > 0; }));
  first.Admin({"ban", "Ann"});
  first.Admin({"password", "Bob"}, "a new one\n");
  frozen.process().Signal(SIGCONT);
  for (Client* put_out : {&ann, &bob}) {
    put_out->Finish();
    EXPECT_EQ(put_out->closed, v1::CLOSE_REASON_KICKED);
  }
  EXPECT_EQ(cy.Do("look"), v1::OUTCOME_OK);
}

}  // namespace
}  // namespace umwelt
