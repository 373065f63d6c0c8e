#include "services/client/login.h"

#include <gmock/gmock.h>

#include "loadtest/harness/files.h"
#include "tests/services/client/fake_game.h"

namespace umwelt {
namespace {

using testing::HasSubstr;

std::string TokenOrError(const FakeGame& game, const Login& login,
                         const std::function<absl::Status()>& confirm = {}) {
  const auto token = LogInOrRegister(Connect({game.address()}).value(), login, confirm);
  return token.ok() ? *token : token.status().ToString();
}

TEST(LoginTest, RegistersANewNameAndThenLogsIn) {
  const FakeGame game;
  EXPECT_EQ(TokenOrError(game, {"Bob", "hunter2", "cat"}), "new cat");
  EXPECT_EQ(TokenOrError(game, {"Bob", "hunter2"}), "login");
}

TEST(LoginTest, SaysWhyItCannot) {
  const FakeGame game;
  EXPECT_THAT(TokenOrError(game, {"Ann", "hunter2"}), HasSubstr("wrong password for Ann"));
  EXPECT_THAT(TokenOrError(game, {"Bob", "abc"}), HasSubstr("too short"));
  EXPECT_THAT(TokenOrError(game, {"B\xf6"
                                  "b",
                                  "hunter2"}),
              HasSubstr("UTF-8"));
}

TEST(LoginTest, RegistersNothingUnlessConfirmed) {
  const FakeGame game;
  const auto decline = [] { return absl::CancelledError("no"); };
  EXPECT_EQ(TokenOrError(game, {"Ann", "sesame"}, decline), "login");
  EXPECT_EQ(TokenOrError(game, {"Bob", "hunter2"}, decline), "CANCELLED: no");
  EXPECT_EQ(TokenOrError(game, {"Bob", "another"}), "new ");
}

TEST(ConnectTest, APortAloneIsOnThisMachine) {
  const FakeGame game;
  const std::string port = game.address().substr(game.address().find(':') + 1);
  EXPECT_EQ(Connect({port}).status(), absl::OkStatus());
  EXPECT_EQ(Connect({":" + port}).status(), absl::OkStatus());
}

TEST(ConnectTest, SaysWhyItCannot) {
  FakeGame game;
  const TempDir folder;
  const auto why = [](const Endpoint& endpoint) { return Connect(endpoint).status().ToString(); };
  EXPECT_THAT(why({"http://" + game.address()}), HasSubstr("not an address"));
  EXPECT_THAT(why({game.address(), true}), HasSubstr("uses TLS"));
  EXPECT_THAT(why({game.address(), true, folder / "none"}), HasSubstr("No such file"));
  EXPECT_THAT(why({game.address(), true, folder.Put("junk", "junk")}), HasSubstr("no PEM"));
  game.Stop();
  EXPECT_THAT(why({game.address()}), HasSubstr("cannot connect to " + game.address()));
}

}  // namespace
}  // namespace umwelt
