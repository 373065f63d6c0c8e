// A node as its operator meets it.
#include <sys/resource.h>

#include <fstream>
#include <sstream>
#include <string>

#include <gmock/gmock.h>
#include <google/protobuf/struct.pb.h>

#include "tests/e2e/client.h"

namespace umwelt {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

void ExpectRefusal(const Invocation& serve, const std::string& cause) {
  const ProcessResult ending = Process(serve).Wait();
  EXPECT_EQ(ending.status, 1);
  EXPECT_THAT(ending.err, HasSubstr(cause));
  EXPECT_EQ(ending.out, "");
}

// Leaves a store with a world in it, changes it, and expects it to be refused and left alone.
void ExpectRefusalOfStoreWith(size_t offset, const std::string& bytes, const std::string& cause) {
  Server server;
  server.Start();
  ASSERT_EQ(server.Stop().status, 0);
  const std::string spoilt = ReadWholeFile(server.store()).replace(offset, bytes.size(), bytes);
  std::ofstream(server.store(), std::ios::binary) << spoilt;

  ExpectRefusal(server.Serve(), cause);
  EXPECT_EQ(Umwelt({"audit", "--store", server.store()}).status, 1);
  EXPECT_TRUE(ReadWholeFile(server.store()) == spoilt);
}

TEST(Serve, TheSampleWorldCanBePlayedAndWatched) {
  Server server(SourcePath("deploy/worlds/sample"));
  server.Start();
  const ProcessResult played = server.Play("Ann", "look\nsay Good morning\n");
  EXPECT_EQ(played.status, 0) << played.err;
  EXPECT_THAT(played.out, HasSubstr("You say"));

  EXPECT_EQ(server.Get("/healthz").status, 200);
  EXPECT_EQ(server.Get("/readyz").status, 200);
  EXPECT_EQ(server.Metric(R"(umwelt_commands_total{outcome="ok",verb="say"})"), 1);
  for (const char* series : {"umwelt_stimuli_total", "umwelt_percepts_total",
                             "umwelt_command_seconds_count", "umwelt_commit_seconds_count",
                             "umwelt_beat_lateness_seconds_count", "umwelt_brain_cycles_total"}) {
    EXPECT_TRUE(Eventually([&] { return server.Metric(series) > 0; })) << series;
  }
  EXPECT_EQ(server.Stop().status, 0);
}

TEST(Serve, SigtermTellsPlayersAndSavesSoftState) {
  Server server;
  server.Start();
  const std::string token = server.Token("Ann");
  Client ann(server, token);
  ASSERT_EQ(ann.Do("walk 1 1"), v1::OUTCOME_OK);
  const auto has_arrived = [&] {
    const v1::Point at = server.Inspect("Ann").entities(0).position();
    return at.x() == 1 && at.y() == 1;
  };
  ASSERT_TRUE(Eventually(has_arrived));

  server.process().Signal(SIGTERM);
  EXPECT_EQ(ann.Finish(), grpc::UNAVAILABLE);
  EXPECT_EQ(ann.closed, v1::CLOSE_REASON_UNAVAILABLE);
  EXPECT_EQ(server.process().Wait().status, 0);
  server.Start();
  EXPECT_TRUE(has_arrived());
}

TEST(Serve, AHangUpStopsItUnlessItRunsUnderNohup) {
  Server server;
  server.Start();
  EXPECT_EQ(server.Stop(SIGHUP).status, 0);

  Invocation nohup = server.Serve();
  nohup.ignores_hangup = true;
  server.Start(nohup);
  server.process().Signal(SIGHUP);
  EXPECT_EQ(server.Play("Ann", "take ruby\ndrop ruby\n").status, 0);
  EXPECT_THAT(server.Stop(SIGKILL).err, testing::Not(HasSubstr("stopping")));
}

TEST(Serve, JsonLogsAreAllJsonEvenWhenItFails) {
  Server server;
  const Invocation serve = server.Serve({"--log-format=json"});
  server.Start(serve);
  const std::string refused = Process(serve).Wait().err;
  std::istringstream log(refused + server.Stop().err);
  Words events;
  for (std::string line; std::getline(log, line);) {
    events.push_back(FromJson<google::protobuf::Struct>(line).fields().at("event").string_value());
  }
  EXPECT_THAT(events, testing::IsSupersetOf({"failed", "ready", "stopping", "stopped"}));
}

TEST(Serve, RefusesAPortInUse) {
  Server first;
  first.Start();
  const v1::ServeReport& taken = first.ports();
  for (const auto& [flag, address] : {std::pair("--listen", taken.listen()),
                                      {"--admin-listen", taken.admin_listen()},
                                      {"--http-listen", taken.http_listen()}}) {
    const Server second;
    ExpectRefusal(second.Serve({flag, address}), address + ": the port is");
  }
  EXPECT_EQ(first.Admin({"status"}).status, 0);
}

TEST(Serve, RefusesAStoreInUse) {
  Server server;
  server.Start();
  ExpectRefusal(server.Serve(), "locked");
  EXPECT_EQ(Client(server, server.Token("Ann")).Do("take ruby"), v1::OUTCOME_OK);
}

TEST(Serve, RefusesADamagedStore) {
  constexpr size_t kPageBytes = 4096;
  ExpectRefusalOfStoreWith(kPageBytes, std::string(3 * kPageBytes, 'x'), "damaged");
}

TEST(Serve, RefusesANewerStore) {
  constexpr size_t kUserVersionOffset = 60;
  ExpectRefusalOfStoreWith(kUserVersionOffset, "\x01", "newer");
}

TEST(Serve, AFullDiskPausesTheWorldUntilThereIsRoom) {
  Server server;
  server.Start();
  Client ann(server, server.Token("Ann"));
  server.process().LimitFileSize(0);
  const uint64_t take = ann.Send("take ruby");
  ASSERT_TRUE(ann.ReadUntil([&] { return ann.paused; }));
  const Page readiness = server.Get("/readyz");
  EXPECT_EQ(readiness.status, 503);
  EXPECT_THAT(readiness.body, HasSubstr("full"));
  EXPECT_THAT(ann.results, IsEmpty());

  server.process().LimitFileSize(RLIM_INFINITY);
  EXPECT_EQ(ann.Await(take).value().outcome(), v1::OUTCOME_OK);
  EXPECT_FALSE(ann.paused);
  EXPECT_EQ(server.Get("/readyz").status, 200);

  // A crash while it is full costs only what was never answered.
  server.process().LimitFileSize(0);
  const uint64_t drop = ann.Send("drop ruby");
  ASSERT_TRUE(ann.ReadUntil([&] { return ann.paused; }));
  server.Stop(SIGKILL);
  EXPECT_EQ(ann.Await(drop), std::nullopt);
  server.Start();
  EXPECT_THAT(server.Contents("Ann"), ElementsAre("ruby"));
  EXPECT_THAT(server.Audit().problems(), IsEmpty());
}

TEST(Serve, ABackupRestoresItsMoment) {
  Server server;
  server.Start();
  const std::string token = server.Token("Ann");
  Client ann(server, token);
  const std::string copy = server.dir() / "a backup.db";
  ASSERT_EQ(ann.Do("take ruby"), v1::OUTCOME_OK);
  ASSERT_EQ(server.Admin({"backup", copy}).status, 0);
  ASSERT_EQ(ann.Do("take opal"), v1::OUTCOME_OK);
  EXPECT_EQ(server.Admin({"backup", copy}).status, 1);
  server.Stop(SIGKILL);

  EXPECT_EQ(Umwelt({"audit", "--store", copy}).status, 0);
  server.Start(server.Serve({"--store", copy}));
  EXPECT_THAT(server.Contents("Ann"), ElementsAre("ruby"));
  EXPECT_EQ(Client(server, token).Do("take opal"), v1::OUTCOME_OK);
}

TEST(Serve, SaysWhereTheTokenThatItMadeIs) {
  Server server;
  server.Start();
  std::string token;
  std::ifstream(server.ports().admin_token_file()) >> token;
  ASSERT_NE(token, "");
  EXPECT_EQ(server.Admin({"status", "--admin-token", token}).status, 0);
}

TEST(Serve, AnOperatorUsesEveryVerb) {
  Server server;
  server.Start();
  const auto issued = FromJson<v1::IssueTokenResponse>(
      server.Admin({"token", "Ann", "--place", "isle", "--json"}).out);
  Client ann(server, issued.token());

  const auto status = FromJson<v1::StatusResponse>(server.Admin({"status", "--json"}).out);
  ASSERT_EQ(status.nodes_size(), 1);
  EXPECT_EQ(status.nodes(0).players(), 1);
  ASSERT_EQ(status.shards_size(), 2);
  EXPECT_EQ(status.shards(1).node(), status.nodes(0).name());

  EXPECT_EQ(server.Admin({"spawn", "pearl", "Ann", "--count", "2"}).status, 0);
  const auto truth = FromJson<v1::InspectResponse>(server.Admin({"inspect", "ann", "--json"}).out);
  EXPECT_EQ(truth.place(), "isle");
  EXPECT_THAT(truth.entities(),
              Contains(testing::Property(&v1::EntityReport::kind, "pearl")).Times(2));

  EXPECT_EQ(server.Admin({"kick", "Ann"}).status, 0);
  EXPECT_EQ(ann.Finish(), grpc::PERMISSION_DENIED);
  EXPECT_EQ(server.Admin({"inspect", "Nobody"}).status, 1);
  EXPECT_EQ(server.Admin({"status", "--admin-token", "a-guess"}).status, 1);
}

}  // namespace
}  // namespace umwelt
