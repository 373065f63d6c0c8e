// One account, with its characters played and managed on different nodes.
#include <future>
#include <optional>

#include "tests/e2e/cluster/cluster.h"

namespace umwelt {
namespace {

using testing::HasSubstr;

class ClusterIdentity : public ClusterTest {
 protected:
  void SetUp() override {
    ClusterTest::SetUp();
    if (IsSkipped()) return;
    AddThree();
    token = SignIn(0, "Mary Ann").token();
    v1::ManageAccountRequest request;
    request.set_token(token);
    request.mutable_create_character()->set_name("Зоя");
    ASSERT_EQ(Call(1, &v1::Game::Stub::ManageAccount, request).account().characters_size(), 2);
    mary.emplace(nodes[0], token);
    zoya.emplace(nodes[1], SignIn(2, "зоя").token());
    ASSERT_EQ(zoya->welcome.name(), "Зоя");
    ASSERT_EQ(zoya->Do("take ruby"), v1::OUTCOME_OK);
    ASSERT_EQ(zoya->Do("east"), v1::OUTCOME_OK);
  }

  template <typename Request, typename Response>
  Response Call(int node,
                grpc::Status (v1::Game::Stub::*method)(grpc::ClientContext*, const Request&,
                                                       Response*),
                const Request& request) {
    const auto stub = v1::Game::NewStub(ChannelTo(nodes[node].ports().listen()));
    Response response;
    const grpc::Status status = (*stub.*method)(CallWithTimeout().get(), request, &response);
    EXPECT_TRUE(status.ok()) << status.error_message();
    return response;
  }

  v1::SignInResponse SignIn(int node, const std::string& name, char device = 'a') {
    v1::SignInRequest request;
    request.mutable_credential()->set_device(std::string(32, device));
    request.set_name(name);
    return Call(node, &v1::Game::Stub::SignIn, request);
  }

  void ExpectBothKicked() {
    for (Client* client : {&*mary, &*zoya}) {
      client->Finish();
      EXPECT_EQ(client->closed, v1::CLOSE_REASON_KICKED);
    }
  }

  std::string token;
  std::optional<Client> mary;
  std::optional<Client> zoya;
};

TEST_F(ClusterIdentity, SigningOutEverywhereEndsStreamsAndTokensOnEveryNode) {
  v1::SignOutRequest request;
  request.set_token(token);
  request.set_everywhere(true);
  Call(2, &v1::Game::Stub::SignOut, request);
  ExpectBothKicked();
  for (const Server& node : nodes) EXPECT_EQ(Client(node, token).Finish(), grpc::UNAUTHENTICATED);
  EXPECT_EQ(Client(nodes[1], SignIn(1, "").token()).Do("look"), v1::OUTCOME_OK);
}

TEST_F(ClusterIdentity, AMuteAKickAndABanReachEveryCharacter) {
  ASSERT_EQ(nodes[2].Admin({"mute", "mary ann"}).status, 0);
  EXPECT_EQ(mary->Do("say hi"), v1::OUTCOME_MUTED);
  EXPECT_EQ(zoya->Do("say hi"), v1::OUTCOME_MUTED);
  ASSERT_EQ(nodes[2].Admin({"kick", "Зоя"}).status, 0);
  ExpectBothKicked();

  mary.emplace(nodes[0], token);
  zoya.emplace(nodes[1], SignIn(2, "Зоя").token());
  ASSERT_EQ(nodes[2].Admin({"ban", "Зоя"}).status, 0);
  ExpectBothKicked();
  EXPECT_EQ(Client(nodes[2], token).Finish(), grpc::PERMISSION_DENIED);
}

TEST_F(ClusterIdentity, AnyNodeExportsAndErasesIt) {
  v1::ExportAccountRequest export_request;
  export_request.set_token(token);
  EXPECT_THAT(Call(2, &v1::Game::Stub::ExportAccount, export_request).json(),
              testing::AllOf(HasSubstr("Mary Ann"), HasSubstr(R"([{"kind":"ruby","count":1}])")));
  v1::EraseAccountRequest erase;
  erase.set_token(token);
  erase.mutable_proof()->set_device(std::string(32, 'a'));
  Call(2, &v1::Game::Stub::EraseAccount, erase);
  ExpectBothKicked();
  const auto audit = FromJson<v1::AuditReport>(Umwelt({"audit", "--store", url, "--json"}).out);
  EXPECT_THAT(audit.problems(), testing::IsEmpty());
  EXPECT_FALSE(audit.population().contains("human") || audit.population().contains("ruby"));
  EXPECT_TRUE(SignIn(0, "Зоя").created());
}

TEST_F(ClusterIdentity, ADeviceThatSignsInOnAllNodesAtOnceMakesOneAccount) {
  std::vector<std::future<v1::SignInResponse>> calls(6);
  int number = 0;
  for (auto& call : calls)
    call = std::async(std::launch::async,
                      [this, node = number++ % 3] { return SignIn(node, "", 'b'); });
  int created = 0;
  for (auto& call : calls) created += call.get().created() ? 1 : 0;
  EXPECT_EQ(created, 1);
}

TEST_F(ClusterIdentity, AScopedAdminTokenHoldsOnEveryNodeUntilItIsRevoked) {
  std::string secret = nodes[0].Admin({"create-admin-token", "desk", "--scope", "Account"}).out;
  ASSERT_TRUE(secret.ends_with('\n'));
  secret.pop_back();
  const auto as_desk = [&](const Server& node, const char* verb) {
    return node.Admin({verb, "Зоя", "--admin-token", secret});
  };
  for (const Server& node : nodes) {
    EXPECT_THAT(as_desk(node, "account").out, HasSubstr("characters: Mary Ann, Зоя"));
    EXPECT_THAT(as_desk(node, "ban").err, HasSubstr("allows only Account"));
  }
  ASSERT_EQ(nodes[1].Admin({"revoke-admin-token", "desk"}).status, 0);
  for (const Server& node : nodes) EXPECT_EQ(as_desk(node, "account").status, 1);
}

}  // namespace
}  // namespace umwelt
