#include "services/store/sqlite_rows.h"

#include <algorithm>
#include <limits>
#include <map>
#include <optional>
#include <set>
#include <utility>

#include <fmt/format.h>

#include "services/metrics/log.h"

namespace umwelt::sqlite {
namespace {

constexpr size_t kMaxStateBytes = 16 << 20;
constexpr int64_t kLastEpoch = (int64_t{1} << kEpochBits) - 1;

// INDEXED BY makes a query fail, rather than scan the table, if its index is ever lost.
constexpr const char* kSelectAll =
    "SELECT id, shard, parent, presence, state FROM entities ORDER BY id";
constexpr const char* kSelectOne =
    "SELECT id, shard, parent, presence, state FROM entities WHERE id = ?";
constexpr const char* kSelectHeld =
    "SELECT id, shard, parent, presence, state FROM entities INDEXED BY entities_by_parent "
    "WHERE parent = ? ORDER BY id";
constexpr const char* kSelectShard =
    "SELECT id, shard, parent, presence, state FROM entities INDEXED BY entities_by_shard "
    "WHERE shard = ? AND presence = ? ORDER BY id";

v1::Row RowAt(const sql::Cursor& cursor) {
  v1::Row row;
  row.set_id(cursor.Get<uint64_t>(0));
  row.set_shard(cursor.Get<uint32_t>(1));
  row.set_parent(cursor.Get<uint64_t>(2));
  row.set_presence(cursor.Get<v1::Presence>(3));
  const std::string_view state = cursor.Bytes(4);
  if (!row.mutable_state()->ParseFromArray(state.data(), static_cast<int>(state.size()))) {
    row.clear_state();
  }
  return row;
}

std::optional<v1::Row> FindRow(sql::Connection& db, EntityId entity) {
  sql::Cursor cursor = db.Query(kSelectOne, entity);
  if (!cursor.Next()) return std::nullopt;
  return RowAt(cursor);
}

v1::Row RequireRow(sql::Connection& db, EntityId entity) {
  std::optional<v1::Row> row = FindRow(db, entity);
  if (!row)
    throw sql::Error(absl::NotFoundError(fmt::format("there is no entity {}", Raw(entity))));
  return *std::move(row);
}

[[noreturn]] void RefuseDamaged(const sql::Connection& db, uint64_t entity, std::string_view how) {
  throw sql::Error(absl::DataLossError(
      fmt::format("{} is damaged: entity {} {}; `umwelt audit` lists all that is wrong", db.name(),
                  entity, how)));
}

std::vector<v1::Row> Decodable(const sql::Connection& db, std::vector<v1::Row> rows) {
  for (const v1::Row& row : rows) {
    if (!row.has_state()) RefuseDamaged(db, row.id(), "has a state that cannot be decoded");
  }
  return rows;
}

std::vector<v1::Row> WithAllItHolds(sql::Connection& db, v1::Row root) {
  std::vector<v1::Row> rows;
  rows.push_back(std::move(root));
  for (size_t holder = 0; holder < rows.size(); ++holder) {
    for (sql::Cursor held = db.Query(kSelectHeld, EntityId{rows[holder].id()}); held.Next();) {
      // A row has one parent, so any cycle that can be reached passes through the root.
      if (held.Get<uint64_t>(0) != rows.front().id()) rows.push_back(RowAt(held));
    }
  }
  return rows;
}

std::optional<int64_t> EpochOf(sql::Connection& db, ShardId shard) {
  sql::Cursor cursor = db.Query("SELECT epoch FROM shards WHERE id = ?", shard);
  if (!cursor.Next()) return std::nullopt;
  return cursor.Get(0);
}

// Refuses a row that could be written but never loaded again.
absl::StatusOr<std::string> EncodeState(const v1::Row& row) {
  const auto refuse = [&](std::string_view why) {
    return absl::InvalidArgumentError(fmt::format("entity {} cannot be stored: {}", row.id(), why));
  };
  if (row.id() == 0 || std::max(row.id(), row.parent()) > std::numeric_limits<int64_t>::max()) {
    return refuse("its id or its parent's is out of range");
  }
  if (row.presence() == v1::PRESENCE_UNSPECIFIED) return refuse("it has no presence");
  std::string state = row.state().SerializeAsString();
  if (state.size() > kMaxStateBytes) return refuse("its state is too large");
  // Protobuf encodes such a string, and then declines to decode it.
  if (!v1::EntityState().ParseFromString(state)) return refuse("it has text that is not UTF-8");
  return state;
}

void PutRow(sql::Connection& db, const v1::Row& row, const std::string& state) {
  const auto run = [&](const char* sql) {
    return db.Run(sql, EntityId{row.id()}, ShardId{row.shard()}, EntityId{row.parent()},
                  row.presence(), row.state().kind(), sql::Blob{state});
  };
  // Most rows stay where they are. Naming an indexed column in SET rewrites its index regardless.
  if (run("UPDATE entities SET kind = ?5, state = ?6 "
          "WHERE id = ?1 AND shard = ?2 AND parent = ?3 AND presence = ?4") == 0) {
    run("REPLACE INTO entities (id, shard, parent, presence, kind, state) "
        "VALUES (?, ?, ?, ?, ?, ?)");
  }
}

std::vector<v1::Row> TakeClaim(sql::Connection& db, ShardId shard, const Claim& claim) {
  std::optional<v1::Row> root = FindRow(db, claim.entity);
  if (!root || root->shard() != Raw(shard) || root->parent() != Raw(claim.place)) return {};
  const bool waiting = root->presence() == v1::PRESENCE_ARRIVING ||
                       (claim.parked_too && root->presence() == v1::PRESENCE_PARKED);
  if (!waiting) return {};

  std::vector<v1::Row> rows = WithAllItHolds(db, *std::move(root));
  // Failing the write would stop a whole shard for the sake of one traveller.
  if (!std::ranges::all_of(rows, &v1::Row::has_state)) {
    log::Error("damaged entity left unclaimed", {{"entity", Raw(claim.entity)}});
    return {};
  }
  for (v1::Row& row : rows) {
    row.set_presence(v1::PRESENCE_LIVE);
    db.Run("UPDATE entities SET presence = ? WHERE id = ?", row.presence(), EntityId{row.id()});
  }
  return rows;
}

// The writes of one transaction. Each is checked in full before any of it is made, so that none
// has to be undone.
class WriteGroup {
 public:
  explicit WriteGroup(sql::Connection& db) : db_(db) {}

