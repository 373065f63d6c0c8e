#include "services/store/postgres/committer.h"

#include <map>
#include <set>
#include <string>
#include <utility>

#include <fmt/format.h>

#include "services/store/postgres/batches.h"
#include "services/store/sql/rows.h"

namespace umwelt::pg {
namespace {

// A statement has its usual time and a second more for each of these, or a huge one could never
// be made.
constexpr size_t kBytesPerSecond = 2 << 20;

constexpr const char* kPutRows = R"sql(
  INSERT INTO entities SELECT * FROM unnest($1, $2, $3, $4, $5, $6)
  ON CONFLICT (id) DO UPDATE SET shard = excluded.shard, parent = excluded.parent,
    presence = excluded.presence, kind = excluded.kind, state = excluded.state
)sql";

// FOR UPDATE waits for an operator's change to a parked character, and then looks at it again.
constexpr const char* kClaimTree = R"sql(
  WITH RECURSIVE root AS (
    SELECT id, presence FROM entities
    WHERE id = $1 AND shard = $2 AND parent = $3 AND presence = ANY($4) FOR UPDATE
  ), tree (id) AS (
    SELECT id FROM root UNION SELECT held.id FROM tree JOIN entities held ON held.parent = tree.id
  )
  UPDATE entities SET presence = $5 WHERE id = ANY(ARRAY(SELECT id FROM tree))
  RETURNING id, shard, parent, (SELECT presence FROM root), state
)sql";

uint64_t Fingerprint(std::span<const Write> writes) {
  uint64_t hash = StableHash("");
  for (const Write& write : writes) {
    const Claim claim = write.claim.value_or(Claim());
    hash = StableHash(fmt::format("/{} {} {} {} {}", Raw(write.fence.shard), write.fence.epoch,
                                  Raw(claim.entity), Raw(claim.place), claim.parked_too),
                      hash);
    for (const v1::Row& row : write.puts) hash = StableHash(row.SerializeAsString(), hash);
    for (const EntityId id : write.deletes) hash = StableHash(fmt::format("-{}", Raw(id)), hash);
  }
  return hash;
}

// The epochs of the shards that the writes name. Those that they are made under cannot change until
// the transaction ends: a takeover waits, and then loads what was written. A weaker lock than FOR
// SHARE would let a stale write commit after it.
std::map<ShardId, int64_t> Fence(Connection& db, const HistoryCheck& check,
                                 std::span<const Write> writes) {
  std::set<ShardId> leased;
  std::set<ShardId> named;
  for (const Write& write : writes) {
    leased.insert(write.fence.shard);
    for (const v1::Row& row : write.puts) named.insert(ShardId{row.shard()});
  }
  std::erase_if(named, [&](ShardId shard) { return leased.contains(shard); });
  db.Send("SELECT id, epoch FROM shards WHERE id = ANY($1) ORDER BY id FOR SHARE",
          std::vector(leased.begin(), leased.end()));
  db.Send("SELECT id, epoch FROM shards WHERE id = ANY($1)",
          std::vector(named.begin(), named.end()));
  std::vector<Rows> answers = db.Collect();
  check.Judge(answers.front());
  std::map<ShardId, int64_t> epochs;
  for (Rows& rows : std::span(answers).last(2)) {
    while (rows.Next()) epochs[rows.Get<ShardId>(0)] = rows.Get(1);
  }
  return epochs;
}

// What the writes since the last claim come to: the last word on each row, by id.
class NetChange {
 public:
  explicit NetChange(Connection& db) : db_(db) {}

  void Add(const Write& write, std::vector<std::string> states) {
    for (size_t i = 0; i < states.size(); ++i) {
      rows_[EntityId{write.puts[i].id()}] = {&write.puts[i], std::move(states[i])};
    }
    for (const EntityId id : write.deletes) rows_[id] = {};
  }

