#include "services/gateway/admin/scoped_tokens.h"

#include <algorithm>
#include <vector>

#include <absl/strings/ascii.h>
#include <fmt/format.h>

#include "actors/platform/clock.h"
#include "actors/rules/language/text.h"
#include "services/gateway/accounts/account_records.h"
#include "services/gateway/accounts/drivers.h"
#include "services/gateway/admin/admin_token.h"
#include "services/logging/log.h"
#include "services/rpc/secrets.h"

namespace umwelt {
namespace {

bool IsTokenName(std::string_view name) {
  return !name.empty() && name.size() <= kMaxAdminTokenNameBytes &&
         std::ranges::all_of(name,
                             [](char c) { return absl::ascii_isalnum(c) || c == '-' || c == '_'; });
}

// All but those that manage tokens, with which a token could widen its own scope.
std::vector<std::string> MethodsForScopes() {
  const auto& service = *v1::StatusRequest::descriptor()->file()->FindServiceByName("Admin");
  std::vector<std::string> methods;
  for (int index = 0; index < service.method_count(); ++index) {
    const std::string& name = service.method(index)->name();
    if (name.find("AdminToken") == std::string::npos) methods.push_back(name);
  }
  methods.emplace_back(kDriveScope);
  return methods;
}

absl::Status CheckScope(const std::vector<std::string>& scope) {
  constexpr size_t kMaxEntryBytes = 128;
  const std::vector<std::string> methods = MethodsForScopes();
  const auto allowed = [&](const std::string& entry) {
    const size_t colon = entry.find(':');
    if (colon == std::string::npos) return std::ranges::count(methods, entry) > 0;
    const std::string method = entry.substr(0, colon);
    return (method == "Send" || method == kDriveScope) && colon + 1 < entry.size() &&
           entry.size() <= kMaxEntryBytes && SplitWords(Sanitize(entry)) == std::vector{entry};
  };
  if (scope.empty() || std::ssize(scope) > kMaxScopeEntries) {
    return absl::InvalidArgumentError(fmt::format("a scope has 1 to {} entries", kMaxScopeEntries));
  }
  const auto wrong = std::ranges::find_if_not(scope, allowed);
  if (wrong == scope.end()) return absl::OkStatus();
  return absl::InvalidArgumentError(
      fmt::format("a scope cannot have \"{}\"; choose from: {}, Send:NAME, Drive:KIND",
                  Sanitize(wrong->substr(0, kMaxEntryBytes)), fmt::join(methods, ", ")));
}

bool ScopeAllows(std::string_view entry, std::string_view call) {
  const auto method_of = [](std::string_view text) { return text.substr(0, text.find(':')); };
  return entry == call || entry == method_of(call) || method_of(entry) == call;
}

v1::AdminTokenInfo InfoOf(const ScopedToken& token) {
  v1::AdminTokenInfo info;
  info.set_name(token.name);
  info.mutable_scope()->Add(token.scope.begin(), token.scope.end());
  info.set_created_ms(MillisOf(token.created));
  if (token.expires != Time::max()) info.set_expires_ms(MillisOf(token.expires));
  return info;
}

}  // namespace

absl::Status ScopedTokens::Authorize(const Caller& caller, std::string_view call) {
  const std::string_view secret = BearerToken(caller.authorization).value_or("");
  if (!secret.starts_with(kScopedTokenPrefix) || SameSecret(secret, options_.admin_token))
    return AuthorizeAdmin(caller.authorization, options_.admin_token, caller.peer);

  const Instant now = SteadyClock::now();
  if (const auto wait = failures_.Wait(caller.origin, now); wait > SteadyClock::duration::zero())
    return TryAgainIn(wait, "too many wrong admin tokens");
  const absl::StatusOr<ScopedToken> token =
      writer_.Call([&](Store& store) { return store.FindAdminToken(HashToken(secret)); });
  if (!token.ok() && !absl::IsNotFound(token.status())) return ForPlayer(token.status());
  if (!token.ok() || token->expires <= WallTime()) {
    failures_.Charge(caller.origin, now);
    log::Warning("admin token refused", {{"peer", caller.peer}});
    return absl::UnauthenticatedError("the admin token is wrong, has expired or has been revoked");
  }
  if (std::ranges::any_of(token->scope, [&](auto& entry) { return ScopeAllows(entry, call); }))
    return absl::OkStatus();
  log::Warning("admin call out of scope", {{"token", token->name}, {"peer", caller.peer}});
  return absl::PermissionDeniedError(
      fmt::format("the admin token {} allows only {}", token->name, fmt::join(token->scope, ", ")));
}

absl::StatusOr<v1::CreateAdminTokenResponse> ScopedTokens::Create(
    const v1::CreateAdminTokenRequest& request) {
  if (!IsTokenName(request.name())) {
    return absl::InvalidArgumentError(
        fmt::format("a token's name has 1 to {} ASCII letters, digits, hyphens or underscores",
                    kMaxAdminTokenNameBytes));
  }
  const std::string secret = std::string(kScopedTokenPrefix) + NewToken();
  const Time now = WallTime();
  const std::chrono::seconds lifetime(request.lifetime_seconds());
  const ScopedToken token{.name = request.name(),
                          .hash = HashToken(secret),
                          .scope = {request.scope().begin(), request.scope().end()},
                          .created = now,
                          .expires = lifetime.count() == 0 ? Time::max() : now + lifetime};
  if (absl::Status status = CheckScope(token.scope); !status.ok()) return status;
  const absl::Status added = writer_.Call([&](Store& store) { return store.AddAdminToken(token); });
  if (!added.ok()) return ForOperator(added);
  log::Info("admin token created",
            {{"token", token.name}, {"scope", fmt::to_string(fmt::join(token.scope, " "))}});
  v1::CreateAdminTokenResponse response;
  response.set_token(secret);
  *response.mutable_info() = InfoOf(token);
  return response;
}

absl::StatusOr<v1::ListAdminTokensResponse> ScopedTokens::List(
    const v1::ListAdminTokensRequest& /*request*/) {
  const auto tokens = writer_.Call([](Store& store) { return store.AdminTokens(); });
  if (!tokens.ok()) return tokens.status();
  v1::ListAdminTokensResponse response;
  for (const ScopedToken& token : *tokens) *response.add_tokens() = InfoOf(token);
  return response;
}

absl::StatusOr<v1::RevokeAdminTokenResponse> ScopedTokens::Revoke(
    const v1::RevokeAdminTokenRequest& request) {
  absl::Status status =
      writer_.Call([&](Store& store) { return store.DeleteAdminToken(request.name()); });
  if (!status.ok()) return status;
  log::Info("admin token revoked", {{"token", request.name()}});
  return v1::RevokeAdminTokenResponse();
}

}  // namespace umwelt
