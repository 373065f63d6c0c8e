#include "services/gateway/accounts/account_records.h"

#include <algorithm>
#include <utility>

#include <absl/strings/escaping.h>
#include <fmt/format.h>

#include "actors/rules/core/sanction.h"
#include "actors/rules/language/player_names.h"
#include "services/gateway/accounts/account_names.h"
#include "services/logging/log.h"

namespace umwelt {
namespace {

constexpr int kAttemptsAtMadeUpName = 8;

}  // namespace

std::optional<v1::Sanction> ActiveBan(const Account& account) {
  if (account.ban.until <= WallTime()) return std::nullopt;
  v1::Sanction ban;
  if (account.ban.until != Time::max()) ban.set_until_ms(MillisOf(account.ban.until));
  ban.set_reason(account.ban.reason);
  return ban;
}

absl::Status RefuseIfBanned(const Account& account) {
  const std::optional<v1::Sanction> ban = ActiveBan(account);
  if (!ban) return absl::OkStatus();
  return absl::PermissionDeniedError(account.name + " is banned" + DescribeSanction(*ban));
}

absl::Status ForPlayer(const absl::Status& status) {
  if (status.ok() || absl::IsNotFound(status) || absl::IsAlreadyExists(status) ||
      absl::IsUnauthenticated(status)) {
    return status;
  }
  if (absl::IsOutOfRange(status)) return absl::FailedPreconditionError(status.message());
  log::Warning("accounts unavailable", {{"cause", std::string(status.message())}});
  return absl::UnavailableError("the node cannot use its store; try again later");
}

absl::Status ForOperator(const absl::Status& status) {
  if (absl::IsOutOfRange(status)) return absl::FailedPreconditionError(status.message());
  if (!absl::IsUnauthenticated(status)) return status;
  return absl::UnavailableError("the account has just been changed; try again");
}

absl::StatusOr<Account> FindTokenHolder(Store& store, const std::string& token_hash) {
  absl::StatusOr<Account> account = store.FindAccountByToken(token_hash, WallTime());
  if (absl::IsNotFound(account.status()))
    return absl::UnauthenticatedError("the token is unknown or has expired; log in again");
  if (!account.ok()) return ForPlayer(account.status());
  return account;
}

const AccountCharacter* FindCharacter(const Account& account, const std::string& name) {
  const auto found = std::ranges::find(account.characters, NameKey(name),
                                       [](const auto& each) { return NameKey(each.name); });
  return found != account.characters.end() ? &*found : nullptr;
}

std::string IdOfLogin(const LinkedLogin& login) {
  constexpr size_t kBytes = 8;
  return absl::BytesToHexString(login.key.substr(0, kBytes));
}

absl::Status AccountRecords::Check(const NewCharacter& character) const {
  if (!character.name.empty()) {
    if (absl::Status status = CheckNewName(NormalizeName(character.name)); !status.ok())
      return status;
  }
  const absl::Status status = world_service_.NewCharacterRow("", character.kind, "").status();
  return absl::IsNotFound(status) ? absl::InvalidArgumentError(status.message()) : status;
}

absl::StatusOr<Account> AccountRecords::Create(const NewCharacter& character,
                                               const std::string& password_hash,
                                               const std::optional<LinkedLogin>& login) {
  absl::StatusOr<Account> account;
  absl::Status status =
      InsertCharacter(character, [&](Store& store, const std::string& name, v1::Row row) {
        account = store.CreateAccount(name, password_hash, std::move(row), login);
        return account.status();
      });
  if (!status.ok()) return status;
  return account;
}

absl::Status AccountRecords::AddCharacter(const Account& account, const NewCharacter& character) {
  return InsertCharacter(character, [&](Store& store, const std::string& name, v1::Row row) {
    return store.AddCharacter(account, name, std::move(row), max_characters_);
  });
}

absl::Status AccountRecords::InsertCharacter(const NewCharacter& character, const Insert& insert) {
  const auto attempt = [&](const std::string& name) {
    if (FindNameConflict(*world_service_.Content(), name)) return NameTaken(name);
    return writer_.Call([&](Store& store) {
      // Made on the writer's thread, so that no reload can come before the row is stored.
      absl::StatusOr<v1::Row> row =
          world_service_.NewCharacterRow(name, character.kind, character.place);
      return row.ok() ? insert(store, name, *std::move(row)) : row.status();
    });
  };
  if (!character.name.empty()) return attempt(NormalizeName(character.name));
  absl::Status status = attempt(MakeUpName(0));
  for (int number = 1; absl::IsAlreadyExists(status) && number < kAttemptsAtMadeUpName; ++number)
    status = attempt(MakeUpName(number));
  return status;
}

absl::StatusOr<v1::AccountInfo> AccountRecords::Describe(const Account& account) {
  const auto logins = writer_.Call([&](Store& store) { return store.Logins(account.id); });
  if (!logins.ok()) return logins.status();
  v1::AccountInfo info;
  info.set_max_characters(max_characters_);
  info.set_has_password(!account.password_hash.empty());
  for (const AccountCharacter& character : account.characters) {
    v1::AccountInfo::Character& entry = *info.add_characters();
    entry.set_name(character.name);
    entry.set_kind(character.kind);
  }
  for (const LinkedLogin& login : *logins) {
    v1::AccountInfo::Login& entry = *info.add_logins();
    entry.set_id(IdOfLogin(login));
    entry.set_issuer(login.issuer);
    entry.set_subject(login.subject);
    entry.set_linked_ms(MillisOf(login.linked));
  }
  return info;
}

absl::Status AccountRecords::Disconnect(std::span<const AccountCharacter> characters,
                                        const std::string& message) {
  v1::DisconnectOrder order;
  for (const AccountCharacter& character : characters) order.add_characters(Raw(character.id));
  order.set_message(message);
  return world_service_.Admin(order).status();
}

absl::Status AccountRecords::Delete(std::span<const AccountCharacter> characters,
                                    const std::string& message) {
  if (absl::Status status = Disconnect(characters, message); !status.ok()) return status;
  for (const AccountCharacter& character : characters) {
    v1::DeleteCharacterOrder order;
    order.set_character(Raw(character.id));
    // NOT_FOUND means that another call has deleted it meanwhile, unless only its row is missing.
    absl::Status status = world_service_.Admin(order).status();
    if (absl::IsNotFound(status))
      status = writer_.Call([&](Store& store) { return store.DeleteCharacter(character.id); });
    if (!status.ok() && !absl::IsNotFound(status)) return status;
  }
  return absl::OkStatus();
}

}  // namespace umwelt
