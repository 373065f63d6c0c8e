// Copying every table from one database to another, SQLite or PostgreSQL.
#pragma once

#include <cstdint>
#include <limits>
#include <string>
#include <type_traits>
#include <utility>

#include "services/store/core/sql_error.h"
#include "services/store/sql/characters.h"

namespace umwelt::sql {

template <typename Column>
Column ColumnAt(const auto& cursor, int index) {
  if constexpr (std::is_same_v<Column, int64_t>) {
    return cursor.Get(index);
  } else {
    return Column{cursor.Bytes(index)};
  }
}

// `select` returns the next page of rows after a key, which is their first column.
template <typename Key, typename... Rest>
void CopyTable(auto& from, auto& to, const char* select, const char* insert) {
  Key after{};
  std::string bytes_of_key;
  if constexpr (std::is_same_v<Key, int64_t>) after = std::numeric_limits<int64_t>::min();
  for (bool more = true; more;) {
    more = false;
    for (auto cursor = from.Query(select, after); cursor.Next(); more = true) {
      after = ColumnAt<Key>(cursor, 0);
      if constexpr (std::is_same_v<Key, Blob>) after.bytes = bytes_of_key = after.bytes;
      [&]<size_t... Index>(std::index_sequence<Index...>) {
        to.Send(insert, after, ColumnAt<Rest>(cursor, Index + 1)...);
      }(std::index_sequence_for<Rest...>());
    }
    if constexpr (requires { to.Collect(); }) to.Collect();
  }
}

void CopyAccounts(auto& from, auto& to) {
  using Int = int64_t;
  using Text = std::string;
  CopyTable<Int, Text, Int>(from, to, "SELECT * FROM accounts WHERE id > $1 ORDER BY id LIMIT 2000",
                            "INSERT INTO accounts VALUES ($1, $2, $3)");
  CopyTable<Int, Int, Text, Text, Text, Int>(
      from, to, "SELECT * FROM characters WHERE id > $1 ORDER BY id LIMIT 2000",
      "INSERT INTO characters VALUES ($1, $2, $3, $4, $5, $6)");
  CopyTable<Blob, Int, Text, Text, Int>(
      from, to, "SELECT * FROM logins WHERE key > $1 ORDER BY key LIMIT 2000",
      "INSERT INTO logins VALUES ($1, $2, $3, $4, $5)");
  CopyTable<Blob, Int, Int, Int>(from, to,
                                 "SELECT * FROM tokens WHERE hash > $1 ORDER BY hash LIMIT 2000",
                                 "INSERT INTO tokens VALUES ($1, $2, $3, $4)");
  CopyTable<Blob, Text, Text, Int, Int>(from, to,
                                        "SELECT * FROM admin_tokens WHERE hash > $1 ORDER BY hash",
                                        "INSERT INTO admin_tokens VALUES ($1, $2, $3, $4, $5)");
}

// Makes of them what the migration would.
void CopyReleasedAccounts(auto& from, auto& to) {
  using Int = int64_t;
  using Text = std::string;
  CopyTable<Int, Text>(
      from, to, "SELECT id, password_hash FROM accounts WHERE id > $1 ORDER BY id LIMIT 2000",
      "INSERT INTO accounts VALUES ($1, $2, 0)");
  CopyTable<Int, Text, Text>(
      from, to,
      "SELECT id, name, lowercase_name FROM accounts WHERE id > $1 ORDER BY id LIMIT 2000",
      "INSERT INTO characters VALUES ($1, $1, $2, $3, '', 0)");
  CopyTable<Blob, Int, Int>(from, to,
                            "SELECT * FROM tokens WHERE hash > $1 ORDER BY hash LIMIT 2000",
                            "INSERT INTO tokens VALUES ($1, $2, $3, 0)");
  FillSkeletons(to);
}

// Byte for byte, so even damaged rows are kept. Both need a transaction, and `to` must be empty.
// Throws sql::Error.
void CopyTables(auto& from, auto& to) {
  using Int = int64_t;
  using Text = std::string;
  CopyTable<Int, Blob>(
      from, to, "SELECT number, world FROM revisions WHERE number > $1 ORDER BY number LIMIT 1",
      "INSERT INTO revisions VALUES ($1, $2)");
  CopyTable<Int, Text, Int>(from, to,
                            "SELECT id, region, epoch FROM shards WHERE id > $1 ORDER BY id",
                            "INSERT INTO shards (id, region, epoch) VALUES ($1, $2, $3)");
  CopyTable<Int, Int, Int, Int, Text, Blob>(
      from, to, "SELECT * FROM entities WHERE id > $1 ORDER BY id LIMIT 2000",
      "INSERT INTO entities VALUES ($1, $2, $3, $4, $5, $6)");
  HasCharactersTable(from) ? CopyAccounts(from, to) : CopyReleasedAccounts(from, to);
  CopyTable<Int, Int, Text>(from, to,
                            "SELECT * FROM bans WHERE account > $1 ORDER BY account LIMIT 2000",
                            "INSERT INTO bans VALUES ($1, $2, $3)");
  to.Run("UPDATE last_account SET id = $1", from.Number("SELECT id FROM last_account"));
  if (!from.HasTable("letters")) return;
  CopyTable<Int, Int, Int, Blob, Int>(
      from, to, "SELECT * FROM letters WHERE number > $1 ORDER BY number LIMIT 500",
      "INSERT INTO letters VALUES ($1, $2, $3, $4, $5)");
  CopyTable<Blob, Int, Int>(from, to,
                            "SELECT * FROM letter_keys WHERE key > $1 ORDER BY key LIMIT 2000",
                            "INSERT INTO letter_keys VALUES ($1, $2, $3)");
}

}  // namespace umwelt::sql
