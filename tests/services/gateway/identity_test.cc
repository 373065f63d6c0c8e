// Guests, and what players do to their own accounts.
#include <fmt/format.h>
#include <google/protobuf/text_format.h>

#include "services/gateway/accounts/account_names.h"
#include "services/logging/log.h"
#include "tests/services/gateway/fixture.h"

namespace umwelt {
namespace {

class IdentityTest : public OnEveryWire<GatewayTest> {
 protected:
  static constexpr Rate kTwoCalls = {.per_second = 0.001, .burst = 2};

  // Requests are in protobuf's text format.
  template <typename Response, typename Request>
  absl::StatusOr<Response> Game(const std::string& method, const std::string& text) {
    Request request;
    EXPECT_TRUE(google::protobuf::TextFormat::ParseFromString(text, &request));
    return Call<Response>(game(), "/umwelt.v1.Game/" + method, request, {});
  }

  static std::string DeviceOf(char letter) {
    return fmt::format("{{ device: '{}' }}", std::string(32, letter));
  }

  static std::string Proof(char letter) { return "proof " + DeviceOf(letter) + ' '; }

  absl::StatusOr<v1::SignInResponse> SignIn(char device, const std::string& more = "") {
    return Game<v1::SignInResponse, v1::SignInRequest>(
        "SignIn", fmt::format("credential {} {}", DeviceOf(device), more));
  }

  absl::StatusOr<v1::ManageAccountResponse> Manage(const std::string& token,
                                                   const std::string& change = "") {
    return Game<v1::ManageAccountResponse, v1::ManageAccountRequest>(
        "ManageAccount", fmt::format("token: '{}' {}", token, change));
  }

  absl::Status SignOut(const std::string& token, const std::string& more = "") {
    return Game<v1::SignOutResponse, v1::SignOutRequest>("SignOut",
                                                         fmt::format("token: '{}' {}", token, more))
        .status();
  }

  absl::Status Erase(const std::string& token, const std::string& more = "") {
    return Game<v1::EraseAccountResponse, v1::EraseAccountRequest>(
               "EraseAccount", fmt::format("token: '{}' {}", token, more))
        .status();
  }

  absl::Status Export(const std::string& token) {
    return Game<v1::ExportAccountResponse, v1::ExportAccountRequest>(
               "ExportAccount", fmt::format("token: '{}'", token))
        .status();
  }

  absl::StatusOr<v1::LoginResponse> Login(const std::string& name, const std::string& password) {
    return Game<v1::LoginResponse, v1::LoginRequest>(
        "Login", fmt::format("name: '{}' password: '{}'", name, password));
  }

  // The name that a hello is welcomed by, or else why it is refused.
  std::string Greeting(const std::string& token, const std::string& character = "") {
    v1::PlayRequest request;
    request.mutable_hello()->set_token(token);
    request.mutable_hello()->set_character(character);
    TestPlayer player(game());
    player.SendBytes(request.SerializeAsString());
    const v1::PlayResponse frame = player.Next();
    return frame.has_welcome() ? frame.welcome().name() : frame.closed().message();
  }

  // Ann's, who has the device 'a', and the password "secret".
  std::string TokenWithPassword() {
    std::string token = SignIn('a', "name: 'Ann'").value().token();
    EXPECT_EQ(Manage(token, Proof('a') + "set_password: 'secret'").status(), absl::OkStatus());
    return token;
  }

