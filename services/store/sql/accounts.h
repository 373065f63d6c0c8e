// The accounts of a store, in SQL that both databases take. `db` is a connection to either. Each
// function needs a transaction, and throws sql::Error.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "actors/rules/language/text.h"
#include "services/store/sql/rows.h"

namespace umwelt::sql {

Account AccountAt(const auto& cursor) {
  return {.name = std::string(cursor.Bytes(1)),
          .password_hash = std::string(cursor.Bytes(2)),
          .character = CharacterId(cursor.Get(0)),
          .ban = {TimeOf(cursor.Get(3)), std::string(cursor.Bytes(4))}};
}

// Every change to an account begins here, so that those of different nodes take turns.
Account HoldAccount(auto& db, EntityId character) {
  auto cursor = db.Query(
      "UPDATE accounts SET name = name WHERE id = $1 RETURNING id, name, password_hash, 0, ''",
      character);
  if (!cursor.Next()) throw Error(absl::NotFoundError("that character has no account"));
  return AccountAt(cursor);
}

void RevokeTokens(auto& db, EntityId character) {
  db.Send("DELETE FROM tokens WHERE account = $1", character);
}

void LiftBan(auto& db, EntityId character) {
  db.Send("DELETE FROM bans WHERE account = $1", character);
}

// Returns false if the name is taken.
bool InsertAccount(auto& db, EntityId character, const std::string& name,
                   const std::string& password_hash) {
  return db.Run(
             "INSERT INTO accounts VALUES ($1, $2, $3, $4) ON CONFLICT (lowercase_name) DO NOTHING",
             character, name, Lowercase(name), password_hash) != 0;
}

// The rest do what their namesakes in Store do.

Account CreateAccount(auto& db, const std::string& name, const std::string& password_hash,
                      v1::Row character) {
  const EntityId id = CharacterId(db.Number("UPDATE last_account SET id = id + 1 RETURNING id"));
  if (!InsertAccount(db, id, name, password_hash)) {
    throw Error(absl::AlreadyExistsError(fmt::format("the name {} is taken", Sanitize(name))));
  }
  character.set_id(Raw(id));
  InsertRow(db, character);
  return {.name = name, .password_hash = password_hash, .character = id};
}

Account FindAccount(auto& db, const std::string& name) {
  // PostgreSQL would call anything else an error.
  if (IsValidUtf8(name) && name.find('\0') == std::string::npos) {
    auto cursor = db.Query(
        "SELECT id, name, password_hash, until_ms, reason "
        "FROM accounts LEFT JOIN bans ON bans.account = id WHERE lowercase_name = $1",
        Lowercase(name));
    if (cursor.Next()) return AccountAt(cursor);
  }
  throw Error(absl::NotFoundError(fmt::format("there is no account {}", Sanitize(name))));
}

Account FindAccountByToken(auto& db, const std::string& token_hash, Time now) {
  auto cursor = db.Query(
      "SELECT id, name, password_hash, until_ms, reason "
      "FROM tokens JOIN accounts ON id = tokens.account LEFT JOIN bans ON bans.account = id "
      "WHERE hash = $1 AND expires_ms > $2",
      Blob{token_hash}, MillisOf(now));
  if (cursor.Next()) return AccountAt(cursor);
  throw Error(absl::NotFoundError("the token is unknown or has expired"));
}

std::vector<Account> Accounts(auto& db) {
  auto cursor = db.Query(
      "SELECT id, name, password_hash, until_ms, reason "
      "FROM accounts LEFT JOIN bans ON bans.account = id ORDER BY id");
  std::vector<Account> accounts;
  while (cursor.Next()) accounts.push_back(AccountAt(cursor));
  return accounts;
}

void AddToken(auto& db, const std::string& token_hash, const Account& account, Time now,
              Time expires) {
  // Or a login with the old password could outlast the revoking of its tokens.
  if (HoldAccount(db, account.character).password_hash != account.password_hash) {
    throw Error(absl::NotFoundError("the account's password has just been changed"));
  }
  db.Send("DELETE FROM tokens WHERE expires_ms <= $1", MillisOf(now));
  db.Send("INSERT INTO tokens VALUES ($1, $2, $3)", Blob{token_hash}, account.character,
          MillisOf(expires));
}

void SetBan(auto& db, EntityId character, const Ban& ban) {
  HoldAccount(db, character);
  LiftBan(db, character);
  if (ban.until == Time()) return;
  db.Send("INSERT INTO bans VALUES ($1, $2, $3)", character, MillisOf(ban.until), ban.reason);
}

void SetPassword(auto& db, EntityId character, const std::string& password_hash) {
  HoldAccount(db, character);
  db.Send("UPDATE accounts SET password_hash = $2 WHERE id = $1", character, password_hash);
  RevokeTokens(db, character);
}

void DeleteAccount(auto& db, EntityId character) {
  HoldAccount(db, character);
  for (const v1::Row& row : HoldParked(db, character)) DeleteRow(db, EntityId{row.id()});
  RevokeTokens(db, character);
  LiftBan(db, character);
  db.Send("DELETE FROM accounts WHERE id = $1", character);
}

}  // namespace umwelt::sql
