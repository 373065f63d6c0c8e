// The methods of admin.proto that deal with a player's account.
#include <algorithm>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include <absl/strings/str_cat.h>
#include <fmt/format.h>

#include "actors/platform/clock.h"
#include "actors/rules/core/sanction.h"
#include "actors/rules/language/text.h"
#include "services/gateway/admin/admin_service.h"
#include "services/logging/log.h"

namespace umwelt {
namespace {

absl::StatusOr<v1::Sanction> ParseSanction(const v1::SanctionRequest& request) {
  if (request.reason().size() > kMaxReasonBytes) {
    return absl::InvalidArgumentError(
        fmt::format("a reason has at most {} bytes", kMaxReasonBytes));
  }
  if (request.lift() && (request.seconds() != 0 || !request.reason().empty())) {
    return absl::InvalidArgumentError("lifting takes no reason and no duration");
  }
  v1::Sanction sanction;
  sanction.set_reason(Sanitize(request.reason()));
  if (request.seconds() != 0) {
    sanction.set_until_ms(MillisOf(WallTime() + std::chrono::seconds(request.seconds())));
  }
  return sanction;
}

void LogSanction(std::string_view event, const Account& account, const v1::Sanction& sanction) {
  log::Info(
      event,
      {{"name", account.name}, {"until_ms", sanction.until_ms()}, {"reason", sanction.reason()}});
}

// For a failure after an earlier step has succeeded.
absl::Status PartialFailure(const std::string& state, const absl::Status& failure) {
  if (failure.ok()) return failure;
  return {failure.code(), absl::StrCat(state, "; run this again: ", failure.message())};
}

std::string DisconnectionMessage(const std::string& reason) {
  return "An operator has disconnected you: " + reason;
}

// Each method does what admin.proto says, and blocks. The store is changed before streams are
// closed, so that a disconnected player cannot come straight back. Safe to call from any thread.
class AccountMethods {
 public:
  explicit AccountMethods(Accounts& accounts) : accounts_(accounts) {}

  absl::StatusOr<v1::AccountResponse> GetAccount(const v1::AccountRequest& request) {
    return Describe(request.name());
  }

  absl::StatusOr<v1::AccountResponse> SetBan(const v1::SanctionRequest& request) {
    const absl::StatusOr<v1::Sanction> ban = ParseSanction(request);
    if (!ban.ok()) return ban.status();
    const absl::StatusOr<Account> account = Find(request.name());
    if (!account.ok()) return account.status();
    if (request.lift()) {
      absl::Status lifted =
          writer_.Call([&](Store& store) { return store.SetBan(account->id, {}); });
      if (!lifted.ok()) return lifted;
      log::Info("ban lifted", {{"name", account->name}});
    } else if (absl::Status banned = Ban(*account, *ban); !banned.ok()) {
      return banned;
    }
    return Describe(account->name);
  }

  absl::StatusOr<v1::AccountResponse> SetMute(const v1::SanctionRequest& request) {
    const absl::StatusOr<v1::Sanction> mute = ParseSanction(request);
    if (!mute.ok()) return mute.status();
    const absl::StatusOr<Account> account = Find(request.name());
    if (!account.ok()) return account.status();
    absl::Status status = ForEachCharacter(*account, [&](const AccountCharacter& character) {
      v1::MuteOrder order;
      order.set_name(std::to_string(Raw(character.id)));
      if (!request.lift()) *order.mutable_mute() = *mute;
      return records_.world_service().Admin(order).status();
    });
    if (!status.ok()) return status;
    LogSanction(request.lift() ? "mute lifted" : "player muted", *account, *mute);
    return Describe(account->name);
  }

  absl::StatusOr<v1::AccountResponse> SetPassword(const v1::SetPasswordRequest& request) {
    if (absl::Status fault = CheckNewPassword(request.password()); !fault.ok()) return fault;
    const absl::StatusOr<std::string> hash = accounts_.Hash(request.password(), "operators");
    if (!hash.ok()) return hash.status();
    absl::StatusOr<Account> account = Find(request.name());
    if (!account.ok()) return account.status();
    account = writer_.Call(
        [&](Store& store) { return store.SetPassword(*account, *hash, /*revoke=*/true); });
    if (!account.ok()) return ForOperator(account.status());
    log::Info("password set", {{"name", account->name}});
    if (absl::Status status = Disconnect(*account, "your password has been changed"); !status.ok())
      return PartialFailure("the password is set, but a stream may still be open", status);
    return Describe(account->name);
  }

  absl::StatusOr<v1::DeleteAccountResponse> DeleteAccount(const v1::DeleteAccountRequest& request) {
    const absl::StatusOr<Account> account = Find(request.name());
    if (!account.ok()) return account.status();
    absl::Status status = request.only_character() ? DeleteChosen(*account) : DeleteAll(*account);
    if (!status.ok()) return status;
    log::Info(request.only_character() ? "character deleted" : "account deleted",
              {{"name", account->name}});
    return v1::DeleteAccountResponse();
  }

