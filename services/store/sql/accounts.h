// The accounts of a store, in SQL that both databases take. `db` is a connection to either. Each
// function needs a transaction, and throws sql::Error.
#pragma once

#include <string>
#include <vector>

#include "actors/rules/language/text.h"
#include "services/store/sql/rows.h"

namespace umwelt::sql {

// From the columns id, name, password_hash, until_ms and reason.
Account ReadAccount(const auto& cursor) {
  return {.name = std::string(cursor.Bytes(1)),
          .password_hash = std::string(cursor.Bytes(2)),
          .character = CharacterId(cursor.Get(0)),
          .ban = {TimeOf(cursor.Get(3)), std::string(cursor.Bytes(4))}};
}

// Every change to an account begins here, so that different nodes take turns.
Account LockAccount(auto& db, EntityId character) {
  auto cursor = db.Query(
      "UPDATE accounts SET name = name WHERE id = $1 RETURNING id, name, password_hash, 0, ''",
      character);
  if (!cursor.Next()) throw Error(absl::NotFoundError("that character has no account"));
  return ReadAccount(cursor);
}

// Returns false if the name is taken.
bool InsertAccount(auto& db, EntityId character, const std::string& name,
                   const std::string& password_hash) {
  return db.Run(
             "INSERT INTO accounts VALUES ($1, $2, $3, $4) ON CONFLICT (lowercase_name) DO NOTHING",
             character, name, Lowercase(name), password_hash) != 0;
}

std::vector<Account> Accounts(auto& db) {
  auto cursor = db.Query(
      "SELECT id, name, password_hash, until_ms, reason "
      "FROM accounts LEFT JOIN bans ON bans.account = id ORDER BY id");
  std::vector<Account> accounts;
  while (cursor.Next()) accounts.push_back(ReadAccount(cursor));
  return accounts;
}

}  // namespace umwelt::sql
