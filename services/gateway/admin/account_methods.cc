// The methods of admin.proto that deal with a player's account.
#include <string>
#include <string_view>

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

// Each method does what admin.proto says, and blocks. The store is changed before streams are
// closed, so that a disconnected player cannot come straight back. Safe to call from any thread.
class AccountMethods {
 public:
  AccountMethods(WorldService& world_service, Writer& writer, Accounts& accounts)
      : world_service_(world_service), writer_(writer), accounts_(accounts) {}

  absl::StatusOr<v1::AccountResponse> GetAccount(const v1::AccountRequest& request) {
    return Describe(request.name());
  }

  absl::StatusOr<v1::AccountResponse> Describe(const std::string& name) {
    const absl::StatusOr<Account> account = Find(name);
    if (!account.ok()) return account.status();
    const auto rows = writer_.Call([&](Store& store) { return store.Locate(account->character); });
    if (!rows.ok()) return rows.status();

    v1::AccountResponse response;
    response.set_name(account->name);
    response.set_character(Raw(account->character));
    response.set_has_password(!account->password_hash.empty());
    if (const auto ban = ActiveBan(*account)) *response.mutable_ban() = *ban;
    const v1::CharacterState& character = rows->front().state().character();
    if (character.has_mute() && EndOf(character.mute()) > WallTime()) {
      *response.mutable_mute() = character.mute();
    }
    return response;
  }

  absl::StatusOr<v1::AccountResponse> SetBan(const v1::SanctionRequest& request) {
    const absl::StatusOr<v1::Sanction> ban = ParseSanction(request);
    if (!ban.ok()) return ban.status();
    const absl::StatusOr<Account> account = Find(request.name());
    if (!account.ok()) return account.status();
    if (request.lift()) {
      absl::Status lifted =
          writer_.Call([&](Store& store) { return store.SetBan(account->character, {}); });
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
    v1::MuteOrder order;
    order.set_name(account->name);
    if (!request.lift()) *order.mutable_mute() = *mute;
    if (absl::Status done = world_service_.Admin(order).status(); !done.ok()) return done;
    LogSanction(request.lift() ? "mute lifted" : "player muted", *account, *mute);
    return Describe(account->name);
  }

  absl::StatusOr<v1::AccountResponse> SetPassword(const v1::SetPasswordRequest& request) {
    if (absl::Status fault = CheckNewPassword(request.password()); !fault.ok()) return fault;
    const absl::StatusOr<Account> account = Find(request.name());
    if (!account.ok()) return account.status();
    const absl::StatusOr<std::string> hash = accounts_.Hash(request.password());
    if (!hash.ok()) return hash.status();
    absl::Status status =
        writer_.Call([&](Store& store) { return store.SetPassword(account->character, *hash); });
    if (!status.ok()) return status;
    log::Info("password set", {{"name", account->name}});
    status = Disconnect(*account, "your password has been changed");
    if (!status.ok())
      return PartialFailure("the password is set, but a stream may still be open", status);
    return Describe(account->name);
  }

  // The ban keeps the player out between the steps, and after a crash between them.
  absl::StatusOr<v1::DeleteAccountResponse> DeleteAccount(const v1::DeleteAccountRequest& request) {
    const absl::StatusOr<Account> account = Find(request.name());
    if (!account.ok()) return account.status();
    v1::Sanction ban;
    ban.set_reason("this account is being deleted");
    if (absl::Status banned = Ban(*account, ban); !banned.ok()) return banned;
    const absl::Status deleted = world_service_.Admin(request).status();
    if (!deleted.ok())
      return PartialFailure(account->name + " is banned, but not yet deleted", deleted);
    log::Info("account deleted", {{"name", account->name}});
    return v1::DeleteAccountResponse();
  }

 private:
  absl::StatusOr<Account> Find(const std::string& name) {
    return writer_.Call([&](Store& store) { return store.FindAccount(name); });
  }

  absl::Status Ban(const Account& account, const v1::Sanction& ban) {
    absl::Status stored = writer_.Call(
        [&](Store& store) { return store.SetBan(account.character, {EndOf(ban), ban.reason()}); });
    if (!stored.ok()) return stored;
    LogSanction("player banned", account, ban);
    return PartialFailure(account.name + " is banned, but a stream may still be open",
                          Disconnect(account, "you are banned" + DescribeSanction(ban)));
  }

  absl::Status Disconnect(const Account& account, const std::string& reason) {
    v1::KickRequest kick;
    kick.set_name(account.name);
    kick.set_reason(reason);
    const absl::Status status = world_service_.Admin(kick).status();
    const bool not_connected = absl::IsFailedPrecondition(status);
    return not_connected ? absl::OkStatus() : status;
  }

  WorldService& world_service_;
  Writer& writer_;
  Accounts& accounts_;
};

}  // namespace

void AddAccountMethods(Service& service, WorldService& world_service, Writer& writer,
                       Accounts& accounts) {
  const auto add = [&]<typename Answer, typename Request>(
                       const char* name, Answer (AccountMethods::*method)(const Request&)) {
    service.AddUnary<Request>(
        name, [&world_service, &writer, &accounts, method](const Request& request, auto&) {
          return (AccountMethods(world_service, writer, accounts).*method)(request);
        });
  };
  add("Account", &AccountMethods::GetAccount);
  add("Ban", &AccountMethods::SetBan);
  add("Mute", &AccountMethods::SetMute);
  add("SetPassword", &AccountMethods::SetPassword);
  add("DeleteAccount", &AccountMethods::DeleteAccount);
  service.AddUnary<v1::IssueTokenRequest>("IssueToken", [&accounts](const auto& request, auto&) {
    return accounts.IssueToken(request);
  });
}

}  // namespace umwelt
