// What users stored with a release opens whole. `make-stores` tells what was done in each store.
#include <algorithm>
#include <map>
#include <tuple>

#include <gmock/gmock.h>
#include <google/protobuf/util/message_differencer.h>

#include "loadtest/harness/postgres/private_postgres.h"
#include "services/store/open.h"
#include "services/store/postgres/connection.h"
#include "services/store/sqlite/connection.h"
#include "tests/e2e/client.h"

namespace umwelt {
namespace {

using testing::Contains;
using testing::HasSubstr;
using testing::UnorderedElementsAre;

// The release, and "sqlite" or "postgres".
using Fixture = std::tuple<std::string, std::string>;

// Whether this build has a name for every field, at any depth.
bool IsUnderstood(const google::protobuf::Message& stored) {
  const std::unique_ptr<google::protobuf::Message> known(stored.New());
  known->CopyFrom(stored);
  known->DiscardUnknownFields();
  return google::protobuf::util::MessageDifferencer::Equals(*known, stored);
}

class ReleasedStore : public testing::TestWithParam<Fixture> {
 protected:
  void SetUp() override {
    const auto& [release, engine] = GetParam();
    const std::filesystem::path folder = SourcePath("tests/e2e/released") / release;
    token = ReadWholeFile(folder / (engine + ".token"));
    token.pop_back();
    if (engine == "sqlite") {
      store = server.dir().Put("world.db", ReadWholeFile(folder / "world.sqlite"));
      return;
    }
    if (!PrivatePostgres::Installed()) GTEST_SKIP() << "PostgreSQL is not installed";
    store = PrivatePostgres::Shared().NewDatabase();
    const ProcessResult restored =
        Process({.arguments = {"--set=ON_ERROR_STOP=1", "--file", folder / "postgres.sql", store},
                 .program = "psql"})
            .Wait();
    ASSERT_EQ(restored.status, 0) << restored.err;
  }

  Invocation Serving() const {
    Invocation invocation = server.Serve({"--store", store});
    invocation.variables.emplace_back("UMWELT_CLUSTER_SECRET=sixteen-or-more-characters");
    invocation.variables.emplace_back("UMWELT_ADMIN_TOKEN=the-admin-token");
    return invocation;
  }

  void Serve() { server.Start(Serving()); }

  v1::EntityReport InHall(const std::string& kind) const {
    const v1::InspectResponse hall = server.Inspect("hall");
    const auto found = std::ranges::find(hall.entities(), kind, &v1::EntityReport::kind);
    if (found == hall.entities().end()) throw std::runtime_error("the hall has no " + kind);
    return *found;
  }

  double ClockProperty(const std::string& name) const {
    const v1::EntityReport clock = InHall("clock");
    const auto found = std::ranges::find(clock.properties(), name, &v1::Property::name);
    return found == clock.properties().end() ? 0 : found->number();
  }

  // Each entity's kind and holder, by its id.
  std::map<uint64_t, std::pair<std::string, uint64_t>> StoredEntities() const {
    std::map<uint64_t, std::pair<std::string, uint64_t>> entities;
    const auto visit = [&](const v1::Row& row) {
      entities[row.id()] = {row.state().kind(), row.parent()};
      v1::InnerState inner;
      EXPECT_TRUE(inner.ParseFromString(row.state().inner()));
      EXPECT_TRUE(IsUnderstood(row) && IsUnderstood(inner)) << row.DebugString();
    };
    const auto opened = OpenStore(store, Access::kRead);
    if (!opened.ok()) throw std::runtime_error(opened.status().ToString());
    EXPECT_TRUE((*opened)->ForEachRow(visit).ok());
    EXPECT_TRUE(IsUnderstood((*opened)->NewestRevision().value()->world));
    return entities;
  }

