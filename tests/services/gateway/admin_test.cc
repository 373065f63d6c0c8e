#include <sys/wait.h>

#include <cstdlib>
#include <filesystem>
#include <future>
#include <thread>

#include <fmt/format.h>

#include "actors/platform/clock.h"
#include "services/gateway/admin/admin_token.h"
#include "services/store/open.h"
#include "tests/services/gateway/fixture.h"

namespace umwelt {
namespace {

namespace fs = std::filesystem;

// The node's state and temporary files go to folders that the test can look into.
class AdminTest : public GatewayTest {
 protected:
  struct Ran {
    int exit = 0;
    std::string out;
    std::string err;
  };

  AdminTest() {
    fs::create_directory(dir / "tmp");
    setenv("XDG_STATE_HOME", (dir / "state").c_str(), 1);
    setenv("TMPDIR", (dir / "tmp").c_str(), 1);
    Start();
  }
  ~AdminTest() override {
    unsetenv("XDG_STATE_HOME");
    unsetenv("TMPDIR");
  }

  // Runs the real `umwelt admin`, in the test's folder.
  Ran Admin(const std::string& arguments, const std::string& token = kAdminToken) {
    const std::string line = fmt::format(
        "cd '{}' && UMWELT_ADMIN_SERVER={} UMWELT_ADMIN_TOKEN={} '{}' admin {} >out 2>err",
        dir.path().string(), gateway->admin_address().ToString(), token, UMWELT_BINARY, arguments);
    const int status = std::system(line.c_str());
    return {WEXITSTATUS(status), ReadWholeFile(dir / "out"), ReadWholeFile(dir / "err")};
  }

  static void ExpectFailure(const Ran& ran, const std::string& words) {
    EXPECT_EQ(ran.exit, 1);
    EXPECT_EQ(ran.out, "");
    EXPECT_THAT(ran.err, HasSubstr(words));
    EXPECT_EQ(std::ranges::count(ran.err, '\n'), 1) << ran.err;
  }

