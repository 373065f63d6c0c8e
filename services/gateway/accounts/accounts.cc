#include "services/gateway/accounts/accounts.h"

#include <algorithm>
#include <future>
#include <utility>

#include <fmt/format.h>

#include "actors/rules/language/player_names.h"
#include "services/gateway/accounts/account_names.h"
#include "services/gateway/accounts/drivers.h"
#include "services/logging/log.h"
#include "services/rpc/secrets.h"

namespace umwelt {
namespace {

absl::Status RefuseIfThrottled(SteadyClock::duration wait) {
  if (wait == SteadyClock::duration::zero()) return absl::OkStatus();
  return TryAgainIn(wait, "too many attempts");
}

absl::Status ChargeOrRefuse(Throttle& throttle, const std::string& key) {
  const Instant now = SteadyClock::now();
  absl::Status status = RefuseIfThrottled(throttle.Wait(key, now));
  if (status.ok()) throttle.Charge(key, now);
  return status;
}

// Guesses count against the name and not its account, or a throttle would reveal which names share
// one. Names that are too long for any account have no key, so that they cannot fill a throttle.
std::string ThrottleKeyOf(const std::string& name) {
  constexpr size_t kMaxKeyBytes = 8 * kMaxNameLength;
  const std::string key = NameKey(name);
  return key.size() <= kMaxKeyBytes ? key : "";
}

// In capitals, as no name's key is.
std::string ThrottleKeyOf(const Account& account) {
  return fmt::format("ID{}", static_cast<int64_t>(account.id));
}

absl::Status WrongPassword() {
  return absl::UnauthenticatedError("the name or the password is wrong");
}

absl::Status RegistrationClosed() {
  return absl::PermissionDeniedError("registration is closed; ask an operator for an account");
}

absl::StatusOr<Entrant> AdmitPlayer(Store& store, const v1::Hello& hello) {
  const absl::StatusOr<Account> account = FindTokenHolder(store, HashToken(hello.token()));
  if (!account.ok()) return account.status();
  if (absl::Status banned = RefuseIfBanned(*account); !banned.ok()) return banned;
  const AccountCharacter* chosen =
      hello.character().empty() ? &account->chosen() : FindCharacter(*account, hello.character());
  if (chosen == nullptr) return absl::UnauthenticatedError("the account has no such character");
  if (chosen->deleting) {
    return absl::PermissionDeniedError(chosen->name +
                                       " is being deleted; ask for that again to finish it");
  }
  return Entrant{chosen->name, chosen->id, account->generation};
}

}  // namespace

absl::Status CheckNewPassword(const std::string& password) {
  if (password.size() >= kMinPasswordBytes && password.size() <= kMaxPasswordBytes) {
    return absl::OkStatus();
  }
  return absl::InvalidArgumentError(
      fmt::format("a password has {} to {} bytes", kMinPasswordBytes, kMaxPasswordBytes));
}

Accounts::Accounts(const GatewayOptions& options, WorldService& world_service, Writer& writer)
    : options_(options),
      world_service_(world_service),
      writer_(writer),
      records_(world_service, writer, options.identity.max_characters),
      issuers_(options.identity),
      guesses_(options.account_attempts, options.account_attempts_anywhere),
      by_address_(options.address_attempts),
      account_calls_(options.identity.account_calls),
      exports_(options.identity.exports),
      hashing_(options.max_concurrent_hashes, options.max_queued_hashes) {}

void Accounts::Stop() {
  for (ConcurrencyLimiter* limiter : {&hashing_, &signing_in_, &managing_}) limiter->Close();
}

absl::StatusOr<v1::RegisterResponse> Accounts::Register(const v1::RegisterRequest& request,
                                                        const std::string& origin) {
  if (options_.registration_closed) return RegistrationClosed();
  const std::string name = NormalizeName(request.name());
  if (absl::Status status = CheckNewName(name); !status.ok()) return status;
  if (absl::Status status = CheckNewPassword(request.password()); !status.ok()) return status;
  if (absl::Status status = records_.Check({.kind = request.kind()}); !status.ok()) return status;
  if (absl::Status status = ChargeAddress(origin); !status.ok()) return status;
  // Before the hash, which is slow.
  if (writer_.Call([&](Store& store) { return store.FindAccount(name); }).ok() ||
      FindNameConflict(*world_service_.Content(), name)) {
    return NameTaken(name);
  }
  const absl::StatusOr<std::string> hash = HashPassword(request.password());
  if (!hash.ok()) return hash.status();

  const absl::StatusOr<Account> account = records_.Create({name, request.kind()}, *hash);
  if (!account.ok()) return ForPlayer(account.status());
  log::Info("account registered", {{"name", name}, {"origin", origin}});
  guesses_.Succeeded(ThrottleKeyOf(name), origin);
  auto response = records_.GrantToken<v1::RegisterResponse>(*account, options_.token_lifetime);
  if (!response.ok()) return ForPlayer(response.status());
  return response;
}

absl::StatusOr<v1::LoginResponse> Accounts::Login(const v1::LoginRequest& request,
                                                  const std::string& origin) {
  const std::string key = ThrottleKeyOf(request.name());
  if (absl::Status status = CheckGuessThrottles(key, origin); !status.ok()) return status;
  const auto account = writer_.Call([&](Store& store) { return store.FindAccount(key); });
  if (!account.ok() && !absl::IsNotFound(account.status())) return ForPlayer(account.status());
  const absl::StatusOr<bool> matches =
      TryPassword(account.value_or(Account()), key, request.password(), origin);
  if (!matches.ok()) return matches.status();
  if (!*matches) return WrongPassword();
  if (absl::Status banned = RefuseIfBanned(*account); !banned.ok()) return banned;

  auto response = records_.GrantToken<v1::LoginResponse>(*account, options_.token_lifetime);
  // The password was changed, or the account deleted, while it was being checked.
  if (absl::IsUnauthenticated(response.status())) return WrongPassword();
  if (!response.ok()) return ForPlayer(response.status());
  return response;
}

absl::StatusOr<v1::SignInResponse> Accounts::SignIn(const v1::SignInRequest& request,
                                                    const std::string& origin) {
  const absl::StatusOr<LinkedLogin> login = Prove(request.credential(), origin);
  if (!login.ok()) return login.status();
  const auto find = [&] {
    return writer_.Call([&](Store& store) { return store.FindAccountByLogin(login->key); });
  };
  absl::StatusOr<Account> account = find();
  bool created = false;
  if (absl::IsNotFound(account.status())) {
    account = CreateFor(*login, request, origin);
    created = account.ok();
    // Another call with this login may have made it meanwhile.
    if (absl::IsAlreadyExists(account.status())) {
      if (absl::StatusOr<Account> made = find(); made.ok()) account = std::move(made);
    }
    if (!account.ok()) return account.status();
  }
  if (!account.ok()) return ForPlayer(account.status());
  if (const AccountCharacter* named = FindCharacter(*account, request.name()))
    account->Choose(*named);
  if (absl::Status banned = RefuseIfBanned(*account); !banned.ok()) return banned;
  if (absl::Status status = ChargeAccount(*account); !status.ok()) return status;

  absl::StatusOr<v1::AccountInfo> info = records_.Describe(*account);
  if (!info.ok()) return ForPlayer(info.status());
  auto response = records_.GrantToken<v1::SignInResponse>(*account, options_.token_lifetime);
  if (!response.ok()) return ForPlayer(response.status());
  response->set_created(created);
  *response->mutable_account() = *std::move(info);
  return response;
}

absl::StatusOr<Account> Accounts::CreateFor(const LinkedLogin& login,
                                            const v1::SignInRequest& request,
                                            const std::string& origin) {
  // Even if nothing is made, since an unknown device may be a guess.
  if (absl::Status status = ChargeAddress(origin); !status.ok()) return status;
  if (request.must_exist()) return absl::NotFoundError("no account has that login");
  if (options_.registration_closed && login.issuer.empty()) return RegistrationClosed();
  const AccountRecords::NewCharacter character{request.name(), request.kind()};
  if (absl::Status status = records_.Check(character); !status.ok()) return status;
  absl::StatusOr<Account> account = records_.Create(character, "", login);
  if (!account.ok()) return ForPlayer(account.status());
  log::Info("account registered", {{"name", account->name},
                                   {"origin", origin},
                                   {"by", login.issuer.empty() ? "device" : login.issuer}});
  return account;
}

absl::StatusOr<v1::IssueTokenResponse> Accounts::IssueToken(const v1::IssueTokenRequest& request) {
  const std::string name = NormalizeName(request.name());
  const auto find = [&] {
    return writer_.Call([&](Store& store) { return store.FindAccount(name); });
  };
  absl::StatusOr<Account> account = find();
  bool created = false;
  if (absl::IsNotFound(account.status())) {
    if (absl::Status status = CheckNewName(name); !status.ok()) return status;
    if (const auto conflict = FindNameConflict(*world_service_.Content(), name)) {
      return absl::InvalidArgumentError(fmt::format(
          "players would take {} for the world's \"{}\"; choose another name", name, *conflict));
    }
    account = records_.Create({name, request.kind(), request.place()}, "");
    created = account.ok();
    // Another call has made it meanwhile, unless the name only looks like one that is taken.
    if (absl::IsAlreadyExists(account.status())) {
      account = find();
      if (absl::IsNotFound(account.status()))
        return absl::InvalidArgumentError(NameTaken(name).message());
    }
  }
  if (!account.ok()) return account.status();
  if (absl::Status banned = RefuseIfBanned(*account); !banned.ok()) {
    return absl::FailedPreconditionError(banned.message());
  }

  const Millis asked = std::chrono::seconds(request.lifetime_seconds());
  auto response = records_.GrantToken<v1::IssueTokenResponse>(
      *account, asked > Millis(0) ? asked : options_.token_lifetime);
  if (!response.ok()) return ForOperator(response.status());
  response->set_created(created);
  return response;
}

void Accounts::Authenticate(const v1::Hello& hello,
                            std::function<void(absl::StatusOr<Entrant>)> done) {
  if (*lookups_ >= options_.max_connections) {
    done(absl::UnavailableError("the node is busy; try again in a few seconds"));
    return;
  }
  ++*lookups_;
  const bool drives = hello.token().starts_with(kScopedTokenPrefix);
  writer_.Post([hello, world = drives ? world_service_.Content() : nullptr, done = std::move(done),
                lookups = lookups_](Store& store) {
    absl::StatusOr<Entrant> entrant =
        world != nullptr ? AdmitDriver(store, *world, hello) : AdmitPlayer(store, hello);
    --*lookups;
    done(std::move(entrant));
  });
}

template <typename Result>
Result Accounts::WhileHashing(const std::string& origin, const std::function<Result()>& work) {
  const auto promise = std::make_shared<std::promise<Result>>();
  std::future<Result> result = promise->get_future();
  hashing_.Post(origin, [promise, &work](const absl::Status& admitted) {
    promise->set_value(admitted.ok() ? work() : Result(admitted));
  });
  return result.get();
}

absl::StatusOr<std::string> Accounts::Hash(const std::string& password, const std::string& origin) {
  return WhileHashing<absl::StatusOr<std::string>>(origin, [&] { return HashPassword(password); });
}

absl::Status Accounts::ConfirmPassword(const Account& account, const std::string& password,
                                       const std::string& origin) {
  if (password.empty()) return absl::PermissionDeniedError("this needs the account's password");
  return WhileHashing<absl::Status>(origin, [&] {
    const std::string key = ThrottleKeyOf(account);
    if (absl::Status status = CheckGuessThrottles(key, origin); !status.ok()) return status;
    const absl::StatusOr<bool> matches = TryPassword(account, key, password, origin);
    return matches.value_or(true) ? matches.status()
                                  : absl::PermissionDeniedError("the password is wrong");
  });
}

absl::Status Accounts::CheckGuessThrottles(const std::string& key,
                                           const std::string& origin) const {
  const Instant now = SteadyClock::now();
  return RefuseIfThrottled(
      std::max(guesses_.Wait(key, origin, now), by_address_.Wait(origin, now)));
}

// An unknown name is not logged: it may be a password typed in the wrong box.
absl::StatusOr<bool> Accounts::TryPassword(const Account& account, const std::string& key,
                                           const std::string& password, const std::string& origin) {
  absl::StatusOr<bool> matches = PasswordMatches(account.password_hash, password);
  if (!matches.ok()) {
    log::Warning("password not checked",
                 {{"name", account.name}, {"cause", std::string(matches.status().message())}});
    if (absl::IsUnavailable(matches.status())) return matches;
    return absl::UnavailableError("the password cannot be checked; ask an operator for a new one");
  }
  if (*matches) {
    guesses_.Succeeded(key, origin);
  } else {
    if (!key.empty()) guesses_.Failed(key, origin, SteadyClock::now());
    by_address_.Charge(origin, SteadyClock::now());
    log::Info("login refused", {{"name", account.name}, {"origin", origin}});
  }
  return matches;
}

// The keys of devices and of issuers' users cannot coincide, since an issuer is never empty and has
// no line break.
absl::StatusOr<LinkedLogin> Accounts::Prove(const v1::Credential& credential,
                                            const std::string& origin) {
  const Instant now = SteadyClock::now();
  if (absl::Status status = RefuseIfThrottled(by_address_.Wait(origin, now)); !status.ok())
    return status;
  if (credential.has_jwt()) {
    const absl::StatusOr<Issuers::User> user = issuers_.Verify(credential.jwt(), WallTime());
    if (user.ok()) {
      return LinkedLogin{HashToken(user->issuer + '\n' + user->subject), user->issuer,
                         user->subject, WallTime()};
    }
    if (absl::IsUnauthenticated(user.status())) {
      by_address_.Charge(origin, now);
      log::Info("JWT refused",
                {{"cause", std::string(user.status().message())}, {"origin", origin}});
    }
    return user.status();
  }
  const std::string& secret = credential.device();
  if (secret.size() < kMinDeviceSecretBytes || secret.size() > kMaxDeviceSecretBytes) {
    return absl::InvalidArgumentError(
        fmt::format("a credential is a JWT, or a device's secret of {} to {} bytes",
                    kMinDeviceSecretBytes, kMaxDeviceSecretBytes));
  }
  return LinkedLogin{.key = HashToken('\n' + secret), .linked = WallTime()};
}

absl::Status Accounts::ChargeAddress(const std::string& origin) {
  return ChargeOrRefuse(by_address_, origin);
}

absl::Status Accounts::ChargeAccount(const Account& account) {
  return ChargeOrRefuse(account_calls_, ThrottleKeyOf(account));
}

absl::Status Accounts::ChargeExport(const Account& account) {
  return ChargeOrRefuse(exports_, ThrottleKeyOf(account));
}

}  // namespace umwelt
