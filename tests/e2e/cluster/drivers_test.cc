// A creature that is driven, by an admin token, from another node than its own.
#include "tests/e2e/cluster/cluster.h"

namespace umwelt {
namespace {

class ClusterDrivers : public ClusterTest {
 protected:
  void SetUp() override {
    ClusterTest::SetUp();
    if (IsSkipped()) return;
    AddThree();
    const std::string spawned = nodes[0].Admin({"spawn", "human", "hall", "--json"}).out;
    creature = std::to_string(FromJson<v1::SpawnResponse>(spawned).ids(0));
  }

  std::string TokenFor(const std::string& name, const std::string& scope) {
    const std::string line = nodes[0].Admin({"create-admin-token", name, "--scope", scope}).out;
    return line.substr(0, line.find('\n'));
  }

  std::string creature;
};

TEST_F(ClusterDrivers, ATokenDrivesACreatureAcrossNodesUntilItIsRevoked) {
  Client driver(nodes[2], TokenFor("puppeteer", "Drive:human"), creature);
  EXPECT_EQ(driver.welcome.name(), creature);
  for (const char* line : {"take ruby", "east", "drop ruby"})
    EXPECT_EQ(driver.Do(line), v1::OUTCOME_OK) << line;
  EXPECT_EQ(Client(nodes[1], TokenIn(nodes[1], "Ann", "yard")).Do("take ruby"), v1::OUTCOME_OK);

  TokenFor("other", "Drive");
  ASSERT_EQ(nodes[1].Admin({"revoke-admin-token", "other"}).status, 0);
  EXPECT_EQ(driver.Do("east"), v1::OUTCOME_OK);
  ASSERT_EQ(nodes[1].Admin({"revoke-admin-token", "puppeteer"}).status, 0);
  EXPECT_EQ(driver.Finish(), grpc::PERMISSION_DENIED);
}

TEST_F(ClusterDrivers, NoOtherTokenDrivesAndNothingElseIsDriven) {
  const std::string player = TokenIn(nodes[0], "Ann", "hall");
  for (const std::string& token : {player, std::string("the-admin-token")})
    EXPECT_EQ(Client(nodes[0], token, creature).Finish(), grpc::UNAUTHENTICATED);
  for (const std::string& token : {TokenFor("a", "Inspect"), TokenFor("b", "Drive:animal")})
    EXPECT_EQ(Client(nodes[0], token, creature).Finish(), grpc::PERMISSION_DENIED);
  const std::string token = TokenFor("c", "Drive");
  for (const char* other : {"", "Ann", "1", "-1", "123456789012"})
    EXPECT_EQ(Client(nodes[0], token, other).Finish(), grpc::PERMISSION_DENIED) << other;
}

}  // namespace
}  // namespace umwelt