  WriteResult Make(const Write& write) {
    const std::pair lease(write.lease.shard, write.lease.epoch);
    if (const auto failed = failed_.find(lease); failed != failed_.end()) return {failed->second};
    const absl::StatusOr<std::vector<std::string>> states = Checked(write);
    if (!states.ok()) return {failed_[lease] = states.status()};

    for (size_t i = 0; i < write.puts.size(); ++i) PutRow(db_, write.puts[i], (*states)[i]);
    for (const EntityId entity : write.deletes)
      db_.Run("DELETE FROM entities WHERE id = ?", entity);
    if (!write.claim) return {};
    return {.claimed = TakeClaim(db_, write.lease.shard, *write.claim)};
  }

 private:
  absl::StatusOr<std::vector<std::string>> Checked(const Write& write) {
    const auto [shard, epoch] = write.lease;
    const bool barrier = write.puts.empty() && write.deletes.empty() && !write.claim;
    if (barrier && shard == ShardId::kNone) return std::vector<std::string>();
    if (Epoch(shard) != int64_t{epoch}) {
      return absl::AbortedError(
          fmt::format("the lease on shard {} at epoch {} is stale", Raw(shard), epoch));
    }
    std::vector<std::string> states;
    for (const v1::Row& row : write.puts) {
      if (!Epoch(ShardId{row.shard()})) {
        return absl::InvalidArgumentError(
            fmt::format("entity {} cannot be stored: there is no shard {}", row.id(), row.shard()));
      }
      absl::StatusOr<std::string> state = EncodeState(row);
      if (!state.ok()) return state.status();
      states.push_back(*std::move(state));
    }
    return states;
  }