  static auto TooMany() { return FailsWith(grpc::RESOURCE_EXHAUSTED, "try again in "); }
};

INSTANTIATE_TEST_SUITE_P(Wires, IdentityTest, EveryWire(), NameOfWire);

TEST_P(IdentityTest, AGuestNeedsOneCallAndComesBackByTheSameDevice) {
  Start();
  const v1::SignInResponse first = SignIn('a').value();
  const std::string name = first.account().characters(0).name();
  EXPECT_TRUE(first.created());
  EXPECT_EQ(Greeting(first.token()), name);
  const v1::SignInResponse again = SignIn('a', "name: 'not a name!' kind: 'dragon'").value();
  EXPECT_FALSE(again.created());
  EXPECT_EQ(Greeting(again.token()), name);
  EXPECT_NE(Greeting(SignIn('b').value().token()), name);
  EXPECT_THAT(Login(name, "").status(), FailsWith(grpc::UNAUTHENTICATED, "wrong"));
  for (int i = 0; i < 400; ++i) EXPECT_EQ(CheckNewName(MakeUpName(i % 8)), absl::OkStatus());
}

TEST_P(IdentityTest, SignInSaysWhatIsWrong) {
  Start();
  for (const std::string& text :
       {std::string(), fmt::format("credential {{ device: '{:31}' }}", ""),
        fmt::format("credential {{ device: '{:257}' }}", "")}) {
    EXPECT_THAT((Game<v1::SignInResponse, v1::SignInRequest>("SignIn", text).status()),
                FailsWith(grpc::INVALID_ARGUMENT, "32 to 256"));
  }
  EXPECT_THAT(SignIn('a', "must_exist: true").status(), FailsWith(grpc::NOT_FOUND, "no account"));
  EXPECT_THAT(SignIn('a', "name: 'A'").status(), FailsWith(grpc::INVALID_ARGUMENT, "2 to 24"));
  EXPECT_THAT(SignIn('a', "kind: 'dragon'").status(), FailsWith(grpc::INVALID_ARGUMENT, "dragon"));
  EXPECT_EQ(SignIn('a', "name: 'Bill' kind: 'dog'").value().account().characters(0).kind(), "dog");
  EXPECT_THAT(SignIn('b', "name: 'BiII'").status(), FailsWith(grpc::ALREADY_EXISTS, "looks like"));
}

TEST_P(IdentityTest, NoDeviceSecretReachesTheStoreOrTheLog) {
  Start();
  log::Configure(log::Level::kDebug, log::Format::kLogfmt);
  testing::internal::CaptureStderr();
  const std::string answer = SignIn('z').value().DebugString();
  gateway->Stop();
  const std::string logged = testing::internal::GetCapturedStderr();
  ASSERT_TRUE(writer->Backup(dir / "copy").ok());
  EXPECT_THAT(logged, HasSubstr("account registered"));
  EXPECT_EQ((answer + logged + ReadWholeFile(dir / "copy")).find("zzzzzzzz"), std::string::npos);
}

TEST_P(IdentityTest, ClosedRegistrationLetsInOnlyKnownDevices) {
  Start();
  ASSERT_TRUE(SignIn('a').ok());
  gateway.reset();
  options.registration_closed = true;
  Start();
  EXPECT_EQ(SignIn('a').status(), absl::OkStatus());
  EXPECT_THAT(SignIn('b').status(), FailsWith(grpc::PERMISSION_DENIED, "closed"));
  EXPECT_TRUE(
      (Game<v1::DescribeResponse, v1::DescribeRequest>("Describe", "")->registration_closed()));
}

TEST_P(IdentityTest, AHelloOrALoginChoosesAmongTheAccountsOwnCharacters) {
  options.identity.max_characters = 2;
  Start();
  TokenFor("Bob");
  const std::string token = TokenWithPassword();
  EXPECT_EQ(
      Manage(token, "create_character { name: 'Rex Dog' }").value().account().characters(1).name(),
      "Rex Dog");
  EXPECT_THAT(Manage(token, "create_character {}").status(),
              FailsWith(grpc::FAILED_PRECONDITION, "at most 2"));
  EXPECT_EQ(Greeting(token), "Ann");
  EXPECT_EQ(Greeting(token, "rex dog"), "Rex Dog");
  EXPECT_EQ(Greeting(token, "Bob"), "the account has no such character");
  EXPECT_EQ(Greeting(Login("Rex Dog", "secret").value().token()), "Rex Dog");
  EXPECT_THAT(Manage(token, "password: 'secret' delete_character: 'Bob'").status(),
              FailsWith(grpc::NOT_FOUND, "no such"));
}

TEST_P(IdentityTest, ATokenAloneCannotTakeOverOrDestroyAnAccountThatHasAPassword) {
  Start();
  const std::string token = TokenWithPassword();
  const std::string login = Manage(token, "create_character {}").value().account().logins(0).id();
  for (const std::string& change :
       {std::string("set_password: 'stolen'"), std::string("delete_character: 'Ann'"),
        "link " + DeviceOf('t'), "unlink: '" + login + "'"}) {
    EXPECT_THAT(Manage(token, change).status(), FailsWith(grpc::PERMISSION_DENIED, "needs"));
    EXPECT_THAT(Manage(token, "password: 'guess' " + change).status(),
                FailsWith(grpc::PERMISSION_DENIED, "wrong"));
  }
  EXPECT_THAT(Erase(token, "password: 'guess'"), FailsWith(grpc::PERMISSION_DENIED, "wrong"));
  EXPECT_EQ(Greeting(token), "Ann");
}

TEST_P(IdentityTest, ATokenAloneCannotTakeOverOrDestroyAnAccountThatHasNoPassword) {
  Start();
  const std::string token = SignIn('a', "name: 'Ann'").value().token();
  const std::string issued = TokenFor("Bob");
  ASSERT_TRUE(SignIn('t').ok());
  for (const std::string& change :
       {std::string("set_password: 'stolen'"), std::string("delete_character: 'Ann'"),
        "link " + DeviceOf('u')}) {
    EXPECT_THAT(Manage(token, change).status(), FailsWith(grpc::PERMISSION_DENIED, "needs"));
    EXPECT_THAT(Manage(token, Proof('t') + change).status(),
                FailsWith(grpc::PERMISSION_DENIED, "wrong"));
    EXPECT_THAT(Manage(issued, change).status(), FailsWith(grpc::PERMISSION_DENIED, "service"));
  }
  EXPECT_THAT(Erase(token), FailsWith(grpc::PERMISSION_DENIED, "needs"));
  EXPECT_THAT(Erase(token, "proof { jwt: 'a.b.c' }"), FailsWith(grpc::PERMISSION_DENIED, "JWT"));
  EXPECT_EQ(Greeting(token), "Ann");
}

TEST_P(IdentityTest, ANameIsTakenInAnyCaseOfItsLookalikesAndWithAnyJoiners) {
  Start();
  ASSERT_TRUE(SignIn('a', "name: 'WILL'").ok());
  ASSERT_TRUE(SignIn('b', "name: 'Mary Ann'").ok());
  for (const char* name : {"WiII", "W1LL", "Will-", "Will_", "Mary__Ann", "Mary-Ann"}) {
    EXPECT_THAT(SignIn('c', fmt::format("name: '{}'", name)).status(),
                FailsWith(grpc::ALREADY_EXISTS, "looks like"))
        << name;
  }
  EXPECT_TRUE(SignIn('c', "name: 'Wall'").ok());
}

TEST_P(IdentityTest, AFirstPasswordEndsNothingAndANewOneEndsEverything) {
  Start();
  const std::string token = SignIn('a', "name: 'Ann'").value().token();
  const std::unique_ptr<TestPlayer> ann = Enter("Ann");
  EXPECT_THAT(Manage(token, Proof('a') + "set_password: 'short'").status(),
              FailsWith(grpc::INVALID_ARGUMENT, "6 to"));
  EXPECT_EQ(Manage(token, Proof('a') + "set_password: 'secret'").value().token(), "");
  ann->Command(1);
  EXPECT_THAT(ann->Results(1), ElementsAre(1));

  const auto changed = Manage(token, "password: 'secret' set_password: 'better'").value();
  ExpectClosed(*ann, v1::CLOSE_REASON_KICKED, grpc::PERMISSION_DENIED, "password");
  EXPECT_THAT(changed.account().logins(), IsEmpty());
  EXPECT_THAT(Greeting(token), HasSubstr("unknown"));
  EXPECT_EQ(Greeting(changed.token()), "Ann");
  EXPECT_FALSE(Login("Ann", "secret").ok());
  EXPECT_TRUE(Login("Ann", "better").ok());
}

TEST_P(IdentityTest, ASecondDeviceIsLinkedAndTheFirstUnlinked) {
  Start();
  const v1::SignInResponse ann = SignIn('a', "name: 'Ann'").value();
  const std::string unlink = "unlink: '" + ann.account().logins(0).id() + "'";
  ASSERT_TRUE(SignIn('b').ok());
  EXPECT_THAT(Manage(ann.token(), Proof('a') + unlink).status(),
              FailsWith(grpc::FAILED_PRECONDITION, "only way"));
  EXPECT_THAT(Manage(ann.token(), Proof('a') + "link " + DeviceOf('b')).status(),
              FailsWith(grpc::ALREADY_EXISTS, "another"));
  EXPECT_THAT(Manage(ann.token(), Proof('a') + "link { jwt: 'x' }").status(),
              FailsWith(grpc::INVALID_ARGUMENT, "JWT"));
  ASSERT_TRUE(Manage(ann.token(), Proof('a') + "link " + DeviceOf('c')).ok());
  EXPECT_EQ(Manage(ann.token(), Proof('a') + unlink).value().account().logins_size(), 1);
  EXPECT_THAT(Manage(ann.token(), Proof('c') + unlink).status(),
              FailsWith(grpc::NOT_FOUND, "no such login"));
  EXPECT_EQ(Greeting(SignIn('c').value().token()), "Ann");
  EXPECT_TRUE(SignIn('a').value().created());
}

TEST_P(IdentityTest, SigningOutRevokesOneTokenOrAll) {
  Start();
  const std::string one = SignIn('a', "name: 'Ann'").value().token();
  const std::string two = SignIn('a').value().token();
  const std::unique_ptr<TestPlayer> ann = Enter("Ann");
  const std::unique_ptr<TestPlayer> bob = Enter("Bob");
  ASSERT_EQ(SignOut(one), absl::OkStatus());
  EXPECT_THAT(Manage(one).status(), FailsWith(grpc::UNAUTHENTICATED, "unknown"));
  ASSERT_EQ(SignOut(two, "everywhere: true"), absl::OkStatus());
  ExpectClosed(*ann, v1::CLOSE_REASON_KICKED, grpc::PERMISSION_DENIED, "signed out");
  EXPECT_THAT(Greeting(two), HasSubstr("unknown"));
  bob->Command(1);
  EXPECT_THAT(bob->Results(1), ElementsAre(1));
}

TEST_P(IdentityTest, ABannedPlayerCanOnlyExportAndSignOut) {
  Start();
  const std::string token = SignIn('a', "name: 'Ann'").value().token();
  v1::SanctionRequest ban;
  ban.set_name("Ann");
  ASSERT_TRUE(
      Call<v1::AccountResponse>(gateway->admin_address(), "/umwelt.v1.Admin/Ban", ban, AsAdmin())
          .ok());
  for (const absl::Status& status :
       {SignIn('a').status(), Manage(token, "create_character {}").status(), Erase(token)})
    EXPECT_THAT(status, FailsWith(grpc::PERMISSION_DENIED, "banned"));
  EXPECT_EQ(Export(token), absl::OkStatus());
  EXPECT_EQ(SignOut(token), absl::OkStatus());
}

// The fake world deletes nothing.
TEST_P(IdentityTest, ADeletionThatIsCutShortKeepsTheCharacterOutOfPlay) {
  Start();
  const std::string token = SignIn('a', "name: 'Ann'").value().token();
  EXPECT_THAT(Manage(token, Proof('a') + "delete_character: 'Ann'").status(),
              FailsWith(grpc::FAILED_PRECONDITION, "last"));
  ASSERT_TRUE(Manage(token, "create_character { name: 'Alt' }").ok());
  EXPECT_THAT(Manage(token, Proof('a') + "delete_character: 'Ann'").status(),
              FailsWith(grpc::UNAVAILABLE, "try again"));
  EXPECT_THAT(Greeting(token, "Ann"), HasSubstr("being deleted"));
  EXPECT_EQ(Greeting(token), "Alt");
  EXPECT_THAT(Erase(token, Proof('a')), FailsWith(grpc::UNAVAILABLE, "try again"));
  EXPECT_THAT(Greeting(token), HasSubstr("being deleted"));
}

TEST_P(IdentityTest, NewGuestsAndCharactersCountAgainstTheAddressAndReturningOnesDoNot) {
  options.address_attempts = kTwoCalls;
  Start();
  const std::string token = SignIn('a').value().token();
  for (int i = 0; i < 3; ++i) EXPECT_TRUE(SignIn('a').ok());
  EXPECT_TRUE(Manage(token, "create_character {}").ok());
  EXPECT_THAT(SignIn('b').status(), TooMany());
  EXPECT_THAT(Manage(token, "create_character {}").status(), TooMany());
  EXPECT_THAT(Manage(token, Proof('a') + "link " + DeviceOf('c')).status(), TooMany());
}

TEST_P(IdentityTest, GuessesAtDevicesAndJwtsAreThrottled) {
  options.address_attempts = kTwoCalls;
  Start();
  EXPECT_THAT(SignIn('a', "must_exist: true").status(), FailsWith(grpc::NOT_FOUND, ""));
  const auto by_jwt = [&] {
    return Game<v1::SignInResponse, v1::SignInRequest>("SignIn", "credential { jwt: 'a.b.c' }")
        .status();
  };
  EXPECT_THAT(by_jwt(), FailsWith(grpc::UNAUTHENTICATED, "malformed"));
  EXPECT_THAT(by_jwt(), TooMany());
  EXPECT_THAT(SignIn('b', "must_exist: true").status(), TooMany());
}

TEST_P(IdentityTest, GuessesAtAPasswordWithATokenAreThrottled) {
  options.account_attempts = kTwoCalls;
  Start();
  const std::string token = TokenWithPassword();
  for (int i = 0; i < 2; ++i)
    EXPECT_THAT(Erase(token, "password: 'guess'"), FailsWith(grpc::PERMISSION_DENIED, "wrong"));
  EXPECT_THAT(Erase(token, "password: 'secret'"), TooMany());
}

TEST_P(IdentityTest, AnAccountsCallsAndExportsAreThrottled) {
  options.identity.account_calls = options.identity.exports = kTwoCalls;
  Start();
  const std::string token = SignIn('a').value().token();
  EXPECT_TRUE(Manage(token).ok());
  EXPECT_THAT(Manage(token).status(), TooMany());
  EXPECT_THAT(SignIn('a').status(), TooMany());
  for (int i = 0; i < 2; ++i) EXPECT_EQ(Export(token), absl::OkStatus());
  EXPECT_THAT(Export(token), TooMany());
  EXPECT_TRUE(SignIn('b').ok());
}

TEST_P(IdentityTest, WrongScopedAdminTokensAreThrottledAndTheNodesOwnIsNot) {
  options.identity.admin_token_attempts = kTwoCalls;
  Start();
  const auto status_with = [&](const Metadata& metadata) {
    return CallRaw(gateway->admin_address(), "/umwelt.v1.Admin/Status", "", metadata).status();
  };
  const Metadata wrong = {{"authorization", "Bearer umwelt-admin-0"}};
  for (int i = 0; i < 2; ++i)
    EXPECT_THAT(status_with(wrong), FailsWith(grpc::UNAUTHENTICATED, "wrong"));
  EXPECT_THAT(status_with(wrong), TooMany());
  EXPECT_EQ(status_with(AsAdmin()), absl::OkStatus());
}

}  // namespace
}  // namespace umwelt