  Server server{SourcePath("tests/e2e/released/world")};
  std::string store;
  std::string token;
};

TEST_P(ReleasedStore, IsAuditedAndCopiedBeforeItIsServed) {
  const ProcessResult audited = Umwelt({"audit", "--store", store, "--json"});
  ASSERT_EQ(audited.status, 0) << audited.out << audited.err;
  EXPECT_EQ(FromJson<v1::AuditReport>(audited.out).population().at("traveller"), 4);

  const ProcessResult copied = Umwelt({"copy", store, server.dir() / "copy.db", "--json"});
  ASSERT_EQ(copied.status, 0) << copied.err;
  EXPECT_EQ(FromJson<v1::CopyReport>(copied.out).accounts(), 4);
  const auto original = StoredEntities();
  store = server.dir() / "copy.db";
  EXPECT_EQ(StoredEntities(), original);
  Serve();
  EXPECT_EQ(server.Play("Ann", "drop crown\n").status, 0);
}

TEST_P(ReleasedStore, KeepsEveryEntityOnce) {
  const auto before = StoredEntities();
  // Two Places, four characters, two apples and the ten things of the hall.
  EXPECT_EQ(before.size(), 18);
  Serve();
  ASSERT_EQ(server.Stop().status, 0);
  EXPECT_EQ(StoredEntities(), before);
  EXPECT_EQ(Umwelt({"audit", "--store", store}).status, 0);
}

// Nodes know stale files by what they compile to, so that must not change between releases.
TEST_P(ReleasedStore, ItsUnchangedFilesAreNoNewRevision) {
  Serve();
  EXPECT_EQ(FromJson<v1::StatusResponse>(server.Admin({"status", "--json"}).out).revision(), 1);
}

TEST_P(ReleasedStore, KeepsAccountsTokensAndSanctions) {
  Serve();
  EXPECT_EQ(Client(server, token).Do("look"), v1::OUTCOME_OK);
  EXPECT_THAT(server.Play("Cat", "look\n").err, HasSubstr("cheating"));
  EXPECT_THAT(server.Play("Bob", "say hello\n").out, HasSubstr("spam"));
  // The name of a deleted account is free, and its id is not.
  ASSERT_EQ(server.Play("Gone", "look\n").status, 0);
  EXPECT_EQ(server.Inspect("Gone").entities(0).id(), 6);
}

TEST_P(ReleasedStore, KeepsNamesThatLookAlikeAndAdmitsNoMore) {
  const char* const rename =
      "UPDATE accounts SET name = 'Bill', lowercase_name = 'bill' WHERE id = 2;"
      "UPDATE accounts SET name = 'BiII', lowercase_name = 'biii' WHERE id = 1";
  if (std::get<1>(GetParam()) == "sqlite") {
    sqlite::Connection(store, SQLite::OPEN_READWRITE, store).Script(rename);
  } else {
    pg::Connection(store).Script(rename);
  }
  const std::string copy = server.dir() / "copy.db";
  ASSERT_EQ(Umwelt({"copy", store, copy}).status, 0);
  for (const std::string& each : {std::string(store), copy}) {
    store = each;
    Serve();
    EXPECT_EQ(server.Play("Bill", "look\n").status, 0);
    EXPECT_EQ(server.Play("BiII", "look\n").status, 0);
    EXPECT_EQ(server.Inspect("Bill").entities(0).id(), 2);
    EXPECT_EQ(server.Inspect("BiII").entities(0).id(), 1);
    EXPECT_THAT(server.Admin({"token", "Bi11"}).err, HasSubstr("looks like"));
    ASSERT_EQ(server.Stop().status, 0);
  }
}

TEST(ReleasedFile, IsNotMigratedByADryRunOfRepair) {
  const TempDir dir;
  const std::string file =
      dir.Put("world.db", ReadWholeFile(SourcePath("tests/e2e/released/5583036/world.sqlite")));
  const auto schema = [&] {
    constexpr size_t kUserVersionAt = 60;
    return ReadWholeFile(file).substr(kUserVersionAt, 4);
  };
  const std::string released = schema();
  EXPECT_EQ(Umwelt({"repair", "--dry-run", "--store", file}).status, 0);
  EXPECT_EQ(schema(), released);
  EXPECT_EQ(Umwelt({"repair", "--store", file}).status, 0);
  EXPECT_NE(schema(), released);
}

TEST_P(ReleasedStore, IsRepairedBeforeItIsServed) {
  const ProcessResult repaired = Umwelt({"repair", "--store", store});
  EXPECT_EQ(repaired.status, 0) << repaired.out << repaired.err;
  Serve();
  EXPECT_EQ(Client(server, token).Do("look"), v1::OUTCOME_OK);
}

TEST_P(ReleasedStore, KeepsWhatPlayersHoldAndKnow) {
  Serve();
  EXPECT_THAT(server.Play("Ann", "inventory\n").out,
              HasSubstr("  a crown\n  a cloak (worn)\n  a bag\n    two coins\n"));
  EXPECT_THAT(server.Contents(std::to_string(InHall("chest").id())),
              UnorderedElementsAre("chest", "lamp"));
  EXPECT_EQ(InHall("door/gate").closure(), v1::CLOSURE_OPEN);

  EXPECT_EQ(server.Inspect("Bob").place(), "yard");
  ASSERT_EQ(server.Play("Bob", "west\n").status, 0);
  EXPECT_THAT(server.Play("Ann", "look\n").out,
              testing::ContainsRegex("Bob( is| are|,? [a-z ,]+ are) standing"));
}

TEST_P(ReleasedStore, KeepsScriptsPropertiesAndTimers) {
  Serve();
  EXPECT_THAT(server.Play("Ann", "appraise crown\n").out,
              HasSubstr("It says Déjà vu: 12 strokes, 0.25 deep, finished."));
  const double ticks = ClockProperty("ticks");
  EXPECT_GE(ticks, 4);
  EXPECT_TRUE(Eventually([&] { return ClockProperty("ticks") > ticks; }));
  EXPECT_EQ(ClockProperty("starts"), 1);
}

TEST_P(ReleasedStore, KeepsMinds) {
  Serve();
  const v1::MindReport mind = server.Inspect(std::to_string(InHall("scribe").id())).mind();
  ASSERT_EQ(mind.beliefs_size(), 1);
  EXPECT_EQ(mind.beliefs(0).information().text(), "the tinker");
  EXPECT_THAT(mind.relationships(),
              Contains(testing::Property(&v1::RelationshipState::name, "Bob")));
  EXPECT_THAT(mind.left().memories(),
              Contains(testing::Property(&v1::Property::text, "The thief is the tinker.")));
  EXPECT_EQ(mind.home(), "hall");
}

INSTANTIATE_TEST_SUITE_P(Releases, ReleasedStore,
                         testing::Combine(testing::Values("5583036"),
                                          testing::Values("sqlite", "postgres")),
                         [](const testing::TestParamInfo<Fixture>& fixture) {
                           return std::get<1>(fixture.param) + "_" + std::get<0>(fixture.param);
                         });

// A cluster of 0.1.0, as its tables show it: one node, which has every shard.
class ReleasedCluster : public ReleasedStore {
 protected:
  void AddOldNode(const std::string& lease_left) const {
    pg::Connection db(store);
    db.Run(
        "INSERT INTO cluster_nodes (name, address, expires) "
        "VALUES ('old', '', now() + $1::text::interval)",
        lease_left);
    db.Run("UPDATE cluster_shards SET owner = (SELECT id FROM cluster_nodes)");
  }

