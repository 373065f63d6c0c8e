// The queues of letters, in SQL that both databases take. `db` is a connection to either. Each
// function needs a transaction, and throws sql::Error.
//
// A letter's `due_ms` says when a node's sweep should look at it, and `collected` counts how often
// its recipient's Place has read it.
#pragma once

#include <algorithm>
#include <cstdint>
#include <limits>
#include <string>
#include <vector>

#include "actors/rules/core/letter.h"
#include "actors/rules/language/text.h"
#include "services/store/sql/rows.h"

namespace umwelt::sql {

// For a letter that waits until its recipient is claimed.
inline constexpr int64_t kNeverDue = std::numeric_limits<int64_t>::max();

// One for a player who has no account is queued for the id 0, and goes back from there.
void QueueLetter(auto& db, const v1::Letter& letter) {
  v1::EntityState body;
  *body.mutable_letter() = letter;
  db.Send(
      "INSERT INTO letters (recipient, due_ms, body) "
      "VALUES (coalesce((SELECT id FROM characters WHERE name_key = $1), $2), $3, $4)",
      letter.to().player(), EntityId{letter.to().id()}, letter.due_ms(),
      Blob{body.SerializeAsString()});
}

// All of a write that concerns letters, but for what it collects.
void ApplyLetters(auto& db, const Write& write) {
  for (const uint64_t number : write.handled)
    db.Send("DELETE FROM letters WHERE number = $1", number);
  for (const v1::Letter& letter : write.letters) QueueLetter(db, letter);
}

// After a claim of what may have been parked, or its deletion.
void MakeLettersDue(auto& db, EntityId recipient) {
  db.Send("UPDATE letters SET due_ms = 0 WHERE recipient = $1 AND due_ms <> 0", recipient);
}

// Takes a recipient and a count. It gives columns for ReadRows, in any order.
inline constexpr const char* kCollectLetters = R"sql(
  UPDATE letters SET collected = collected + 1
  WHERE number IN (SELECT number FROM letters WHERE recipient = $1 ORDER BY number LIMIT $2)
  RETURNING number, 0, recipient, 0, body)sql";

// Holders first.
std::vector<v1::Row> ThingsIn(auto& db, const v1::Letter& letter) {
  std::vector<v1::Row> things;
  if (letter.parcel() == 0) return things;
  std::vector<EntityId> roots;
  for (auto cursor =
           db.Query("SELECT id FROM entities WHERE parent = $1 ORDER BY id", letter.parcel());
       cursor.Next();)
    roots.push_back(static_cast<EntityId>(cursor.Get(0)));
  for (const EntityId root : roots)
    std::ranges::move(FindTree(db, root), std::back_inserter(things));
  return things;
}

// Adds what kCollectLetters has given to a write's result. See Write::collect.
void AddCollected(auto& db, std::vector<v1::Row> letters, std::vector<v1::Row>& result) {
  std::ranges::sort(letters, {}, &v1::Row::id);
  for (v1::Row& letter : letters) {
    std::vector<v1::Row> things = ThingsIn(db, letter.state().letter());
    result.push_back(std::move(letter));
    std::ranges::move(things, std::back_inserter(result));
  }
}

// By number, and in pages. See IsLetter.
void ForEachLetter(auto& db, const std::function<void(const v1::Row&)>& visit) {
  constexpr const char* kSelectPage =
      "SELECT number, 0, recipient, 0, body FROM letters WHERE number > $1 ORDER BY number LIMIT "
      "500";
  if (!db.HasTable("letters")) return;
  for (int64_t after = 0;;) {
    const std::vector<v1::Row> page = ReadRows(db.Query(kSelectPage, after));
    if (page.empty()) return;
    for (const v1::Row& row : page) visit(row);
    after = static_cast<int64_t>(page.back().id());
  }
}

}  // namespace umwelt::sql
