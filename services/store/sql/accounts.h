// The accounts of a store, in SQL that both databases take. `db` is a connection to either. Each
// function needs a transaction, and throws sql::Error. Store says what each does.
#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <fmt/format.h>

#include "actors/rules/core/sanction.h"
#include "services/store/sql/characters.h"
#include "services/store/sql/letters.h"
#include "services/store/sql/rows.h"

namespace umwelt::sql {

// One statement, since every stream's hello waits for it. `FOUND` gives an account, and the
// character to choose.
#define UMWELT_SELECT_ACCOUNT(FOUND)                                                           \
  "WITH found (account, chosen) AS (" FOUND                                                    \
  ") SELECT accounts.id, password_hash, generation, until_ms, reason, chosen, characters.id, " \
  "name, kind, deleting FROM found JOIN accounts ON accounts.id = found.account "              \
  "JOIN characters ON characters.account = found.account "                                     \
  "LEFT JOIN entities ON entities.id = characters.id "                                         \
  "LEFT JOIN bans ON bans.account = found.account ORDER BY characters.id"

inline constexpr const char* kAccountById =
    UMWELT_SELECT_ACCOUNT("SELECT id, 0 FROM accounts WHERE id = $1");
inline constexpr const char* kAccountByName =
    UMWELT_SELECT_ACCOUNT("SELECT account, id FROM characters WHERE name_key = $1");
inline constexpr const char* kAccountByCharacter =
    UMWELT_SELECT_ACCOUNT("SELECT account, id FROM characters WHERE id = $1");
inline constexpr const char* kAccountByLogin =
    UMWELT_SELECT_ACCOUNT("SELECT account, 0 FROM logins WHERE key = $1");
inline constexpr const char* kAccountByToken = UMWELT_SELECT_ACCOUNT(
    "SELECT account, (SELECT id FROM characters WHERE id = plays AND deleting = 0) "
    "FROM tokens WHERE hash = $1 AND expires_ms > $2");

#undef UMWELT_SELECT_ACCOUNT

// From one of those. If it has no rows, throws NOT_FOUND with the message `missing`.
Account ReadAccount(auto&& cursor, const std::string& missing) {
  if (!cursor.Next()) throw Error(absl::NotFoundError(missing));
  Account account{.id = AccountId{cursor.Get(0)},
                  .password_hash = std::string(cursor.Bytes(1)),
                  .generation = cursor.Get(2),
                  .ban = {TimeOf(cursor.Get(3)), std::string(cursor.Bytes(4))}};
  const EntityId chosen = CharacterId(cursor.Get(5));
  std::vector<AccountCharacter>& all = account.characters;
  do {
    all.push_back({CharacterId(cursor.Get(6)), std::string(cursor.Bytes(7)),
                   std::string(cursor.Bytes(8)), cursor.Get(9) != 0});
  } while (cursor.Next());
  account.Choose(std::ranges::min(all, {}, [&](const AccountCharacter& each) {
    return std::pair(each.id != chosen, each.deleting);
  }));
  return account;
}

Account AccountOf(auto& db, EntityId character) {
  return ReadAccount(db.Query(kAccountByCharacter, character), "that character has no account");
}

// Every change to an account begins here, so that different nodes take turns. Returns false if it
// is gone.
bool LockAccount(auto& db, AccountId account) {
  return db.Run("UPDATE accounts SET generation = generation WHERE id = $1", account) != 0;
}

// Otherwise a login with the old password could add a token after all were revoked.
void LockUnchanged(auto& db, const Account& account) {
  if (db.Run("UPDATE accounts SET generation = generation "
             "WHERE id = $1 AND generation = $2 AND password_hash = $3",
             account.id, account.generation, account.password_hash) == 0) {
    throw Error(absl::UnauthenticatedError("the account has just been changed; log in again"));
  }
}

void InsertAccount(auto& db, AccountId account, const std::string& password_hash) {
  db.Send("INSERT INTO accounts VALUES ($1, $2, 0) ON CONFLICT (id) DO NOTHING", account,
          password_hash);
}

std::vector<LinkedLogin> Logins(auto& db, AccountId account) {
  auto cursor = db.Query(
      "SELECT key, issuer, subject, linked_ms FROM logins WHERE account = $1 "
      "ORDER BY linked_ms, key",
      account);
  std::vector<LinkedLogin> logins;
  while (cursor.Next()) {
    logins.push_back({std::string(cursor.Bytes(0)), std::string(cursor.Bytes(1)),
                      std::string(cursor.Bytes(2)), TimeOf(cursor.Get(3))});
  }
  return logins;
}

void Link(auto& db, AccountId account, const LinkedLogin& login) {
  const std::vector<LinkedLogin> linked = Logins(db, account);
  if (std::ranges::count(linked, login.key, &LinkedLogin::key) > 0) return;
  if (linked.size() >= kMaxLogins) {
    throw Error(absl::OutOfRangeError(
        fmt::format("an account has at most {} logins; unlink one first", kMaxLogins)));
  }
  if (db.Run("INSERT INTO logins VALUES ($1, $2, $3, $4, $5) ON CONFLICT (key) DO NOTHING",
             Blob{login.key}, account, login.issuer, login.subject, MillisOf(login.linked)) == 0) {
    throw Error(absl::AlreadyExistsError("another account has that login"));
  }
}

void Unlink(auto& db, const Account& account, const std::string& key) {
  if (db.Run("DELETE FROM logins WHERE key = $1 AND account = $2", Blob{key}, account.id) == 0)
    throw Error(absl::NotFoundError("the account has no such login"));
  if (account.password_hash.empty() && Logins(db, account.id).empty()) {
    throw Error(absl::OutOfRangeError(
        "that is the only way in to the account; set a password or link another login first"));
  }
}

void RevokeTokens(auto& db, const Account& account) {
  db.Send("UPDATE accounts SET generation = generation + 1 WHERE id = $1", account.id);
  db.Send("DELETE FROM tokens WHERE account = $1", account.id);
  // A device would otherwise sign in again by itself.
  if (!account.password_hash.empty() ||
      db.Number("SELECT count(*) FROM logins WHERE account = $1 AND issuer <> ''", account.id) != 0)
    db.Send("DELETE FROM logins WHERE account = $1 AND issuer = ''", account.id);
}

// Those that are not being deleted.
std::vector<EntityId> PlayableCharacters(auto& db, AccountId account) {
  std::vector<EntityId> characters;
  for (auto cursor =
           db.Query("SELECT id FROM characters WHERE account = $1 AND deleting = 0", account);
       cursor.Next();) {
    characters.push_back(CharacterId(cursor.Get(0)));
  }
  return characters;
}

EntityId AddCharacter(auto& db, AccountId account, const std::string& name, v1::Row row,
                      size_t max_characters) {
  const std::vector<EntityId> others = PlayableCharacters(db, account);
  if (others.empty()) throw Error(absl::OutOfRangeError("the account is being deleted"));
  if (std::cmp_greater_equal(
          db.Number("SELECT count(*) FROM characters WHERE account = $1", account),
          max_characters)) {
    throw Error(absl::OutOfRangeError(
        fmt::format("an account has at most {} characters; delete one first", max_characters)));
  }
  for (const EntityId other : others) {
    const v1::CharacterState theirs = FindRow(db, other).value_or(v1::Row()).state().character();
    const v1::CharacterState& own = row.state().character();
    if (theirs.has_mute() && (!own.has_mute() || EndOf(theirs.mute()) > EndOf(own.mute())))
      *row.mutable_state()->mutable_character()->mutable_mute() = theirs.mute();
  }
  return CreateCharacter(db, account, name, std::move(row));
}

void BeginDeletion(auto& db, AccountId account, EntityId character) {
  if (character == EntityId::kNone)
    return db.Send("UPDATE characters SET deleting = 1 WHERE account = $1", account);
  if (db.Run("UPDATE characters SET deleting = 1 WHERE account = $1 AND id = $2", account,
             character) == 0) {
    throw Error(absl::NotFoundError("the account has no such character"));
  }
  if (PlayableCharacters(db, account).empty()) {
    throw Error(absl::OutOfRangeError(
        "that is the account's last character; make another first, or delete the account"));
  }
}

void DeleteCharacter(auto& db, EntityId character) {
  const AccountId account = AccountOf(db, character).id;
  LockAccount(db, account);
  for (const v1::Row& row : LockParked(db, character)) DeleteRow(db, EntityId{row.id()});
  MakeLettersDue(db, character);
  db.Send("DELETE FROM characters WHERE id = $1", character);
  if (db.Number("SELECT count(*) FROM characters WHERE account = $1", account) != 0) return;
  db.Send("DELETE FROM tokens WHERE account = $1", account);
  db.Send("DELETE FROM logins WHERE account = $1", account);
  db.Send("DELETE FROM bans WHERE account = $1", account);
  db.Send("DELETE FROM accounts WHERE id = $1", account);
}

}  // namespace umwelt::sql