  std::optional<int64_t> Epoch(ShardId shard) {
    const auto [known, added] = epochs_.try_emplace(shard);
    if (added) known->second = EpochOf(db_, shard);
    return known->second;
  }

  sql::Connection& db_;
  std::map<ShardId, std::optional<int64_t>> epochs_;
  std::map<std::pair<ShardId, uint32_t>, absl::Status> failed_;
};

}  // namespace

LoadedShard LoadShard(sql::Connection& db, ShardId shard) {
  const std::optional<int64_t> epoch = EpochOf(db, shard);
  if (!epoch)
    throw sql::Error(absl::NotFoundError(fmt::format("there is no shard {}", Raw(shard))));
  if (*epoch >= kLastEpoch) {
    throw sql::Error(absl::ResourceExhaustedError(fmt::format(
        "shard {} has been loaded {} times, which is all that ids have room for; give its region a "
        "new key",
        Raw(shard), kLastEpoch)));
  }
  db.Run("UPDATE shards SET epoch = epoch + 1 WHERE id = ?", shard);
  std::vector<v1::Row> rows;
  for (sql::Cursor live = db.Query(kSelectShard, shard, v1::PRESENCE_LIVE); live.Next();) {
    rows.push_back(RowAt(live));
  }
  return {.lease = {shard, static_cast<uint32_t>(*epoch + 1)},
          .rows = Decodable(db, std::move(rows))};
}

std::vector<WriteResult> Commit(sql::Connection& db, std::span<const Write> writes) {
  WriteGroup group(db);
  std::vector<WriteResult> results;
  results.reserve(writes.size());
  for (const Write& write : writes) results.push_back(group.Make(write));
  return results;
}

std::vector<Claim> Arrivals(sql::Connection& db, ShardId shard) {
  sql::Cursor cursor = db.Query(
      "SELECT id, parent FROM entities INDEXED BY entities_by_shard "
      "WHERE shard = ? AND presence = ? AND parent >= ? ORDER BY id",
      shard, v1::PRESENCE_ARRIVING, EntityId{kPlaceBit});
  std::vector<Claim> claims;
  while (cursor.Next()) {
    claims.push_back({.entity = cursor.Get<EntityId>(0), .place = cursor.Get<EntityId>(1)});
  }
  return claims;
}

std::vector<v1::Row> Locate(sql::Connection& db, EntityId entity) {
  std::vector<v1::Row> chain = {RequireRow(db, entity)};
  std::set<EntityId> seen = {entity};
  while (!IsPlace(entity) && !IsPlace(EntityId{chain.back().parent()})) {
    const EntityId parent{chain.back().parent()};
    if (!seen.insert(parent).second) RefuseDamaged(db, Raw(parent), "is inside itself");
    std::optional<v1::Row> holder = FindRow(db, parent);
    if (!holder) RefuseDamaged(db, chain.back().id(), "has a holder that does not exist");
    chain.push_back(*std::move(holder));
  }
  return Decodable(db, std::move(chain));
}

std::vector<v1::Row> Tree(sql::Connection& db, EntityId entity) {
  return Decodable(db, WithAllItHolds(db, RequireRow(db, entity)));
}

void ForEachRow(sql::Connection& db, const std::function<void(const v1::Row&)>& visit) {
  for (sql::Cursor cursor = db.Query(kSelectAll); cursor.Next();) visit(RowAt(cursor));
}

void InsertRow(sql::Connection& db, const v1::Row& row) {
  const absl::StatusOr<std::string> state = EncodeState(row);
  if (!state.ok()) throw sql::Error(state.status());
  if (FindRow(db, EntityId{row.id()})) RefuseDamaged(db, row.id(), "exists before its account");
  PutRow(db, row, *state);
}

void MoveTree(sql::Connection& db, EntityId root, ShardId shard) {
  // A Place may hold things before it has a row.
  v1::Row start;
  start.set_id(Raw(root));
  for (const v1::Row& row : WithAllItHolds(db, std::move(start))) {
    db.Run("UPDATE entities SET shard = ? WHERE id = ?", shard, EntityId{row.id()});
  }
}

}  // namespace umwelt::sqlite