  // A node of 0.1.0 refuses to join if this is above 1.
  int64_t ClusterSchema() const {
    return pg::Connection(store).Number("SELECT version FROM umwelt_schema WHERE part = 'cluster'");
  }
};

TEST_P(ReleasedCluster, IsNeitherJoinedNorChangedWhileItRuns) {
  AddOldNode("1 hour");
  const ProcessResult refused = Process(Serving()).Wait();
  EXPECT_EQ(refused.status, 1);
  EXPECT_THAT(refused.err, HasSubstr("cannot share a cluster with them; stop them all"));
  EXPECT_EQ(ClusterSchema(), 1);
  EXPECT_EQ(pg::Connection(store).Number("SELECT id FROM accounts WHERE lowercase_name = 'bob'"),
            2);
  EXPECT_EQ(
      pg::Connection(store).Number(
          "SELECT count(*) FROM cluster_shards JOIN cluster_nodes ON cluster_nodes.id = owner"),
      2);
}

TEST_P(ReleasedCluster, IsTakenOverWholeOnceItsNodesAreDead) {
  AddOldNode("-1 second");
  const auto before = StoredEntities();
  Serve();
  EXPECT_EQ(FromJson<v1::StatusResponse>(server.Admin({"status", "--json"}).out).nodes_size(), 1);
  ASSERT_EQ(server.Stop().status, 0);
  EXPECT_EQ(StoredEntities(), before);
}

TEST_P(ReleasedCluster, KeepsOutItsOldNodesOnceItIsUpgraded) {
  Serve();
  EXPECT_GT(ClusterSchema(), 1);
  // So one that was frozen meanwhile cannot renew its lease either.
  EXPECT_THROW(AddOldNode("5 seconds"), sql::Error);
}

INSTANTIATE_TEST_SUITE_P(Releases, ReleasedCluster, testing::Values(Fixture("5583036", "postgres")),
                         [](const auto& fixture) { return std::get<0>(fixture.param); });

}  // namespace
}  // namespace umwelt
