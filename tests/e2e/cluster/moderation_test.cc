// The operator is at one node, the player at another, and the character wherever it has got to.
#include <atomic>
#include <future>
#include <optional>

#include "tests/e2e/cluster/cluster.h"

namespace umwelt {
namespace {

class ClusterModeration : public ClusterTest {
 protected:
  void SetUp() override {
    ClusterTest::SetUp();
    if (IsSkipped()) return;
    AddThree();
    token = TokenIn(nodes[0], "Ann", "hall");
    ann.emplace(nodes[1], token);
    ASSERT_EQ(ann->Do("take ruby"), v1::OUTCOME_OK);
  }

  void Order(const Words& arguments, const std::string& input = "") {
    const ProcessResult ending = nodes[2].Admin(arguments, input);
    ASSERT_EQ(ending.status, 0) << ending.err;
  }

  v1::AuditReport Audit() const {
    return FromJson<v1::AuditReport>(Umwelt({"audit", "--store", url, "--json"}).out);
  }

  std::string token;
  std::optional<Client> ann;
};

TEST_F(ClusterModeration, AMuteABanAndAPasswordHoldOnEveryNode) {
  Order({"mute", "Ann"});
  for (int place = 0; place < 3; ++place) {
    EXPECT_EQ(ann->Do("say hi"), v1::OUTCOME_MUTED);
    EXPECT_EQ(ann->Do("east"), v1::OUTCOME_OK);
  }
  Order({"mute", "Ann", "--lift"});
  EXPECT_EQ(ann->Do("say hi"), v1::OUTCOME_OK);

  Order({"ban", "Ann"});
  EXPECT_EQ(ann->Finish(), grpc::PERMISSION_DENIED);
  for (const Server& node : nodes) EXPECT_EQ(Client(node, token).Finish(), grpc::PERMISSION_DENIED);
  Order({"ban", "Ann", "--lift"});
  ann.emplace(nodes[0], token);
  EXPECT_EQ(ann->Do("say hi"), v1::OUTCOME_OK);

  Order({"password", "Ann"}, "open sesame\n");
  EXPECT_EQ(ann->Finish(), grpc::PERMISSION_DENIED);
  EXPECT_EQ(Client(nodes[1], token).Finish(), grpc::UNAUTHENTICATED);
  EXPECT_EQ(nodes[1].Play("Ann", "look\n").status, 0);
}

TEST_F(ClusterModeration, APlayerWhoIsTeleportedWhileBusyLosesNothing) {
  std::atomic<bool> enough = false;
  auto running = std::async(std::launch::async, [&] {
    while (!enough) {
      for (const char* line : {"east", "say hi"}) ASSERT_EQ(ann->Do(line), v1::OUTCOME_OK) << line;
    }
  });
  for (const char* place : {"mill", "hall", "yard", "yard", "hall", "mill"}) {
    Order({"teleport", "Ann", place});
  }
  enough = true;
  running.get();
  Order({"teleport", "Ann", "yard"});
  ASSERT_EQ(ann->Do("drop ruby"), v1::OUTCOME_OK);

  const std::string parked = TokenIn(nodes[0], "Bob", "hall");
  Order({"teleport", "Bob", "yard"});
  EXPECT_EQ(Client(nodes[0], parked).Do("take ruby"), v1::OUTCOME_OK);
  const v1::AuditReport audit = Audit();
  EXPECT_THAT(audit.problems(), testing::IsEmpty());
  EXPECT_EQ(audit.population().at("ruby"), 1);
}

TEST_F(ClusterModeration, AnAccountIsDeletedWhileItRunsFromNodeToNode) {
  auto running = std::async(std::launch::async, [&] {
    while (ann->Do("east") == v1::OUTCOME_OK) continue;
    return ann->Finish();
  });
  Order({"delete-account", "Ann"});
  EXPECT_EQ(running.get(), grpc::PERMISSION_DENIED);
  for (Server& node : nodes) ASSERT_EQ(node.Stop().status, 0);
  const v1::AuditReport audit = Audit();
  EXPECT_THAT(audit.problems(), testing::IsEmpty());
  EXPECT_THAT(audit.population(),
              testing::UnorderedElementsAre(testing::Key("telephone"), testing::Key("wire")));
}

}  // namespace
}  // namespace umwelt
