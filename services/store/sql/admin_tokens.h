// The admin tokens that have a scope, in SQL that both databases take. `db` is a connection to
// either. Each function needs a transaction, and throws sql::Error.
#pragma once

#include <string>
#include <vector>

#include <fmt/format.h>

#include "actors/rules/language/text.h"
#include "services/store/core/account.h"
#include "services/store/core/sql_error.h"

namespace umwelt::sql {

// From all the table's columns.
std::vector<ScopedToken> ReadAdminTokens(auto&& cursor) {
  std::vector<ScopedToken> tokens;
  while (cursor.Next()) {
    tokens.push_back({.name = std::string(cursor.Bytes(1)),
                      .hash = std::string(cursor.Bytes(0)),
                      .scope = SplitWords(cursor.Bytes(2)),
                      .created = TimeOf(cursor.Get(3)),
                      .expires = TimeOf(cursor.Get(4))});
  }
  return tokens;
}

void AddAdminToken(auto& db, const ScopedToken& token) {
  if (db.Number("SELECT count(*) FROM admin_tokens") >= kMaxAdminTokens) {
    throw Error(absl::OutOfRangeError(
        fmt::format("there are {} admin tokens already; revoke one first", kMaxAdminTokens)));
  }
  if (db.Run("INSERT INTO admin_tokens VALUES ($1, $2, $3, $4, $5) ON CONFLICT (name) DO NOTHING",
             Blob{token.hash}, token.name, fmt::to_string(fmt::join(token.scope, " ")),
             MillisOf(token.created), MillisOf(token.expires)) == 0) {
    throw Error(absl::AlreadyExistsError("there is an admin token called " + token.name));
  }
}

}  // namespace umwelt::sql
