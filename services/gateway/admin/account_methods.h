// What an operator can do to a player's account.
#pragma once

#include <string>

#include <absl/status/statusor.h>

#include "services/cluster/sessions/world_service.h"
#include "services/gateway/accounts/accounts.h"
#include "services/store/core/writer.h"

namespace umwelt {

// Each does what admin.proto says, and blocks. The store is changed first and streams are closed
// after, so that a player who is put out cannot come straight back. Safe to call from any thread.
class Moderator {
 public:
  Moderator(WorldService& world_service, Writer& writer, Accounts& accounts)
      : world_service_(world_service), writer_(writer), accounts_(accounts) {}

  absl::StatusOr<v1::AccountResponse> Describe(const std::string& name);
  absl::StatusOr<v1::AccountResponse> SetBan(const v1::SanctionRequest& request);
  absl::StatusOr<v1::AccountResponse> SetMute(const v1::SanctionRequest& request);
  absl::StatusOr<v1::AccountResponse> SetPassword(const v1::SetPasswordRequest& request);
  absl::Status DeleteAccount(const v1::DeleteAccountRequest& request);

 private:
  absl::StatusOr<Account> Find(const std::string& name);
  absl::Status Bar(const Account& account, const v1::Sanction& ban);
  absl::Status Disconnect(const Account& account, const std::string& reason);

  WorldService& world_service_;
  Writer& writer_;
  Accounts& accounts_;
};

}  // namespace umwelt
