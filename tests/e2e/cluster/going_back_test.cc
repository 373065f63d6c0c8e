// Neither an older database nor older world files undo a cluster unnoticed.
#include <filesystem>

#include "services/store/postgres/connection.h"
#include "tests/e2e/cluster/cluster.h"

namespace umwelt {
namespace {

class ClusterGoingBack : public ClusterTest {
 protected:
  // Under the running nodes, as an operator in a hurry would.
  void PutBack(const std::filesystem::path& backup) {
    const std::string name = url.substr(url.rfind('/') + 1);
    pg::Connection server(url.substr(0, url.rfind('/')) + "/postgres", pg::kLongTimeout);
    server.Script("DROP DATABASE " + name + " WITH (FORCE)");
    server.Script("CREATE DATABASE " + name);
    const ProcessResult copied = Umwelt({"copy", backup, url});
    ASSERT_EQ(copied.status, 0) << copied.err;
  }

  void AwaitRecovery() {
    for (Server& node : nodes) {
      ASSERT_TRUE(Eventually([&] {
        return node.Metric("umwelt_store_rollbacks_total") > 0 && node.Get("/readyz").status == 200;
      })) << node.process().Log();
    }
  }

  // A node whose folder has the files as they are now, and keeps them.
  Server& KeepFiles() {
    std::filesystem::copy(world.path(), earlier.path());
    return nodes.emplace_back(earlier.path());
  }

  TempDir earlier;
};

TEST_F(ClusterGoingBack, EveryNodeLoadsAnOlderCopyAndKeepsItsRevision) {
  AddThree();
  const std::string ann = TokenIn(nodes[0], "Ann", "hall");
  const TempDir safe;
  ASSERT_EQ(nodes[0].Admin({"backup", safe / "older"}).status, 0);
  world.Put("attic.yaml", "places: {attic: {}}");
  ASSERT_EQ(nodes[0].Admin({"reload"}).status, 0);
  const std::string token = TokenIn(nodes[0], "Bob", "hall");
  Client bob(nodes[2], token);
  ASSERT_EQ(bob.Do("take ruby"), v1::OUTCOME_OK);

  PutBack(safe / "older");
  EXPECT_EQ(bob.Finish(), grpc::UNAVAILABLE);
  AwaitRecovery();
  EXPECT_EQ(Client(nodes[2], token).Finish(), grpc::UNAUTHENTICATED);
  EXPECT_EQ(Client(nodes[1], ann).Do("take ruby"), v1::OUTCOME_OK);
  EXPECT_EQ(nodes[0].Play("Cat", "east\n").status, 0);
  EXPECT_TRUE(PlacementAt(nodes[0]).contains("attic"));
  for (Server& node : nodes) EXPECT_EQ(node.Metric("umwelt_store_rollbacks_total"), 1);
  for (Server& node : nodes) EXPECT_EQ(node.Stop().status, 0);
  EXPECT_EQ(Umwelt({"audit", "--store", url}).status, 0);
}

TEST_F(ClusterGoingBack, AStopWritesNothingOverAnOlderCopy) {
  Server& node = Add("a");
  const TempDir safe;
  ASSERT_EQ(node.Admin({"backup", safe / "older"}).status, 0);
  Client bob(node, TokenIn(node, "Bob", "hall"));
  ASSERT_EQ(bob.Do("take ruby"), v1::OUTCOME_OK);
  node.process().Signal(SIGSTOP);
  PutBack(safe / "older");
  node.process().Signal(SIGTERM);
  const ProcessResult stopped = node.Stop(SIGCONT);
  EXPECT_EQ(stopped.status, 1);
  EXPECT_THAT(stopped.err, testing::HasSubstr("store went back"));
  EXPECT_EQ(Umwelt({"audit", "--store", url}).status, 0);
  EXPECT_EQ(Add("b").Play("Bob", "take ruby\n").status, 0);
}

TEST_F(ClusterGoingBack, EarlierFilesUndoAReloadOnlyByAReload) {
  Server& first = Add("a");
  Server& stale = KeepFiles();
  world.Put("attic.yaml", "places: {attic: {}}");
  ASSERT_EQ(first.Admin({"reload"}).status, 0);
  ASSERT_EQ(first.Stop().status, 0);

  stale.Start(Serving(stale, "b"));
  EXPECT_EQ(StatusAt(stale).revision(), 2);
  EXPECT_THAT(stale.process().Log(), testing::HasSubstr("an earlier revision"));
  ASSERT_EQ(stale.Admin({"reload"}).status, 0);
  EXPECT_EQ(StatusAt(stale).revision(), 3);
  EXPECT_FALSE(PlacementAt(stale).contains("attic"));
}

TEST_F(ClusterGoingBack, FilesThatArePutBackInTheSameFolderArePublished) {
  Server& stale = KeepFiles();
  ASSERT_EQ(Add("a").Stop().status, 0);
  const std::filesystem::path attic = world.Put("attic.yaml", "places: {attic: {}}");
  ASSERT_EQ(Add("a").Stop().status, 0);
  stale.Start(Serving(stale, "b"));
  EXPECT_EQ(StatusAt(stale).revision(), 2);
  ASSERT_EQ(stale.Stop().status, 0);
  std::filesystem::remove(attic);
  EXPECT_EQ(StatusAt(Add("a")).revision(), 3);
}

}  // namespace
}  // namespace umwelt
