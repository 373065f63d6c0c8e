// The ways in to an account: passwords, devices, JWTs, and the tokens that they give.
#pragma once

#include <atomic>
#include <functional>
#include <memory>
#include <optional>
#include <string>

#include <absl/status/statusor.h>

#include "services/cluster/sessions/world_service.h"
#include "services/gateway/accounts/account_records.h"
#include "services/gateway/accounts/entrant.h"
#include "services/gateway/accounts/issuers.h"
#include "services/gateway/accounts/login_throttle.h"
#include "services/gateway/config/options.h"
#include "services/net/throttle.h"
#include "services/rpc/concurrency_limiter.h"
#include "services/store/core/writer.h"

namespace umwelt {

absl::Status CheckNewPassword(const std::string& password);

// Safe to call from any thread. Errors have the codes that game.proto and admin.proto promise.
// `origin` is the client's address. All calls but Authenticate block.
class Accounts {
 public:
  Accounts(const GatewayOptions& options, WorldService& world_service, Writer& writer);

  // These two hash a password, so call them from a task of hashing().
  absl::StatusOr<v1::RegisterResponse> Register(const v1::RegisterRequest& request,
                                                const std::string& origin);
  absl::StatusOr<v1::LoginResponse> Login(const v1::LoginRequest& request,
                                          const std::string& origin);
  absl::StatusOr<v1::SignInResponse> SignIn(const v1::SignInRequest& request,
                                            const std::string& origin);
  absl::StatusOr<v1::IssueTokenResponse> IssueToken(const v1::IssueTokenRequest& request);

  // `done` gets whoever is let in, UNAUTHENTICATED, PERMISSION_DENIED or UNAVAILABLE, usually on
  // the writer's thread, and perhaps after this object is destroyed.
  void Authenticate(const v1::Hello& hello, std::function<void(absl::StatusOr<Entrant>)> done);

  // These two wait in the same queue as logins.
  absl::StatusOr<std::string> Hash(const std::string& password, const std::string& origin);
  // PERMISSION_DENIED unless this is the account's password.
  absl::Status ConfirmPassword(const Account& account, const std::string& password,
                               const std::string& origin);
  // The login that a credential proves, whether or not an account has it.
  absl::StatusOr<LinkedLogin> Prove(const v1::Credential& credential, const std::string& origin);

  // These count a call against a limit, and refuse it if it is beyond.
  absl::Status ChargeAddress(const std::string& origin);
  absl::Status ChargeAccount(const Account& account);
  absl::Status ChargeExport(const Account& account);

  const GatewayOptions& options() const { return options_; }
  AccountRecords& records() { return records_; }
  ConcurrencyLimiter& hashing() { return hashing_; }
  // For SignIn, which may wait for an issuer.
  ConcurrencyLimiter& signing_in() { return signing_in_; }
  // For SelfService, which may wait for a hash or a Place.
  ConcurrencyLimiter& managing() { return managing_; }
  // Rejects the calls that are waiting in those.
  void Stop();

 private:
  // `key` is what guesses at a password count against. The second checks one, and counts it.
  absl::Status CheckGuessThrottles(const std::string& key, const std::string& origin) const;
  absl::StatusOr<bool> TryPassword(const Account& account, const std::string& key,
                                   const std::string& password, const std::string& origin);
  absl::StatusOr<Account> CreateFor(const LinkedLogin& login, const v1::SignInRequest& request,
                                    const std::string& origin);
  // Runs `work` as a task of hashing(), and waits for it.
  template <typename Result>
  Result WhileHashing(const std::string& origin, const std::function<Result()>& work);

  const GatewayOptions& options_;
  WorldService& world_service_;
  Writer& writer_;
  AccountRecords records_;
  const Issuers issuers_;
  LoginThrottle guesses_;
  Throttle by_address_;
  Throttle account_calls_;
  Throttle exports_;
  // Counts token lookups queued for the writer. They may outlive their streams.
  std::shared_ptr<std::atomic<size_t>> lookups_ = std::make_shared<std::atomic<size_t>>(0);
  // Last, so that their threads end first.
  ConcurrencyLimiter hashing_;
  ConcurrencyLimiter signing_in_{kAccountWorkers, kMaxQueuedAccountCalls};
  ConcurrencyLimiter managing_{kAccountWorkers, kMaxQueuedAccountCalls};
};

}  // namespace umwelt
