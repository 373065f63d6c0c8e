// A world goes from a file into a cluster, and from a cluster's backup into another.
#include <atomic>
#include <future>

#include "tests/e2e/cluster/cluster.h"

namespace umwelt {
namespace {

using ClusterRestore = ClusterTest;

TEST_F(ClusterRestore, AWorldBegunOnSqliteGoesOnInACluster) {
  Server lone(world.path());
  lone.Start();
  const std::string token = lone.Token("Ann");
  ASSERT_EQ(lone.Play("Bob", "take ruby\neast\n").status, 0);
  ASSERT_EQ(lone.Admin({"ban", "Ann"}).status, 0);
  EXPECT_THAT(Umwelt({"copy", lone.store(), url}).err, testing::HasSubstr("another server"));
  ASSERT_EQ(lone.Stop().status, 0);

  const ProcessResult copied = Umwelt({"copy", lone.store(), url});
  EXPECT_THAT(copied.out, testing::EndsWith("revision 1, 7 entities, 2 accounts.\n")) << copied.err;
  Server& node = Add("a");
  EXPECT_EQ(StatusAt(node).revision(), 1);
  EXPECT_EQ(Client(node, token).Finish(), grpc::PERMISSION_DENIED);
  EXPECT_EQ(node.Play("Bob", "drop ruby\n").status, 0);
  EXPECT_THAT(node.Contents("yard"), testing::Contains("ruby"));

  const ProcessResult again = Umwelt({"copy", lone.store(), url});
  EXPECT_EQ(again.status, 1);
  EXPECT_THAT(again.err, testing::HasSubstr("already holds a world"));
  EXPECT_THAT(copied.out + again.err + node.Stop().err + Umwelt({"copy", "a", "b", url}).err,
              testing::Not(testing::HasSubstr(PrivatePostgres::kPassword)));
}

TEST_F(ClusterRestore, ABackupTakenAmidCrossingsIsRestoredWhole) {
  AddThree();
  const std::string token = TokenIn(nodes[0], "Ann", "hall");
  Client ann(nodes[0], token);
  ASSERT_EQ(ann.Do("take ruby"), v1::OUTCOME_OK);
  std::atomic<bool> enough = false;
  auto running = std::async(std::launch::async, [&] {
    while (!enough) ASSERT_EQ(ann.Do("east"), v1::OUTCOME_OK);
  });
  const TempDir safe;
  for (const char* day : {"monday", "tuesday", "wednesday"}) {
    EXPECT_EQ(nodes[1].Admin({"backup", safe / day}).status, 0);
    EXPECT_EQ(Umwelt({"audit", "--store", safe / day}).status, 0);
  }
  enough = true;
  running.get();
  ASSERT_EQ(nodes[2].Admin({"delete-account", "Ann"}).status, 0);
  nodes.clear();

  url = PrivatePostgres::Shared().NewDatabase();
  const ProcessResult restored = Umwelt({"copy", safe / "tuesday", url, "--json"});
  EXPECT_EQ(FromJson<v1::CopyReport>(restored.out).accounts(), 1);
  Add("a");
  Client back(Add("b"), token);
  for (const char* line : {"east", "east", "drop ruby"}) EXPECT_EQ(back.Do(line), v1::OUTCOME_OK);
  EXPECT_EQ(Umwelt({"audit", "--store", url}).status, 0);
}

}  // namespace
}  // namespace umwelt
