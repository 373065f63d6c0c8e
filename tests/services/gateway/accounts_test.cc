#include "services/gateway/accounts/accounts.h"

#include <sys/resource.h>
#include <unistd.h>

#include <array>
#include <fstream>
#include <future>
#include <stop_token>
#include <thread>

#include "actors/platform/clock.h"
#include "actors/rules/language/player_names.h"
#include "services/client/login.h"
#include "services/gateway/accounts/account_names.h"
#include "services/logging/log.h"
#include "tests/services/gateway/fixture.h"

namespace umwelt {
namespace {

class AccountsTest : public GatewayTest {
 protected:
  static constexpr Rate kTwoAttempts = {.per_second = 0.001, .burst = 2};

  absl::StatusOr<v1::RegisterResponse> Register(const std::string& name,
                                                const std::string& password = "secret",
                                                const std::string& kind = "") {
    v1::RegisterRequest request;
    request.set_name(name);
    request.set_password(password);
    request.set_kind(kind);
    return Call<v1::RegisterResponse>(gateway->address(), "/umwelt.v1.Game/Register", request, {});
  }

  absl::StatusOr<v1::LoginResponse> Login(const std::string& name, const std::string& password,
                                          const std::string& from = "") {
    v1::LoginRequest request;
    request.set_name(name);
    request.set_password(password);
    return Call<v1::LoginResponse>(gateway->address(), "/umwelt.v1.Game/Login", request,
                                   {{"x-forwarded-for", from}});
  }

  v1::PlayResponse FirstFrameWith(const std::string& token) {
    TestPlayer player(gateway->address());
    player.Hello(token);
    return player.Next();
  }

