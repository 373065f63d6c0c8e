// An operator deals with players, through `umwelt admin`.
#include <future>
#include <optional>
#include <string>

#include <gmock/gmock.h>

#include "tests/e2e/client.h"

namespace umwelt {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Key;
using testing::Not;

class Moderating : public testing::Test {
 protected:
  Moderating() {
    server.Start(server.Serve({"--commands-per-second=10000"}));
    token = server.Token("Ann", "tinker");
    ann.emplace(server, token);
  }

  // Its output, if it succeeds.
  std::string Admin(const Words& arguments, const std::string& input = "") const {
    const ProcessResult ending = server.Admin(arguments, input);
    EXPECT_EQ(ending.status, 0) << ending.err;
    return ending.out;
  }

  void ExpectRefusal(const Words& arguments, int status, const std::string& words,
                     const std::string& input = "") const {
    const ProcessResult ending = server.Admin(arguments, input);
    EXPECT_EQ(ending.status, status) << arguments.back();
    EXPECT_THAT(ending.err, HasSubstr(words));
  }

  Server server;
  std::string token;
  std::optional<Client> ann;
};

TEST_F(Moderating, ABanPutsAPlayerOutAndKeepsThemOutUntilItIsLifted) {
  Admin({"password", "Ann"}, "open sesame\n");
  token = server.Token("Ann");
  ann.emplace(server, token);
  EXPECT_EQ(Admin({"ban", "ann", "--reason", "cheating"}),
            "Ann (id 1)\n  banned: cheating\n  not muted\n");
  EXPECT_EQ(ann->Finish(), grpc::PERMISSION_DENIED);
  EXPECT_EQ(Client(server, token).Finish(), grpc::PERMISSION_DENIED);
  for (const Words& flags : {Words(), Words{"--token", token}}) {
    const ProcessResult refused = server.Play("Ann", "look\n", flags);
    EXPECT_EQ(refused.status, 1);
    EXPECT_THAT(refused.out + refused.err, HasSubstr("Ann is banned: cheating"));
  }
  ExpectRefusal({"token", "Ann"}, 1, "is banned");

  EXPECT_FALSE(FromJson<v1::AccountResponse>(Admin({"ban", "Ann", "--lift", "--json"})).has_ban());
  EXPECT_EQ(Client(server, token).Do("take ruby"), v1::OUTCOME_OK);
}

TEST_F(Moderating, ABanForAWhileEndsByItself) {
  const auto banned = FromJson<v1::AccountResponse>(Admin({"ban", "Ann", "--for", "7d", "--json"}));
  const auto left = std::chrono::milliseconds(banned.ban().until_ms()) -
                    std::chrono::system_clock::now().time_since_epoch();
  EXPECT_EQ(std::chrono::round<std::chrono::hours>(left).count(), 7 * 24);
  Admin({"ban", "Ann", "--for", "1s"});
  EXPECT_TRUE(Eventually([&] { return Client(server, token).Do("look") == v1::OUTCOME_OK; }));
  EXPECT_THAT(Admin({"account", "Ann"}), HasSubstr("not banned"));
}

TEST_F(Moderating, AMuteFollowsAPlayerUntilItIsLifted) {
  EXPECT_THAT(Admin({"mute", "Ann", "--for", "15m", "--reason", "spam"}), HasSubstr("UTC: spam"));
  for (int place = 0; place < 3; ++place) {
    EXPECT_EQ(ann->Do("say hi"), v1::OUTCOME_MUTED);
    EXPECT_EQ(ann->Do("east"), v1::OUTCOME_OK);
  }
  EXPECT_THAT(Admin({"mute", "Ann", "--lift"}), HasSubstr("not muted"));
  EXPECT_EQ(ann->Do("say hi"), v1::OUTCOME_OK);
}

TEST_F(Moderating, ANewPasswordShutsOutWhoeverHadTheOld) {
  Admin({"password", "Ann"}, "open sesame\r\n");
  EXPECT_EQ(ann->Finish(), grpc::PERMISSION_DENIED);
  EXPECT_EQ(Client(server, token).Finish(), grpc::UNAUTHENTICATED);
  EXPECT_EQ(server.Play("Ann", "look\n").status, 0);
  Admin({"password", "Ann"}, "something else");
  EXPECT_THAT(server.Play("Ann", "look\n").err, HasSubstr("wrong password"));
  EXPECT_THAT(server.process().Log(), Not(HasSubstr("sesame")));
}

TEST_F(Moderating, AnAccountIsDeletedWhileItRunsFromShardToShard) {
  ASSERT_EQ(ann->Do("take ruby"), v1::OUTCOME_OK);
  auto running = std::async(std::launch::async, [&] {
    while (ann->Do("east") == v1::OUTCOME_OK) continue;
    return ann->Finish();
  });
  EXPECT_EQ(Admin({"delete-account", "Ann"}), "Deleted Ann.\n");
  EXPECT_EQ(running.get(), grpc::PERMISSION_DENIED);
  EXPECT_EQ(Client(server, token).Finish(), grpc::UNAUTHENTICATED);
  EXPECT_EQ(Client(server, server.Token("Ann", "tailor")).Do("say I am new."), v1::OUTCOME_OK);

  ASSERT_EQ(server.Stop().status, 0);
  const v1::AuditReport audit = server.Audit();
  EXPECT_THAT(audit.problems(), IsEmpty());
  EXPECT_THAT(audit.population(), Contains(Key("opal")));
  EXPECT_THAT(audit.population(), Not(Contains(Key(testing::AnyOf("tinker", "ruby")))));
}

TEST_F(Moderating, APlayerIsTeleportedWithTheirBelongings) {
  ASSERT_EQ(ann->Do("take ruby"), v1::OUTCOME_OK);
  EXPECT_EQ(Admin({"teleport", "Ann", "isle"}), "Moved Ann from market to isle.\n");
  EXPECT_EQ(ann->Do("drop ruby"), v1::OUTCOME_OK);
  EXPECT_THAT(server.Contents("isle"), ElementsAre("ruby"));

  const std::string parked = server.Token("Bob", "tailor");
  EXPECT_EQ(FromJson<v1::TeleportResponse>(Admin({"teleport", "Bob", "isle", "--json"})).from(),
            "market");
  EXPECT_EQ(Client(server, parked).Do("take ruby"), v1::OUTCOME_OK);
  EXPECT_THAT(server.Audit().problems(), IsEmpty());
}

TEST_F(Moderating, MistakesAreNamedAndChangeNothing) {
  for (const char* verb : {"account", "ban", "mute", "password", "delete-account"}) {
    ExpectRefusal({verb, "Nobody"}, 1, "there is no account Nobody", "open sesame\n");
  }
  // Ann's character has this id.
  ExpectRefusal({"delete-account", "1"}, 1, "there is no account 1");
  for (const char* duration : {"7", "0s", "-1h", "1w", "1.5h", "3651d", "99999999999s"}) {
    ExpectRefusal({"ban", "Ann", std::string("--for=") + duration}, 2, "such as 90s");
  }
  ExpectRefusal({"ban", "Ann", "--lift", "--for=1h"}, 2, "excludes");
  ExpectRefusal({"mute", "Ann", "--reason", std::string(501, 'x')}, 1, "at most 500");
  ExpectRefusal({"password", "Ann"}, 1, "standard input");
  ExpectRefusal({"password", "Ann"}, 1, "6 to 256 bytes", "short\n");
  ExpectRefusal({"teleport", "Ann", "moon"}, 1, "no Place \"moon\"");
  EXPECT_EQ(ann->Do("say Still here."), v1::OUTCOME_OK);
}

TEST(ClosedRegistration, OnlyAnOperatorMakesAccounts) {
  Server server;
  server.Start(server.Serve({"--no-registration"}));
  EXPECT_THAT(server.Play("Ann", "look\n").err, HasSubstr("registration is closed"));
  server.Token("Ann");
  EXPECT_EQ(server.Admin({"password", "Ann"}, "open sesame\n").status, 0);
  EXPECT_EQ(server.Play("Ann", "look\n").status, 0);
}

}  // namespace
}  // namespace umwelt
