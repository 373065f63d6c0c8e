// What a client may send before it has a token. Each line is `register`, `login` or `sign-in` and
// its request in protobuf's text format, or else `via` and an x-forwarded-for header for those that
// follow.
#include "services/gateway/accounts/accounts.h"

#include <array>
#include <map>
#include <set>

#include <absl/strings/strip.h>
#include <google/protobuf/text_format.h>

#include "actors/rules/language/player_names.h"
#include "actors/rules/language/text.h"
#include "services/content/files/text_file.h"
#include "services/gateway/accounts/account_names.h"
#include "services/net/trusted_proxies.h"
#include "tests/fuzz/mutator.h"
#include "tests/fuzz/scenario.h"
#include "tests/fuzz/test_world.h"

namespace umwelt::fuzz {
namespace {

// A hash is slow on purpose, so an input ends after this many.
constexpr int kMaxHashes = 3;
constexpr Rate kNoLimit = {.per_second = 1e6, .burst = 1'000'000};

// Knows which accounts there are, and so what should come of each call.
class AccountModel {
 public:
  explicit AccountModel(TestWorld& test_world)
      : test_world_(test_world), accounts_(options_, test_world.node(), test_world.writer()) {}

  void RunLine(absl::string_view line) {
    if (absl::ConsumePrefix(&line, "via ")) {
      origin_ = proxies_.Origin("ipv4:10.0.0.1:4000", std::string(line));
      if (!TrustedProxies::Parse({origin_}).ok()) Fail("the origin is no address: {}", origin_);
    } else if (v1::RegisterRequest request; Parse(line, "register ", request)) {
      Register(request);
    } else if (v1::LoginRequest login; Parse(line, "login ", login)) {
      Login(login);
    } else if (v1::SignInRequest sign_in; Parse(line, "sign-in ", sign_in)) {
      SignIn(sign_in);
    }
  }

  bool spent() const { return hashes_ >= kMaxHashes; }
  bool registered() const { return !passwords_.empty(); }

 private:
  // By way of the wire, which lets no text through that is not UTF-8.
  static bool Parse(absl::string_view line, const char* call, google::protobuf::Message& request) {
    return absl::ConsumePrefix(&line, call) &&
           google::protobuf::TextFormat::ParseFromString(std::string(line), &request) &&
           request.ParseFromString(request.SerializeAsString());
  }

  void Register(const v1::RegisterRequest& request) {
    const auto response = accounts_.Register(request, origin_);
    const std::string name = NormalizeName(request.name());
    if (absl::IsInvalidArgument(response.status())) {
      std::string cause(response.status().message());
      if (cause.empty() || RemoveControls(cause)) Fail("a cause is unsound: {}", cause);
    } else if (IsFree(name)) {
      Take(name);
      passwords_[NameKey(name)] = request.password();
      ++hashes_;
      Expect(absl::StatusCode::kOk, response.status());
      Play(response->token());
    } else {
      Expect(absl::StatusCode::kAlreadyExists, response.status());
    }
  }

  void Login(const v1::LoginRequest& request) {
    ++hashes_;
    const auto known = passwords_.find(NameKey(request.name()));
    const bool right = known != passwords_.end() && known->second == request.password();
    Expect(right ? absl::StatusCode::kOk : absl::StatusCode::kUnauthenticated,
           accounts_.Login(request, origin_).status());
  }

  // No issuer is trusted.
  void SignIn(const v1::SignInRequest& request) {
    const auto response = accounts_.SignIn(request, origin_);
    const std::string name = NormalizeName(request.name());
    if (request.credential().has_jwt())
      return Expect(absl::StatusCode::kUnauthenticated, response.status());
    const bool known = devices_.contains(request.credential().device());
    if (!known && absl::IsInvalidArgument(response.status())) return;
    if (!known && request.must_exist())
      return Expect(absl::StatusCode::kNotFound, response.status());
    if (!known && !name.empty() && !IsFree(name))
      return Expect(absl::StatusCode::kAlreadyExists, response.status());
    Expect(absl::StatusCode::kOk, response.status());
    const std::string& given = response->account().characters(0).name();
    if (devices_.try_emplace(request.credential().device(), given).first->second != given ||
        response->created() == known)
      Fail("a device has got the wrong account, {}", given);
    Take(given);
    if (!known) Play(response->token());
  }

  bool IsFree(const std::string& name) const {
    return !keys_.contains(NameKey(name)) && !skeletons_.contains(NameSkeleton(name)) &&
           !FindNameConflict(*test_world_.node().Content(), name);
  }

