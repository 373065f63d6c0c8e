#include "services/gateway/accounts/accounts.h"

#include <algorithm>
#include <future>
#include <utility>

#include <fmt/format.h>

#include "actors/rules/core/sanction.h"
#include "actors/rules/language/text.h"
#include "services/gateway/accounts/account_names.h"
#include "services/logging/log.h"
#include "services/rpc/secrets.h"

namespace umwelt {
namespace {

absl::Status RefuseIfThrottled(SteadyClock::duration wait) {
  if (wait == SteadyClock::duration::zero()) return absl::OkStatus();
  return TryAgainIn(wait, "too many attempts");
}

// Names that no account can have share a key, so that they cannot fill a throttle.
std::string ThrottleKeyOf(const std::string& name) {
  return IsWellFormedName(name) ? Lowercase(name) : "";
}

// The store's message goes only to the log, because it names the server's files.
absl::Status StoreUnavailable(const absl::Status& status) {
  log::Warning("accounts unavailable", {{"cause", std::string(status.message())}});
  return absl::UnavailableError("the node cannot use its store; try again later");
}

absl::Status NameTaken(const std::string& name) {
  return absl::AlreadyExistsError(fmt::format("the name {} is taken", name));
}

absl::Status RefuseIfBanned(const Account& account) {
  const std::optional<v1::Sanction> ban = ActiveBan(account);
  if (!ban) return absl::OkStatus();
  return absl::PermissionDeniedError(account.name + " is banned" + DescribeSanction(*ban));
}

absl::Status WrongPassword() {
  return absl::UnauthenticatedError("the name or the password is wrong");
}

}  // namespace

absl::Status CheckNewPassword(const std::string& password) {
  if (password.size() >= kMinPasswordBytes && password.size() <= kMaxPasswordBytes) {
    return absl::OkStatus();
  }
  return absl::InvalidArgumentError(
      fmt::format("a password has {} to {} bytes", kMinPasswordBytes, kMaxPasswordBytes));
}

std::optional<v1::Sanction> ActiveBan(const Account& account) {
  if (account.ban.until <= WallTime()) return std::nullopt;
  v1::Sanction ban;
  if (account.ban.until != Time::max()) ban.set_until_ms(MillisOf(account.ban.until));
  ban.set_reason(account.ban.reason);
  return ban;
}

Accounts::Accounts(const GatewayOptions& options, WorldService& world_service, Writer& writer)
    : options_(options),
      world_service_(world_service),
      writer_(writer),
      hashing_(options.max_concurrent_hashes, options.max_queued_hashes),
      by_account_(options.account_attempts, options.account_attempts_anywhere),
      by_address_(options.address_attempts) {}

template <typename Response>
absl::StatusOr<Response> Accounts::GrantToken(const Account& account, Millis lifetime) {
  const std::string token = NewToken();
  const Time now = WallTime();
  absl::Status added = writer_.Call(
      [&](Store& store) { return store.AddToken(HashToken(token), account, now, now + lifetime); });
  if (!added.ok()) return added;
  Response response;
  response.set_token(token);
  response.set_expires_ms(MillisOf(now + lifetime));
  return response;
}

absl::StatusOr<v1::RegisterResponse> Accounts::Register(const v1::RegisterRequest& request,
                                                        const std::string& origin) {
  if (options_.registration_closed) {
    return absl::PermissionDeniedError("registration is closed; ask an operator for an account");
  }
  const std::string& name = request.name();
  if (absl::Status status = CheckNewName(name); !status.ok()) return status;
  if (absl::Status status = CheckNewPassword(request.password()); !status.ok()) return status;
  const absl::StatusOr<v1::Row> character =
      world_service_.NewCharacterRow(name, request.kind(), "");
  if (absl::IsNotFound(character.status())) {
    return absl::InvalidArgumentError(character.status().message());
  }
  if (!character.ok()) return character.status();

  const Instant now = SteadyClock::now();
  if (absl::Status status = RefuseIfThrottled(by_address_.Wait(origin, now)); !status.ok())
    return status;
  by_address_.Charge(origin, now);
  // One error for both, or it would reveal who is in the world.
  if (Find(name).ok() || FindNameConflict(*world_service_.Content(), name)) return NameTaken(name);

  const absl::StatusOr<std::string> hash = HashPassword(request.password());
  if (!hash.ok()) return hash.status();

  const absl::StatusOr<Account> account = Create(name, *hash, request.kind(), "");
  if (absl::IsAlreadyExists(account.status())) return NameTaken(name);
  if (!account.ok()) return StoreUnavailable(account.status());
  log::Info("account registered", {{"name", name}, {"origin", origin}});
  by_account_.Succeeded(ThrottleKeyOf(name), origin);
  auto response = GrantToken<v1::RegisterResponse>(*account, options_.token_lifetime);
  if (!response.ok()) return StoreUnavailable(response.status());
  return response;
}

absl::StatusOr<v1::LoginResponse> Accounts::Login(const v1::LoginRequest& request,
                                                  const std::string& origin) {
  if (absl::Status status = CheckThrottles(request.name(), origin); !status.ok()) return status;
  const absl::StatusOr<Account> account = Find(request.name());
  if (!account.ok() && !absl::IsNotFound(account.status()))
    return StoreUnavailable(account.status());

  // An unknown name is not logged: it may be a password typed in the wrong box.
  const std::string logged_name = account.ok() ? account->name : "";
  const absl::StatusOr<bool> matches =
      PasswordMatches(account.ok() ? account->password_hash : "", request.password());
  if (!matches.ok()) {
    log::Warning("password not checked",
                 {{"name", logged_name}, {"cause", std::string(matches.status().message())}});
    if (absl::IsUnavailable(matches.status())) return matches.status();
    return absl::UnavailableError("the password cannot be checked; ask an operator for a new one");
  }
  const std::string key = ThrottleKeyOf(request.name());
  if (!*matches) {
    if (!key.empty()) by_account_.Failed(key, origin, SteadyClock::now());
    by_address_.Charge(origin, SteadyClock::now());
    log::Info("login refused", {{"name", logged_name}, {"origin", origin}});
    return WrongPassword();
  }
  by_account_.Succeeded(key, origin);
  if (absl::Status banned = RefuseIfBanned(*account); !banned.ok()) return banned;

  auto response = GrantToken<v1::LoginResponse>(*account, options_.token_lifetime);
  // An operator has changed the password, or deleted the account, while it was being checked.
  if (absl::IsNotFound(response.status())) return WrongPassword();
  if (!response.ok()) return StoreUnavailable(response.status());
  return response;
}

absl::StatusOr<v1::IssueTokenResponse> Accounts::IssueToken(const v1::IssueTokenRequest& request) {
  const std::string& name = request.name();
  absl::StatusOr<Account> account = Find(name);
  bool created = false;
  if (absl::IsNotFound(account.status())) {
    if (absl::Status status = CheckNewName(name); !status.ok()) return status;
    if (const auto conflict = FindNameConflict(*world_service_.Content(), name)) {
      return absl::InvalidArgumentError(fmt::format(
          "players would take {} for the world's \"{}\"; choose another name", name, *conflict));
    }
    account = Create(name, "", request.kind(), request.place());
    created = account.ok();
    // Another call has made it meanwhile.
    if (absl::IsAlreadyExists(account.status())) account = Find(name);
  }
  if (!account.ok()) return account.status();
  if (absl::Status banned = RefuseIfBanned(*account); !banned.ok()) {
    return absl::FailedPreconditionError(banned.message());
  }

  const Millis asked = std::chrono::seconds(request.lifetime_seconds());
  auto response = GrantToken<v1::IssueTokenResponse>(
      *account, asked > Millis(0) ? asked : options_.token_lifetime);
  if (response.ok()) response->set_created(created);
  return response;
}

absl::StatusOr<std::string> Accounts::Hash(const std::string& password) {
  const auto hash = std::make_shared<std::promise<absl::StatusOr<std::string>>>();
  auto result = hash->get_future();
  hashing_.Post("operators", [hash, &password](const absl::Status& admitted) {
    hash->set_value(admitted.ok() ? HashPassword(password) : admitted);
  });
  return result.get();
}

void Accounts::Authenticate(const std::string& token,
                            std::function<void(absl::StatusOr<Account>)> done) {
  if (*lookups_ >= options_.max_connections) {
    done(absl::UnavailableError("the node is busy; try again in a few seconds"));
    return;
  }
  ++*lookups_;
  writer_.Post([hash = HashToken(token), done = std::move(done), lookups = lookups_](Store& store) {
    absl::StatusOr<Account> account = store.FindAccountByToken(hash, WallTime());
    if (absl::IsNotFound(account.status())) {
      account = absl::UnauthenticatedError("the token is unknown or has expired; log in again");
    } else if (!account.ok()) {
      account = StoreUnavailable(account.status());
    } else if (absl::Status banned = RefuseIfBanned(*account); !banned.ok()) {
      account = banned;
    }
    --*lookups;
    done(std::move(account));
  });
}

absl::Status Accounts::CheckThrottles(const std::string& name, const std::string& origin) const {
  const Instant now = SteadyClock::now();
  return RefuseIfThrottled(
      std::max(by_account_.Wait(ThrottleKeyOf(name), origin, now), by_address_.Wait(origin, now)));
}

absl::StatusOr<Account> Accounts::Find(const std::string& name) {
  if (!IsWellFormedName(name)) return absl::NotFoundError("no account can have that name");
  return writer_.Call([&](Store& store) { return store.FindAccount(name); });
}

absl::StatusOr<Account> Accounts::Create(const std::string& name, const std::string& password_hash,
                                         const std::string& kind, const std::string& place) {
  return writer_.Call([&](Store& store) -> absl::StatusOr<Account> {
    // Made on the writer's thread, so that no reload can come before the row is stored.
    absl::StatusOr<v1::Row> character = world_service_.NewCharacterRow(name, kind, place);
    if (!character.ok()) return character.status();
    return store.CreateAccount(name, password_hash, *std::move(character));
  });
}

}  // namespace umwelt
