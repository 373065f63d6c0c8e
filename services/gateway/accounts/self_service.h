// What players do to their own accounts.
#pragma once

#include <string>

#include <absl/status/statusor.h>

#include "services/gateway/accounts/accounts.h"

namespace umwelt {

// One call of game.proto, from the address `origin`. Each blocks, so make it from a task of
// Accounts::managing().
class SelfService {
 public:
  SelfService(Accounts& accounts, const std::string& origin)
      : accounts_(accounts), origin_(origin) {}

  absl::StatusOr<v1::SignOutResponse> SignOut(const v1::SignOutRequest& request);
  absl::StatusOr<v1::ManageAccountResponse> Manage(const v1::ManageAccountRequest& request);
  absl::StatusOr<v1::ExportAccountResponse> Export(const v1::ExportAccountRequest& request);
  absl::StatusOr<v1::EraseAccountResponse> Erase(const v1::EraseAccountRequest& request);

 private:
  absl::StatusOr<Account> HolderOf(const std::string& token);
  // The same, if it is neither banned nor throttled.
  absl::StatusOr<Account> Admit(const std::string& token);

  absl::Status ConfirmOwner(const Account& account, const std::string& password,
                            const v1::Credential& proof);
  absl::Status Change(const Account& account, const v1::ManageAccountRequest& request,
                      v1::ManageAccountResponse& response);
  absl::Status CreateCharacter(const Account& account,
                               const v1::ManageAccountRequest::NewCharacter& request);
  absl::Status DeleteCharacter(const Account& account, const std::string& name);
  absl::Status SetPassword(const Account& account, const std::string& password,
                           v1::ManageAccountResponse& response);
  absl::Status Link(const Account& account, const v1::Credential& credential);
  absl::Status Unlink(const Account& account, const std::string& id);

  // Deletes one character, or with null all.
  absl::Status Delete(const Account& account, const AccountCharacter* character);
  void Disconnect(const Account& account, const std::string& message);
  void Log(std::string_view event, const std::string& name) const;

  Accounts& accounts_;
  const std::string& origin_;
  AccountRecords& records_ = accounts_.records();
  Writer& writer_ = records_.writer();
};

}  // namespace umwelt