  void Send() {
    std::vector<EntityId> deleted;
    std::vector<EntityId> ids;
    std::vector<uint32_t> shards;
    std::vector<uint64_t> parents;
    std::vector<v1::Presence> presences;
    std::vector<std::string_view> kinds;
    std::vector<sql::Blob> states;
    size_t bytes = 0;
    for (const auto& [id, put] : rows_) {
      (put.row == nullptr ? deleted : ids).push_back(id);
      if (put.row == nullptr) continue;
      shards.push_back(put.row->shard());
      parents.push_back(put.row->parent());
      presences.push_back(put.row->presence());
      kinds.push_back(put.row->state().kind());
      states.push_back({put.state});
      bytes += put.state.size();
    }
    if (bytes >= kBytesPerSecond) {
      db_.Allow(Timeouts().statement + std::chrono::seconds(bytes / kBytesPerSecond));
    }
    if (!ids.empty()) db_.Send(kPutRows, ids, shards, parents, presences, kinds, states);
    if (!deleted.empty()) db_.Send("DELETE FROM entities WHERE id = ANY($1)", deleted);
    rows_.clear();
  }

 private:
  // With no row, it is a delete.
  struct Put {
    const v1::Row* row = nullptr;
    std::string state;
  };

  Connection& db_;
  std::map<EntityId, Put> rows_;
};

void SendClaim(Connection& db, ShardId shard, const Claim& claim) {
  std::vector<v1::Presence> waiting = {v1::PRESENCE_ARRIVING};
  if (claim.parked_too) waiting.push_back(v1::PRESENCE_PARKED);
  db.Send(kClaimTree, claim.entity, shard, claim.place, waiting, v1::PRESENCE_LIVE);
}

// The answer's rows show the presence that they had, in case they must be given it back.
std::vector<v1::Row> ReceiveClaim(Connection& db, const Claim& claim, Rows& answer) {
  std::vector<v1::Row> tree = HoldersFirst(claim.entity, sql::ReadRows(answer));
  if (!FitToClaim(tree)) {
    for (const v1::Row& row : tree) {
      db.Send("UPDATE entities SET presence = $2 WHERE id = $1", row.id(), row.presence());
    }
    return {};
  }
  for (v1::Row& row : tree) row.set_presence(v1::PRESENCE_LIVE);
  return tree;
}

}  // namespace

absl::StatusOr<std::vector<WriteResult>> Committer::Commit(std::span<const Write> writes) {
  if (doubt_ && doubt_->fingerprint != Fingerprint(writes)) doubt_.reset();
  std::optional<std::vector<WriteResult>> results;
  absl::Status status = db_.Transact(Connection::Kind::kWrite, [&] {
    results.reset();
    if (doubt_ && WasMade(doubt_->batch)) return absl::OkStatus();
    doubt_.reset();
    results = Make(writes);
    return absl::OkStatus();
  });
  if (status.ok()) {
    history_.NoteCommit(writer_, batch_);
    return results ? *std::move(results) : std::exchange(doubt_, {})->results;
  }
  if (results) doubt_ = {batch_, Fingerprint(writes), *std::move(results)};
  return status;
}

// The transaction in doubt had this row locked before its COMMIT was sent. So this waits for it to
// end, if the server is still at it.
bool Committer::WasMade(int64_t batch) {
  CheckHistory(db_, history_);
  return db_.Number(
             "INSERT INTO batches VALUES ($1, 0) "
             "ON CONFLICT (writer) DO UPDATE SET made = now() RETURNING number",
             writer_) == batch;
}

std::vector<WriteResult> Committer::Make(std::span<const Write> writes) {
  const HistoryCheck check(db_, history_);
  NumberCommit(db_, writer_, ++batch_);
  WriteChecker checker(
      [epochs = Fence(db_, check, writes)](ShardId shard) -> std::optional<int64_t> {
        const auto found = epochs.find(shard);
        return found == epochs.end() ? std::nullopt : std::optional(found->second);
      });

  std::vector<WriteResult> results(writes.size());
  // For each write that claims, which statement does it.
  std::map<size_t, size_t> claims;
  NetChange change(db_);
  for (size_t i = 0; i < writes.size(); ++i) {
    absl::StatusOr<std::vector<std::string>> states = checker.Check(writes[i]);
    results[i].status = states.status();
    if (!states.ok()) continue;
    change.Add(writes[i], *std::move(states));
    if (!writes[i].claim) continue;
    change.Send();
    claims[i] = db_.queued();
    SendClaim(db_, writes[i].fence.shard, *writes[i].claim);
  }
  change.Send();
  if (claims.empty()) return results;

  std::vector<Rows> answers = db_.Collect();
  for (const auto& [write, statement] : claims) {
    results[write].claimed = ReceiveClaim(db_, *writes[write].claim, answers[statement]);
  }
  return results;
}

}  // namespace umwelt::pg
