#include "services/gateway/accounts/self_service.h"

#include <algorithm>
#include <utility>

#include "services/logging/log.h"

namespace umwelt {

absl::StatusOr<v1::SignOutResponse> SelfService::SignOut(const v1::SignOutRequest& request) {
  const absl::StatusOr<Account> account = HolderOf(request.token());
  if (!account.ok()) return account.status();
  const absl::Status status = writer_.Call([&](Store& store) {
    return request.everywhere() ? store.RevokeTokens(*account)
                                : store.DeleteToken(HashToken(request.token()));
  });
  if (!status.ok()) return ForPlayer(status);
  if (request.everywhere()) {
    Log("signed out everywhere", account->name);
    Disconnect(*account, "You have signed out everywhere.");
  }
  return v1::SignOutResponse();
}

absl::StatusOr<v1::ManageAccountResponse> SelfService::Manage(
    const v1::ManageAccountRequest& request) {
  absl::StatusOr<Account> account = Admit(request.token());
  if (!account.ok()) return account.status();
  v1::ManageAccountResponse response;
  if (request.change_case() != v1::ManageAccountRequest::CHANGE_NOT_SET) {
    if (absl::Status status = Change(*account, request, response); !status.ok()) return status;
    account = HolderOf(response.token().empty() ? request.token() : response.token());
    if (!account.ok()) return account.status();
  }
  absl::StatusOr<v1::AccountInfo> info = records_.Describe(*account);
  if (!info.ok()) return ForPlayer(info.status());
  *response.mutable_account() = *std::move(info);
  return response;
}

absl::StatusOr<v1::ExportAccountResponse> SelfService::Export(
    const v1::ExportAccountRequest& request) {
  const absl::StatusOr<Account> account = HolderOf(request.token());
  if (!account.ok()) return account.status();
  if (absl::Status status = accounts_.ChargeExport(*account); !status.ok()) return status;
  if (absl::Status status = accounts_.ChargeAddress(origin_); !status.ok()) return status;
  // By id, since a name could be deleted and become another's meanwhile.
  v1::AccountRequest whose;
  whose.set_name(std::to_string(Raw(account->character)));
  auto exported = records_.world_service().Admin<v1::ExportResponse>(whose);
  if (absl::IsInternal(exported.status())) {
    log::Error("account not exported",
               {{"name", account->name}, {"cause", std::string(exported.status().message())}});
    return absl::InternalError("the export has failed; tell an operator");
  }
  if (!exported.ok()) return ForPlayer(exported.status());
  Log("account exported", account->name);
  v1::ExportAccountResponse response;
  response.set_json(std::move(*exported->mutable_json()));
  return response;
}

absl::StatusOr<v1::EraseAccountResponse> SelfService::Erase(
    const v1::EraseAccountRequest& request) {
  const absl::StatusOr<Account> account = Admit(request.token());
  if (!account.ok()) return account.status();
  absl::Status status = ConfirmOwner(*account, request.password(), request.proof());
  if (status.ok()) status = Delete(*account, nullptr);
  if (!status.ok()) return status;
  Log("account deleted", account->name);
  return v1::EraseAccountResponse();
}

absl::StatusOr<Account> SelfService::HolderOf(const std::string& token) {
  return writer_.Call([&](Store& store) { return FindTokenHolder(store, HashToken(token)); });
}

absl::StatusOr<Account> SelfService::Admit(const std::string& token) {
  absl::StatusOr<Account> account = HolderOf(token);
  if (!account.ok()) return account;
  if (absl::Status banned = RefuseIfBanned(*account); !banned.ok()) return banned;
  if (absl::Status status = accounts_.ChargeAccount(*account); !status.ok()) return status;
  return account;
}

// A stolen token must not be enough to take the account over, or to destroy it.
absl::Status SelfService::ConfirmOwner(const Account& account, const std::string& password,
                                       const v1::Credential& proof) {
  if (!account.password_hash.empty()) return accounts_.ConfirmPassword(account, password, origin_);
  const auto logins = writer_.Call([&](Store& store) { return store.Logins(account.id); });
  if (!logins.ok()) return ForPlayer(logins.status());
  if (logins->empty()) {
    return absl::PermissionDeniedError(
        "the game's own login service manages this account, so ask there");
  }
  if (proof.proof_case() == v1::Credential::PROOF_NOT_SET)
    return absl::PermissionDeniedError("this needs one of the account's logins, as `proof`");
  const absl::StatusOr<LinkedLogin> login = accounts_.Prove(proof, origin_);
  if (absl::IsUnauthenticated(login.status()))
    return absl::PermissionDeniedError(login.status().message());
  if (!login.ok()) return login.status();
  if (std::ranges::count(*logins, login->key, &LinkedLogin::key) > 0) return absl::OkStatus();
  accounts_.ChargeAddress(origin_).IgnoreError();
  return absl::PermissionDeniedError("the proof is wrong: that is not one of the account's logins");
}

absl::Status SelfService::Change(const Account& account, const v1::ManageAccountRequest& request,
                                 v1::ManageAccountResponse& response) {
  if (request.has_create_character()) return CreateCharacter(account, request.create_character());
  if (absl::Status status = ConfirmOwner(account, request.password(), request.proof());
      !status.ok()) {
    return status;
  }
  if (request.has_delete_character()) return DeleteCharacter(account, request.delete_character());
  if (request.has_set_password()) return SetPassword(account, request.set_password(), response);
  return request.has_link() ? Link(account, request.link()) : Unlink(account, request.unlink());
}

absl::Status SelfService::CreateCharacter(const Account& account,
                                          const v1::ManageAccountRequest::NewCharacter& request) {
  const AccountRecords::NewCharacter character{request.name(), request.kind()};
  absl::Status status = records_.Check(character);
  if (status.ok()) status = accounts_.ChargeAddress(origin_);
  if (status.ok()) status = ForPlayer(records_.AddCharacter(account, character));
  if (status.ok()) Log("character added", account.name);
  return status;
}

absl::Status SelfService::DeleteCharacter(const Account& account, const std::string& name) {
  const AccountCharacter* character = FindCharacter(account, name);
  if (character == nullptr) return absl::NotFoundError("the account has no such character");
  absl::Status status = Delete(account, character);
  if (status.ok()) Log("character deleted", character->name);
  return status;
}

absl::Status SelfService::SetPassword(const Account& account, const std::string& password,
                                      v1::ManageAccountResponse& response) {
  if (absl::Status fault = CheckNewPassword(password); !fault.ok()) return fault;
  const absl::StatusOr<std::string> hash = accounts_.Hash(password, origin_);
  if (!hash.ok()) return hash.status();
  const bool replacing = !account.password_hash.empty();
  const absl::StatusOr<Account> changed =
      writer_.Call([&](Store& store) { return store.SetPassword(account, *hash, replacing); });
  if (!changed.ok()) return ForPlayer(changed.status());
  Log("password set", account.name);
  if (!replacing) return absl::OkStatus();
  Disconnect(account, "Your password has been changed.");
  auto granted =
      records_.GrantToken<v1::ManageAccountResponse>(*changed, accounts_.options().token_lifetime);
  if (!granted.ok()) return ForPlayer(granted.status());
  response = *std::move(granted);
  return absl::OkStatus();
}

absl::Status SelfService::Link(const Account& account, const v1::Credential& credential) {
  const absl::StatusOr<LinkedLogin> login = accounts_.Prove(credential, origin_);
  // That code would tell the client that its own token is no good.
  if (absl::IsUnauthenticated(login.status()))
    return absl::InvalidArgumentError(login.status().message());
  if (!login.ok()) return login.status();
  // The answer tells whether another account has that device, so it may be a guess.
  absl::Status status = accounts_.ChargeAddress(origin_);
  if (status.ok())
    status = ForPlayer(writer_.Call([&](Store& store) { return store.Link(account, *login); }));
  if (status.ok()) Log("login linked", account.name);
  return status;
}

absl::Status SelfService::Unlink(const Account& account, const std::string& id) {
  absl::Status status = ForPlayer(writer_.Call([&](Store& store) {
    const auto logins = store.Logins(account.id);
    if (!logins.ok()) return logins.status();
    const auto login = std::ranges::find(*logins, id, IdOfLogin);
    return store.Unlink(account, login != logins->end() ? login->key : "");
  }));
  if (status.ok()) Log("login unlinked", account.name);
  return status;
}

absl::Status SelfService::Delete(const Account& account, const AccountCharacter* character) {
  // Read again once they are marked, since one may have been added until then.
  const auto marked =
      writer_.Call([&](Store& store) -> absl::StatusOr<std::vector<AccountCharacter>> {
        absl::Status status =
            store.BeginDeletion(account, character != nullptr ? character->id : EntityId::kNone);
        if (!status.ok()) return status;
        return store.CharactersOf(account.id);
      });
  if (!marked.ok()) return ForPlayer(marked.status());
  absl::Status deleted = character != nullptr
                             ? records_.Delete({character, 1}, "You have deleted this character.")
                             : records_.Delete(*marked, "You have deleted your account.");
  if (deleted.ok()) return deleted;
  log::Warning("deletion not finished",
               {{"name", account.name}, {"cause", std::string(deleted.message())}});
  return absl::UnavailableError("the deletion has begun, but is not finished; try again");
}

// The change is committed and the caller's token revoked, so the call could not be made again. A
// node that cannot be told has usually stopped, or checks its streams when it has its lease again.
void SelfService::Disconnect(const Account& account, const std::string& message) {
  const absl::Status status = records_.Disconnect(account.characters, message);
  if (status.ok()) return;
  log::Warning("a signed-out stream may still be open",
               {{"name", account.name}, {"cause", std::string(status.message())}});
}

void SelfService::Log(std::string_view event, const std::string& name) const {
  log::Info(event, {{"name", name}, {"origin", origin_}});
}

}  // namespace umwelt