  absl::StatusOr<v1::ExportResponse> Export(const v1::AccountRequest& request) {
    auto exported = records_.world_service().Admin<v1::ExportResponse>(request);
    if (!exported.ok()) return ForOperator(exported.status());
    log::Info("account exported", {{"name", request.name()}});
    return exported;
  }

 private:
  absl::StatusOr<Account> Find(const std::string& name) {
    return writer_.Call([&](Store& store) { return store.FindAccount(name); });
  }

  absl::StatusOr<v1::AccountResponse> Describe(const std::string& name) {
    const absl::StatusOr<Account> account = Find(name);
    if (!account.ok()) return account.status();
    const auto rows = writer_.Call([&](Store& store) { return store.Locate(account->character); });
    if (!rows.ok()) return rows.status();
    const auto logins = writer_.Call([&](Store& store) { return store.Logins(account->id); });
    if (!logins.ok()) return logins.status();

    v1::AccountResponse response;
    response.set_name(account->name);
    response.set_character(Raw(account->character));
    response.set_has_password(!account->password_hash.empty());
    if (const auto ban = ActiveBan(*account)) *response.mutable_ban() = *ban;
    const v1::CharacterState& character = rows->front().state().character();
    if (character.has_mute() && EndOf(character.mute()) > WallTime()) {
      *response.mutable_mute() = character.mute();
    }
    for (const AccountCharacter& each : account->characters) response.add_characters(each.name);
    for (const LinkedLogin& login : *logins)
      response.add_logins(login.issuer.empty() ? "device" : login.issuer + ' ' + login.subject);
    return response;
  }

  // The account's characters as they now are. None if it is gone.
  absl::StatusOr<std::vector<AccountCharacter>> CharactersOf(const Account& account) {
    return writer_.Call([&](Store& store) { return store.CharactersOf(account.id); });
  }

  // Also visits those that the player makes meanwhile, which have higher ids.
  absl::Status ForEachCharacter(const Account& account,
                                const std::function<absl::Status(const AccountCharacter&)>& visit) {
    for (EntityId last = EntityId::kNone;;) {
      const auto characters = CharactersOf(account);
      if (!characters.ok()) return characters.status();
      const auto next = std::ranges::upper_bound(*characters, last, {}, &AccountCharacter::id);
      if (next == characters->end()) return absl::OkStatus();
      if (absl::Status status = visit(*next); !status.ok() && !absl::IsNotFound(status))
        return status;
      last = next->id;
    }
  }

  // The ban keeps the player out between the steps, and after a crash between them. The character
  // that was named goes last, so that the same command can be run again.
  absl::Status DeleteAll(const Account& account) {
    v1::Sanction ban;
    ban.set_reason("this account is being deleted");
    if (absl::Status banned = Ban(account, ban); !banned.ok()) return banned;
    auto characters = CharactersOf(account);
    absl::Status status = characters.status();
    if (status.ok()) {
      std::ranges::partition(*characters, [&](auto& each) { return each.id != account.character; });
      status = records_.Delete(*characters, DisconnectionMessage(ban.reason()));
    }
    return PartialFailure(account.name + " is banned, but not yet deleted", status);
  }

  absl::Status DeleteChosen(const Account& account) {
    const absl::Status marked =
        writer_.Call([&](Store& store) { return store.BeginDeletion(account, account.character); });
    if (!marked.ok()) return ForOperator(marked);
    return PartialFailure(account.name + " cannot be played, but is not yet deleted",
                          records_.Delete({&account.chosen(), 1},
                                          DisconnectionMessage("this character is being deleted")));
  }

  absl::Status Ban(const Account& account, const v1::Sanction& ban) {
    absl::Status stored = writer_.Call(
        [&](Store& store) { return store.SetBan(account.id, {EndOf(ban), ban.reason()}); });
    if (!stored.ok()) return stored;
    LogSanction("player banned", account, ban);
    return PartialFailure(account.name + " is banned, but a stream may still be open",
                          Disconnect(account, "you are banned" + DescribeSanction(ban)));
  }

  absl::Status Disconnect(const Account& account, const std::string& reason) {
    const auto characters = CharactersOf(account);
    if (!characters.ok()) return characters.status();
    return records_.Disconnect(*characters, DisconnectionMessage(reason));
  }

  Accounts& accounts_;
  AccountRecords& records_ = accounts_.records();
  Writer& writer_ = records_.writer();
};

}  // namespace

void AddAccountMethods(Service& service, Accounts& accounts) {
  const auto add = [&]<typename Answer, typename Request>(
                       const char* name, Answer (AccountMethods::*method)(const Request&)) {
    service.AddUnary<Request>(name, [&accounts, method](const Request& request, auto&) {
      return (AccountMethods(accounts).*method)(request);
    });
  };
  add("Account", &AccountMethods::GetAccount);
  add("Ban", &AccountMethods::SetBan);
  add("Mute", &AccountMethods::SetMute);
  add("SetPassword", &AccountMethods::SetPassword);
  add("DeleteAccount", &AccountMethods::DeleteAccount);
  add("Export", &AccountMethods::Export);
  service.AddUnary<v1::IssueTokenRequest>("IssueToken", [&accounts](const auto& request, auto&) {
    return accounts.IssueToken(request);
  });
}

}  // namespace umwelt