  void Take(const std::string& name) {
    keys_.insert(NameKey(name));
    skeletons_.insert(NameSkeleton(name));
  }

  void Play(const std::string& token) {
    v1::Hello hello;
    hello.set_token(token);
    absl::StatusOr<Entrant> entrant;
    accounts_.Authenticate(hello,
                           [&](absl::StatusOr<Entrant> found) { entrant = std::move(found); });
    Expect(absl::StatusCode::kOk, entrant.status());
    test_world_.Join({.character = entrant->character}).Type("introduce myself");
  }

  static void Expect(absl::StatusCode code, const absl::Status& status) {
    if (status.code() != code)
      Fail("expected {}, but got {}", absl::StatusCodeToString(code), status.ToString());
  }

  TestWorld& test_world_;
  // Rates go by the real clock, so they would make a run depend on the machine.
  const GatewayOptions options_{.address_attempts = kNoLimit,
                                .identity = {.account_calls = kNoLimit}};
  const TrustedProxies proxies_ = *TrustedProxies::Parse({"10.0.0.0/8", "fd00::/8"});
  Accounts accounts_;
  std::string origin_;
  std::set<std::string> keys_;
  std::set<std::string> skeletons_;
  // The name that each has been given.
  std::map<std::string, std::string> devices_;
  // By the key of a name.
  std::map<std::string, std::string> passwords_;
  int hashes_ = 0;
};

bool RunAccounts(std::string_view input) {
  const google::protobuf::LogSilencer quiet;
  TestWorld test_world(ScenarioOf("").world);
  AccountModel model(test_world);
  for (const std::string& line : LinesOf(input)) {
    if (!model.spent()) model.RunLine(line);
  }
  test_world.Finish();
  return model.registered();
}

std::string MakeAccountCall(Random& random) {
  constexpr std::array kNames = {"Ann",  "aNN",      "Bob-2",         "it",
                                 "x",    "Zo\u00eb", "A n",           "Bill",
                                 "BiII", "\u0410nn", "\u674e \u660e", "Ann\\0"};
  constexpr std::array kPasswords = {"sesame", "Sesame", "sesame\\0", "short",
                                     "\u00e9\u00e9\u00e9"};
  constexpr std::array kHops = {"10.1.2.3", "192.0.2.7:80", "[fd00::1%eth0]:80", "2001:db8::2",
                                "["};
  if (random.Chance(0.3)) {
    const char* const first = Pick(kHops, random);
    return fmt::format("via {}, {}", first, Pick(kHops, random));
  }
  std::string fields = fmt::format(R"(name: "{}")", Pick(kNames, random));
  if (random.Chance(0.3)) {
    // The JWT's parts are {"alg":"RS256"} and {"iss":"x"}.
    constexpr std::array kCredentials = {R"(device: "0123456789abcdef0123456789abcdef")",
                                         R"(device: "short")",
                                         R"(device: "fedcba9876543210fedcba9876543210")",
                                         R"(jwt: "eyJhbGciOiJSUzI1NiJ9.eyJpc3MiOiJ4In0.AAAA")"};
    return fmt::format("sign-in {} credential {{ {} }}", fields, Pick(kCredentials, random));
  }
  fields += fmt::format(R"( password: "{}")", Pick(kPasswords, random));
  if (random.Chance(0.2)) return "login " + fields;
  const std::string& kind = Pick(ScenarioOf("").world.playable(), random).kind();
  return fmt::format(R"(register {} kind: "{}")", fields, kind);
}

std::string ExtendAccountCalls(std::string_view input, Random& random) {
  std::vector<std::string> lines = LinesOf(input);
  const auto at = lines.begin() + static_cast<int>(random.Below(lines.size() + 1));
  lines.insert(at, MakeAccountCall(random));
  return TextOf(lines);
}

std::vector<std::string> AccountSeeds() {
  Random random(1);
  std::vector<std::string> seeds(8, R"(register name: "Ann" password: "sesame")");
  for (std::string& seed : seeds) {
    for (int i = 0; i < 6; ++i) seed = ExtendAccountCalls(seed, random);
  }
  return seeds;
}

}  // namespace

Target AccountsTarget() {
  return {
      .name = "accounts", .run = RunAccounts, .seeds = AccountSeeds, .extend = ExtendAccountCalls};
}

}  // namespace umwelt::fuzz