  static auto Refused() { return FailsWith(grpc::UNAUTHENTICATED, "name or the password"); }
  static auto Throttled() { return FailsWith(grpc::RESOURCE_EXHAUSTED, "try again in "); }
};

TEST_F(AccountsTest, DescribeNeedsNoAccount) {
  Start();
  const auto world = Call<v1::DescribeResponse>(gateway->address(), "/umwelt.v1.Game/Describe",
                                                v1::DescribeRequest(), {});
  EXPECT_EQ(world.value().world(), "Vale");
  EXPECT_EQ(world->credits(), "Us");
  EXPECT_THAT(world->playable_kinds(), ElementsAre("human", "dog"));
}

TEST_F(AccountsTest, RegisterAndLoginGiveTokensForOneCharacter) {
  Start();
  const std::string first = Register("Ann", "secret", "dog").value().token();
  const std::string second = Login("aNN", "secret").value().token();
  EXPECT_NE(first, second);
  EXPECT_EQ(FirstFrameWith(first).welcome().name(), "Ann");
  EXPECT_EQ(FirstFrameWith(second).welcome().name(), "Ann");
  const EntityId character = world_service.Joined(0).character;
  EXPECT_EQ(world_service.Joined(1).character, character);
  const auto rows = writer->Call([&](Store& store) { return store.Tree(character); });
  EXPECT_EQ(rows.value().at(0).state().kind(), "dog");
}

TEST_F(AccountsTest, NoSecretReachesTheStoreOrTheLog) {
  Start();
  log::Configure(log::Level::kDebug, log::Format::kLogfmt);
  testing::internal::CaptureStderr();
  const std::string token = Register("Ann", "swordfish").value().token();
  EXPECT_FALSE(Login("swordfish", "swordfish").ok());
  FirstFrameWith(token);
  gateway->Stop();
  const std::string logged = testing::internal::GetCapturedStderr();
  ASSERT_TRUE(writer->Backup(dir / "copy").ok());
  const std::string stored = ReadWholeFile(dir / "copy");
  EXPECT_THAT(logged, HasSubstr("login refused"));
  EXPECT_THAT(stored, HasSubstr("$argon2id$"));
  for (const std::string& secret : {token, std::string("swordfish"), std::string(kAdminToken)}) {
    EXPECT_EQ((logged + stored).find(secret), std::string::npos) << secret;
  }
}

TEST_F(AccountsTest, ATokenExpires) {
  options.token_lifetime = Millis(1);
  Start();
  const v1::RegisterResponse response = Register("Ann").value();
  while (MillisOf(WallTime()) <= response.expires_ms()) std::this_thread::yield();
  EXPECT_EQ(FirstFrameWith(response.token()).closed().reason(), v1::CLOSE_REASON_UNAUTHENTICATED);
}

TEST_F(AccountsTest, EveryWrongLoginGetsTheSameAnswer) {
  Start();
  ASSERT_TRUE(Register("Ann").ok());
  TokenFor("Bot");
  const absl::Status wrong = Login("Ann", "guess").status();
  EXPECT_THAT(wrong, Refused());
  EXPECT_EQ(Login("Nobody", "guess").status(), wrong);
  EXPECT_EQ(Login("not a name", "guess").status(), wrong);
  EXPECT_EQ(Login("Bot", "").status(), wrong);
}

TEST_F(AccountsTest, NoNewNameIsANumberAnAmountOrAnOrdinal) {
  for (const char* name :
       {"Two",          "TWENTY", "Twenty-one", "Dozen", "Hundred", "Half",  "Last",
        "Few",          "Some",   "Couple",     "Both",  "Zero",    "Minus", "Eleventh",
        "Twenty-first", "An",     "The",        "My",    "Each",    "Every", "Everything"}) {
    EXPECT_THAT(CheckNewName(name), FailsWith(grpc::INVALID_ARGUMENT, "commands use")) << name;
  }
  for (const char* name : {"Tom", "Twoflower", "Bob-2", "Bot20", "Half-Elf", "Lastly"}) {
    EXPECT_EQ(CheckNewName(name), absl::OkStatus()) << name;
  }
}

TEST_F(AccountsTest, RegisterSaysWhatIsWrong) {
  Start();
  for (const char* name : {"", "A", "9lives", "_Ann", "Ann!", "An\u200bn", "\u3164\u3164", "Ann 😀",
                           "Ann\u202e", " ", "abcdefghijklmnopqrstuvwxy"}) {
    EXPECT_THAT(Register(name).status(), FailsWith(grpc::INVALID_ARGUMENT, "2 to 24")) << name;
  }
  for (const char* name :
       {"all", "ME", "Tenth", "somebody", "Them", "except", "Ann to Bob", "Two Ann", "ｍｅ"}) {
    EXPECT_THAT(Register(name).status(), FailsWith(grpc::INVALID_ARGUMENT, "commands use")) << name;
  }
  for (const size_t bytes : {5, 257}) {
    EXPECT_THAT(Register("Ann", std::string(bytes, 'x')).status(),
                FailsWith(grpc::INVALID_ARGUMENT, "6 to 256"));
  }
  EXPECT_THAT(Register("Ann", "secret", "dragon").status(),
              FailsWith(grpc::INVALID_ARGUMENT, "dragon"));
  EXPECT_TRUE(Register("Ann-Marie_2", std::string(256, 'x')).ok());
  EXPECT_THAT(Register("ANN-marie_2").status(), FailsWith(grpc::ALREADY_EXISTS, "taken"));
}

TEST_F(AccountsTest, ANameMayBeOfAnyOneScriptAndIsNormalized) {
  for (const char* name : {"José", "Зоя", "Ελένη", "李明", "山田 たろう", "김민준", "محمد علي",
                           "प्रिया", "ᏣᎳᎩ", "Kenケン"})
    EXPECT_EQ(CheckNewName(name), absl::OkStatus()) << name;
  for (const char* name : {"\u0410nn", "Зoя", "Jose\u0301\u0301\u0301"})
    EXPECT_THAT(CheckNewName(name), FailsWith(grpc::INVALID_ARGUMENT, "mix scripts")) << name;
  for (const char* name :
       {"Bob has died", "Bob Gives Ann Gold", "Y0u", "Your Sword", "Bob\u02ba Hi"})
    EXPECT_THAT(CheckNewName(name), FailsWith(grpc::INVALID_ARGUMENT, "narration")) << name;
  const std::string long_name = "Jose\u0301" + std::string(2000, ' ');
  EXPECT_EQ(NormalizeName(long_name), long_name);

  Start();
  const std::string token = Register(" Ｊose\u0301 \u00a0 Luis ").value().token();
  EXPECT_EQ(FirstFrameWith(token).welcome().name(), "José Luis");
  EXPECT_EQ(Login("JOSÉ_luis", "secret").status(), absl::OkStatus());
  EXPECT_THAT(Register("J0sé Luis").status(), FailsWith(grpc::ALREADY_EXISTS, "looks like"));
}

TEST_F(AccountsTest, NoNameLooksLikeACreatures) {
  v1::World world;
  v1::Kind& kind = *world.add_kinds();
  kind.set_name("Old Tom");
  kind.set_creature(true);
  for (const char* name : {"Torn", "T0m", "OId Torn", "Young Tom"})
    EXPECT_EQ(FindNameConflict(world, name), "Old Tom") << name;
  EXPECT_EQ(FindNameConflict(world, "Tim"), std::nullopt);
}

TEST_F(AccountsTest, FailuresThrottleAnAccountAndSuccessesDoNot) {
  options.account_attempts = kTwoAttempts;
  Start();
  ASSERT_TRUE(Register("Ann").ok());
  for (int i = 0; i < 3; ++i) EXPECT_TRUE(Login("Ann", "secret").ok());
  EXPECT_THAT(Login("Ann", "guess").status(), Refused());
  EXPECT_THAT(Login("ANN", "guess").status(), Refused());
  EXPECT_THAT(Login("Ann", "secret").status(), Throttled());
  EXPECT_THAT(Login("Bob", "guess").status(), Refused());
}

TEST_F(AccountsTest, AStrangersGuessesDoNotLockTheOwnerOut) {
  options.account_attempts.per_second = 0.001;
  options.trusted_proxies = {"127.0.0.0/8"};
  Start();
  ASSERT_TRUE(Register("Ann").ok());
  for (int i = 0; i < 10; ++i) EXPECT_THAT(Login("Ann", "guess", "192.0.2.66").status(), Refused());
  EXPECT_THAT(Login("Ann", "secret", "192.0.2.66").status(), Throttled());
  EXPECT_EQ(Login("Ann", "secret", "192.0.2.1").status(), absl::OkStatus());
}

TEST_F(AccountsTest, GuessesFromManyAddressesAreBoundedAndTheOwnerStillGetsInFromHome) {
  options.account_attempts_anywhere = kTwoAttempts;
  options.trusted_proxies = {"127.0.0.0/8"};
  Start();
  ASSERT_TRUE(Register("Ann").ok());
  ASSERT_TRUE(Login("Ann", "secret", "192.0.2.1").ok());
  EXPECT_THAT(Login("Ann", "guess", "192.0.2.66").status(), Refused());
  EXPECT_THAT(Login("Ann", "guess", "192.0.2.67").status(), Refused());
  EXPECT_THAT(Login("Ann", "secret", "192.0.2.68").status(), Throttled());
  EXPECT_EQ(Login("ann", "secret", "192.0.2.1").status(), absl::OkStatus());
  // Where she registered.
  EXPECT_EQ(Login("Ann", "secret").status(), absl::OkStatus());
}

TEST_F(AccountsTest, EachOfARushIsQueuedOrToldWhenToRetryAndOtherCallsGoOn) {
  constexpr size_t kRush = 500;
  // So that the queue stays full.
  options.max_concurrent_hashes = 0;
  options.max_queued_hashes = 64;
  Start();
  const std::string token = TokenFor("Ann");
  const std::shared_ptr<grpc::Channel> channel = Dial(gateway->address());
  Watched<std::vector<absl::Status>> refusals;
  const auto refused = [&](const absl::Status& status) {
    refusals.Update([&](auto& all) { all.push_back(status); });
  };
  std::vector<std::jthread> rush(kRush);
  for (std::jthread& client : rush) {
    client = std::jthread([&](const std::stop_token& stop) {
      // A client is told of its first refusal, and then goes no further.
      std::stop_source own;
      const std::stop_callback pass_on(stop, [&] { own.request_stop(); });
      const auto waiting = [&](const absl::Status& status) {
        refused(status);
        own.request_stop();
      };
      LogIn(channel, {"Ann", "secret"}, own.get_token(), {.waiting = waiting}).IgnoreError();
    });
  }
  EXPECT_TRUE(refusals.Await(
      [&](const auto& all) { return all.size() >= kRush - options.max_queued_hashes; }));
  EXPECT_THAT(refusals.Get(),
              testing::Each(FailsWith(grpc::RESOURCE_EXHAUSTED, "busy; try again")));
  for (const char* path : {"/umwelt.v1.Game/Describe", "/grpc.health.v1.Health/Check"}) {
    EXPECT_EQ(CallRaw(gateway->address(), path, "").status(), absl::OkStatus()) << path;
  }
  EXPECT_EQ(FirstFrameWith(token).welcome().name(), "Ann");
  rush.clear();
}

TEST_F(AccountsTest, TheClientLibraryGetsARushIn) {
  options.max_concurrent_hashes = 1;
  options.max_queued_hashes = 1;
  // One of each for every client, so a refusal must cost nothing.
  options.address_attempts = {.per_second = 0.001, .burst = 12};
  Start();
  std::vector<std::future<absl::Status>> rush(6);
  int number = 0;
  for (auto& client : rush) {
    client = std::async(std::launch::async, [this, name = "Pupil" + std::to_string(++number)] {
      return LogInOrRegister(Dial(gateway->address()), {name, "secret"}).status();
    });
  }
  for (auto& client : rush) EXPECT_EQ(client.get(), absl::OkStatus());
}

TEST_F(AccountsTest, TheClientLibraryDoesNotRetryPastItsTimeLimit) {
  options.account_attempts = {.per_second = 0.001, .burst = 1};
  Start();
  const std::shared_ptr<grpc::Channel> channel = Dial(gateway->address());
  EXPECT_THAT(LogIn(channel, {"Ann", "guess"}).status(), Refused());
  EXPECT_THAT(LogIn(channel, {"Ann", "guess"}).status(), Throttled());
}

TEST_F(AccountsTest, RunningOutOfMemoryIsNotReportedAsAWrongPassword) {
  options.account_attempts = options.account_attempts_anywhere = kTwoAttempts;
  options.address_attempts = kTwoAttempts;
  Start();
  ASSERT_TRUE(Register("Ann").ok());
  // On this thread, since no new one could be sure of its stack.
  Accounts accounts(options, world_service, *writer);
  const auto login = [&](const char* name) {
    v1::LoginRequest request;
    request.set_name(name);
    request.set_password("secret");
    return accounts.Login(request, "192.0.2.1").status();
  };
  rlimit usual{};
  ASSERT_EQ(getrlimit(RLIMIT_AS, &usual), 0);
  rlim_t pages = 0;
  std::ifstream("/proc/self/statm") >> pages;
  const rlimit tight{.rlim_cur = pages * getpagesize() + (16 << 20), .rlim_max = usual.rlim_max};
  ASSERT_EQ(setrlimit(RLIMIT_AS, &tight), 0);
  const std::array answers = {login("Ann"), login("Ann"), login("Ann"), login("Nobody")};
  ASSERT_EQ(setrlimit(RLIMIT_AS, &usual), 0);
  EXPECT_THAT(answers, testing::Each(FailsWith(grpc::UNAVAILABLE, "short of memory")));
  EXPECT_EQ(login("Ann"), absl::OkStatus());
}

TEST_F(AccountsTest, ADamagedHashIsNotReportedAsAWrongPassword) {
  Start();
  const auto account = writer->Call([&](Store& store) {
    return store.CreateAccount("Ann", "$argon2id$v=19$m=655",
                               world_service.NewCharacterRow("Ann", "", "").value());
  });
  ASSERT_TRUE(account.ok());
  EXPECT_THAT(Login("Ann", "secret").status(), FailsWith(grpc::UNAVAILABLE, "ask an operator"));
}

TEST_F(AccountsTest, GuessesSentAtOnceAreThrottledToo) {
  options.account_attempts = kTwoAttempts;
  options.max_concurrent_hashes = 1;
  Start();
  std::vector<std::future<absl::Status>> guesses(8);
  for (auto& guess : guesses) {
    guess = std::async(std::launch::async, [this] { return Login("Ann", "guess").status(); });
  }
  int tried = 0;
  for (auto& guess : guesses) tried += absl::IsUnauthenticated(guess.get()) ? 1 : 0;
  EXPECT_EQ(tried, 2);
}

TEST_F(AccountsTest, AnAddressIsThrottledWhateverItClaims) {
  options.address_attempts = kTwoAttempts;
  Start();
  EXPECT_THAT(Login("Ann", "secret", "192.0.2.1").status(), Refused());
  EXPECT_TRUE(Register("Ann").ok());
  EXPECT_THAT(Login("Bob", "secret", "192.0.2.2").status(), Throttled());
  EXPECT_THAT(Register("Bob").status(), Throttled());
}

TEST_F(AccountsTest, ATrustedProxyTellsTheAddress) {
  options.address_attempts = {.per_second = 0.001, .burst = 1};
  options.trusted_proxies = {"127.0.0.0/8"};
  Start();
  EXPECT_THAT(Login("Ann", "guess", "192.0.2.1").status(), Refused());
  EXPECT_THAT(Login("Ann", "guess", "192.0.2.9, 192.0.2.1").status(), Throttled());
  EXPECT_THAT(Login("Ann", "guess", "192.0.2.2").status(), Refused());
}

TEST_F(AccountsTest, AClassroomGetsIn) {
  Start();
  std::vector<std::future<absl::Status>> pupils(36);
  int number = 0;
  for (auto& pupil : pupils) {
    pupil = std::async(std::launch::async, [this, name = "Pupil" + std::to_string(++number)] {
      EXPECT_THAT(Login(name, "secret").status(), Refused());
      return Register(name).status();
    });
  }
  for (auto& pupil : pupils) EXPECT_EQ(pupil.get(), absl::OkStatus());
}

TEST_F(AccountsTest, TheQueueForHashingIsBoundedAndStopEmptiesIt) {
  options.max_concurrent_hashes = 0;
  options.max_queued_hashes = 1;
  Start();
  Watched<std::vector<absl::Status>> answers;
  const auto login = [&] {
    const absl::Status status = Login("Ann", "secret").status();
    answers.Update([&](auto& all) { all.push_back(status); });
  };
  {
    const std::jthread one(login);
    const std::jthread two(login);
    EXPECT_TRUE(answers.Await([](const auto& all) { return !all.empty(); }));
    gateway->Stop();
  }
  EXPECT_THAT(answers.Get(), ElementsAre(FailsWith(grpc::RESOURCE_EXHAUSTED, "busy"),
                                         FailsWith(grpc::UNAVAILABLE, "")));
}

TEST_F(AccountsTest, MalformedAndOversizedRequestsAreRefusedQuietly) {
  Start();
  log::Configure(log::Level::kInfo, log::Format::kLogfmt);
  testing::internal::CaptureStderr();
  for (const char* bytes : {"\xff\xff\xff", "\x0a\x02\xc3\x28"}) {
    EXPECT_THAT(CallRaw(gateway->address(), "/umwelt.v1.Game/Login", bytes).status(),
                FailsWith(grpc::INVALID_ARGUMENT, "umwelt.v1.LoginRequest"));
  }
  EXPECT_THAT(Login("Ann", std::string(kMaxRequestBytes, 'x')).status(),
              FailsWith(grpc::RESOURCE_EXHAUSTED, "larger than max"));
  RawCall empty(gateway->address(), "/umwelt.v1.Game/Login");
  empty.HalfClose();
  EXPECT_THAT(empty.Finish(), FailsWith(grpc::INVALID_ARGUMENT, ""));
  EXPECT_EQ(testing::internal::GetCapturedStderr(), "");
}

}  // namespace
}  // namespace umwelt
