// The names of players' characters, and the accounts that they belong to, in SQL that both
// databases take. `db` is a connection to either. Each function needs a transaction, and throws
// sql::Error.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include "actors/rules/language/player_names.h"
#include "actors/rules/language/text.h"
#include "services/store/sql/rows.h"

namespace umwelt::sql {

// A reader never migrates, so it may find the released schema. There each account is a character.
bool HasCharactersTable(auto& db) { return db.HasTable("characters"); }

std::vector<AccountCharacter> Characters(auto& db) {
  auto cursor =
      db.Query(HasCharactersTable(db) ? "SELECT id, name FROM characters "
                                        "WHERE account IN (SELECT id FROM accounts) ORDER BY id"
                                      : "SELECT id, name FROM accounts ORDER BY id");
  std::vector<AccountCharacter> characters;
  while (cursor.Next())
    characters.push_back({CharacterId(cursor.Get(0)), std::string(cursor.Bytes(1))});
  return characters;
}

// Returns false if the name is taken.
bool InsertCharacter(auto& db, EntityId character, AccountId account, const std::string& name) {
  return db.Run(
             "INSERT INTO characters VALUES ($1, $2, $3, $4, $5, 0) "
             "ON CONFLICT (name_key) DO NOTHING",
             character, account, name, NameKey(name), NameSkeleton(name)) != 0;
}

// Gives `row` a new id, and stores it as the account's character. With kNone, the account is the
// one of that id.
EntityId CreateCharacter(auto& db, AccountId account, const std::string& name, v1::Row row) {
  // Released names may look alike, so no index can keep skeletons unique. Instead this row's lock
  // has nodes take turns.
  const int64_t number = db.Number("UPDATE last_account SET id = id + 1 RETURNING id");
  const EntityId id = CharacterId(number);
  if (db.Number("SELECT count(*) FROM characters WHERE skeleton = $1", NameSkeleton(name)) != 0 ||
      !InsertCharacter(db, id, account == AccountId::kNone ? AccountId{number} : account, name)) {
    throw Error(NameTaken(Sanitize(name)));
  }
  row.set_id(Raw(id));
  InsertRow(db, row);
  return id;
}

// For the characters of a released store, since SQL cannot work a skeleton out.
void FillSkeletons(auto& db) {
  for (int64_t after = 0;;) {
    std::vector<std::pair<int64_t, std::string>> page;
    for (auto cursor = db.Query("SELECT id, name FROM characters WHERE skeleton = '' AND id > $1 "
                                "ORDER BY id LIMIT 2000",
                                after);
         cursor.Next();) {
      page.emplace_back(cursor.Get(0), cursor.Bytes(1));
    }
    if (page.empty()) return;
    for (const auto& [id, name] : page)
      db.Send("UPDATE characters SET skeleton = $2 WHERE id = $1", id, NameSkeleton(name));
    after = page.back().first;
  }
}

}  // namespace umwelt::sql