  static constexpr fs::perms kOwnerOnly = fs::perms::owner_read | fs::perms::owner_write;
};

TEST_F(AdminTest, EveryMethodNeedsTheToken) {
  const auto* service = v1::StatusRequest::descriptor()->file()->FindServiceByName("Admin");
  for (int i = 0; i < service->method_count(); ++i) {
    const std::string path = "/umwelt.v1.Admin/" + service->method(i)->name();
    const auto call = [&](const Metadata& metadata) {
      return CallRaw(gateway->admin_address(), path, "\xff", metadata).status();
    };
    SCOPED_TRACE(path);
    EXPECT_THAT(call({}), FailsWith(grpc::UNAUTHENTICATED, "Bearer"));
    EXPECT_THAT(call({{"authorization", kAdminToken}}), FailsWith(grpc::UNAUTHENTICATED, "Bearer"));
    EXPECT_THAT(call({{"authorization", "Bearer open"}}),
                FailsWith(grpc::UNAUTHENTICATED, "wrong"));
    EXPECT_THAT(call(AsAdmin()), FailsWith(grpc::INVALID_ARGUMENT, "not a valid"));
  }
}

TEST_F(AdminTest, AScopedTokenMakesOnlyItsCalls) {
  std::string token = Admin("create-admin-token shop --scope Status,Send:grant").out;
  ASSERT_TRUE(token.ends_with('\n'));
  token.pop_back();
  const auto* service = v1::StatusRequest::descriptor()->file()->FindServiceByName("Admin");
  for (int i = 0; i < service->method_count(); ++i) {
    const std::string& method = service->method(i)->name();
    const absl::Status status = CallRaw(gateway->admin_address(), "/umwelt.v1.Admin/" + method,
                                        "\xff", {{"authorization", "Bearer " + token}})
                                    .status();
    EXPECT_EQ(absl::IsPermissionDenied(status), method != "Status" && method != "Send") << method;
  }
  EXPECT_EQ(Admin("send Ann grant", token).exit, 0);
  ExpectFailure(Admin("send Ann grant-all", token), "allows only Status, Send:grant");
  EXPECT_THAT(Admin("admin-tokens").out,
              testing::ContainsRegex("\nshop .* never +Status,Send:grant\n"));

  ASSERT_TRUE(writer->Backup(dir / "copy").ok());
  EXPECT_THAT(ReadWholeFile(dir / "copy") + Admin("admin-tokens --json").out,
              Not(HasSubstr(token)));
  EXPECT_EQ(Admin("revoke-admin-token shop").out, "Revoked shop.\n");
  ExpectFailure(Admin("status", token), "not the admin token");
  ExpectFailure(Admin("revoke-admin-token shop"), "no admin token called shop");
}

TEST_F(AdminTest, AScopedTokenExpires) {
  std::string token = Admin("create-admin-token brief --scope Status --for 1s").out;
  token.pop_back();
  const Time expires =
      writer->Call([](Store& store) { return store.AdminTokens(); })->at(0).expires;
  ASSERT_LE(expires, WallTime() + std::chrono::seconds(1));
  std::this_thread::sleep_until(expires);
  ExpectFailure(Admin("status", token), "not the admin token");
}

TEST_F(AdminTest, AScopeIsChecked) {
  for (const char* scope : {"CreateAdminToken", "send", "Send:", "'Send:a Ban'", "Ban:Ann"})
    ExpectFailure(Admin(fmt::format("create-admin-token shop --scope {}", scope)), "choose from");
  ExpectFailure(Admin("create-admin-token 'a shop' --scope Send"), "1 to 64");
  EXPECT_EQ(Admin("create-admin-token --scope Send shop").exit, 0);
  ExpectFailure(Admin("create-admin-token shop --scope Ban"),
                "there is an admin token called shop");
}

TEST_F(AdminTest, RacingIssuesMakeOneAccount) {
  v1::IssueTokenRequest request;
  request.set_name("Bot");
  std::vector<std::future<v1::IssueTokenResponse>> issues(8);
  for (auto& issue : issues) {
    issue = std::async(std::launch::async, [&] { return IssueToken(request).value(); });
  }
  int created = 0;
  for (auto& issue : issues) created += issue.get().created() ? 1 : 0;
  EXPECT_EQ(created, 1);
}

TEST_F(AdminTest, IssueTokenChecksItsRequest) {
  v1::IssueTokenRequest request;
  request.set_name("the");
  EXPECT_THAT(IssueToken(request).status(), FailsWith(grpc::INVALID_ARGUMENT, "commands use"));
  request.set_name("Bot");
  request.set_kind(std::string(20'000, 'x'));
  EXPECT_THAT(IssueToken(request).status(), FailsWith(grpc::NOT_FOUND, "no playable kind"));
  request.clear_kind();
  request.set_lifetime_seconds(60);
  const int64_t before = MillisOf(WallTime());
  const int64_t issued = IssueToken(request).value().expires_ms() - 60'000;
  EXPECT_GE(issued, before);
  EXPECT_LE(issued, MillisOf(WallTime()));
}

TEST_F(AdminTest, Status) {
  EXPECT_EQ(Admin("status").out,
            "Vale, revision 3\n\n"
            "NODE     PLAYERS  STATE\n"
            "one            2  ready\n\n"
            "SHARD    PLACES  EPOCH  NODE\n"
            "village      12      4  one\n");
  const std::string json = Admin("--json status").out;
  EXPECT_THAT(json, HasSubstr(R"("shards":[{"name":"village","node":"one")"));
  EXPECT_EQ(Admin("status --json").out, json);
}

TEST_F(AdminTest, Inspect) {
  EXPECT_EQ(Admin("inspect square").out,
            "square, in shard village\n"
            "  gate, locked\n"
            "  human \"Ann\", id 1, at (1.5, 0.0, 0.0), player\n"
            "    bag, id 8, open\n"
            "      loaf, id 9\n"
            "  well, id 7\n");
  ExpectFailure(Admin("inspect moon"), "there is no moon");
}

TEST_F(AdminTest, Spawn) {
  EXPECT_EQ(Admin("spawn loaf square --count 2").out, "100\n101\n");
  for (const char* wrong : {"", "spawn loaf", "spawn loaf square --count 0", "spawn \xff square"}) {
    EXPECT_EQ(Admin(wrong).exit, 2) << wrong;
  }
}

TEST_F(AdminTest, TokenAndKick) {
  ExpectFailure(Admin("kick Rex"), "Rex is not playing");
  std::string token = Admin("token Rex --kind dog --place wood").out;
  ASSERT_TRUE(token.ends_with('\n'));
  token.pop_back();
  TestPlayer rex(gateway->address());
  rex.Hello(token);
  EXPECT_EQ(rex.Next().welcome().name(), "Rex");
  const auto rows =
      writer->Call([&](Store& store) { return store.Tree(world_service.Joined().character); });
  EXPECT_EQ(rows.value().at(0).state().kind(), "dog");
  EXPECT_EQ(rows->at(0).parent(), Raw(PlaceId("wood")));

  EXPECT_EQ(Admin("kick Rex --reason 'too loud'").out, "Kicked Rex.\n");
  ExpectClosed(rex, v1::CLOSE_REASON_KICKED, grpc::PERMISSION_DENIED, "too loud");
}

TEST_F(AdminTest, BackupWritesOnePrivateFileAndReplacesNone) {
  v1::Row row = world_service.NewCharacterRow("Big", "", "").value();
  row.mutable_state()->set_inner(std::string(3 * kBackupChunkBytes, 'x'));
  const Account big =
      writer->Call([&](Store& store) { return store.CreateAccount("Big", "", row); }).value();
  fs::create_directory(dir / "safe");
  const fs::path copy = dir / "safe/copy.db";

  ExpectFailure(Admin("backup safe/copy.db", "wrong"), "not the admin token");
  EXPECT_TRUE(fs::is_empty(dir / "safe"));
  ExpectFailure(Admin("backup missing/copy.db"), "missing/copy.db: No such file");

  const Ran ran = Admin("backup safe/copy.db --json");
  EXPECT_THAT(ran.out, HasSubstr(fmt::format("\"bytes\":{}", fs::file_size(copy))));
  EXPECT_EQ(fs::status(copy).permissions(), kOwnerOnly);
  EXPECT_EQ(std::distance(fs::directory_iterator(dir / "safe"), {}), 1);
  EXPECT_TRUE(fs::is_empty(dir / "tmp"));
  const auto rows = OpenStore(copy, Access::kRead).value()->Tree(big.character);
  EXPECT_EQ(rows.value().at(0).state().inner(), row.state().inner());

  dir.Put("mine", "precious");
  ExpectFailure(Admin("backup mine"), "already exists");
  EXPECT_EQ(ReadWholeFile(dir / "mine"), "precious");
}

TEST_F(AdminTest, TheSavedTokenIsUsedWhenNoneIsGiven) {
  const uint16_t port = gateway->admin_address().port;
  ExpectFailure(Admin("status", ""), "--admin-token");
  ASSERT_TRUE(SaveAdminToken(port, GenerateAdminToken()).ok());
  ExpectFailure(Admin("status", ""), "not the admin token");

  const fs::path file = SaveAdminToken(port, kAdminToken).value();
  EXPECT_EQ(file, dir / fmt::format("state/umwelt/admin-{}.token", port));
  EXPECT_EQ(fs::status(file).permissions(), kOwnerOnly);
  EXPECT_EQ(Admin("status", "").exit, 0);
  RemoveAdminToken(port);
  EXPECT_TRUE(fs::is_empty(file.parent_path()));
}

TEST_F(AdminTest, MistakenServersAreExplained) {
  ExpectFailure(Admin("status --server " + gateway->address().ToString(), ""), "game port");
  ExpectFailure(Admin("status --tls"), "TLS");
  gateway->Stop();
  ExpectFailure(Admin("status"), "cannot connect to " + gateway->admin_address().ToString());
}

}  // namespace
}  // namespace umwelt
