// The entities of a SQLite store. Each function needs a transaction, and throws sql::Error.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "services/store/sql.h"
#include "services/store/store.h"

namespace umwelt::sqlite {

// These do what their namesakes in Store do.
LoadedShard LoadShard(sql::Connection& db, ShardId shard);
std::vector<WriteResult> Commit(sql::Connection& db, std::span<const Write> writes);
std::vector<Claim> Arrivals(sql::Connection& db, ShardId shard);
std::vector<v1::Row> Locate(sql::Connection& db, EntityId entity);
std::vector<v1::Row> Tree(sql::Connection& db, EntityId entity);
void ForEachRow(sql::Connection& db, const std::function<void(const v1::Row&)>& visit);

// Needs no lease: it is for a character that no Place holds yet.
void InsertRow(sql::Connection& db, const v1::Row& row);

// Gives a shard to an entity or a Place, and to all that it holds.
void MoveTree(sql::Connection& db, EntityId root, ShardId shard);

}  // namespace umwelt::sqlite
