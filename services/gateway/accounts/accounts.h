// Registration, login and tokens.
#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include <absl/status/statusor.h>

#include "services/cluster/sessions/world_service.h"
#include "services/gateway/accounts/login_throttle.h"
#include "services/gateway/config/options.h"
#include "services/net/throttle.h"
#include "services/rpc/concurrency_limiter.h"
#include "services/store/core/writer.h"

namespace umwelt {

absl::Status CheckNewPassword(const std::string& password);

// Empty if the account has no ban, or it has expired.
std::optional<v1::Sanction> ActiveBan(const Account& account);

// Safe to call from any thread. Errors have the codes that game.proto and admin.proto promise.
class Accounts {
 public:
  Accounts(const GatewayOptions& options, WorldService& world_service, Writer& writer);

  // These block. `origin` is the client's address. The first two hash a password, so call them from
  // a task of hashing().
  absl::StatusOr<v1::RegisterResponse> Register(const v1::RegisterRequest& request,
                                                const std::string& origin);
  absl::StatusOr<v1::LoginResponse> Login(const v1::LoginRequest& request,
                                          const std::string& origin);
  absl::StatusOr<v1::IssueTokenResponse> IssueToken(const v1::IssueTokenRequest& request);
  // Waits in the same queue as logins.
  absl::StatusOr<std::string> Hash(const std::string& password);

  // Does not block. `done` gets the token's account, UNAUTHENTICATED, PERMISSION_DENIED or
  // UNAVAILABLE, usually on the writer's thread, and perhaps after this object is destroyed.
  void Authenticate(const std::string& token, std::function<void(absl::StatusOr<Account>)> done);

  ConcurrencyLimiter& hashing() { return hashing_; }
  // Rejects the calls that are waiting to hash a password.
  void Stop() { hashing_.Close(); }

 private:
  absl::Status CheckThrottles(const std::string& name, const std::string& origin) const;
  absl::StatusOr<Account> Find(const std::string& name);
  absl::StatusOr<Account> Create(const std::string& name, const std::string& password_hash,
                                 const std::string& kind, const std::string& place);
  // Makes a token, for any of the responses that carry one.
  template <typename Response>
  absl::StatusOr<Response> GrantToken(const Account& account, Millis lifetime);

  const GatewayOptions& options_;
  WorldService& world_service_;
  Writer& writer_;
  ConcurrencyLimiter hashing_;
  LoginThrottle by_account_;
  Throttle by_address_;
  // Counts token lookups queued for the writer. They may outlive their streams.
  std::shared_ptr<std::atomic<size_t>> lookups_ = std::make_shared<std::atomic<size_t>>(0);
};

}  // namespace umwelt
