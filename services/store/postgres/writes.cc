#include "services/store/postgres/writes.h"

#include <map>
#include <set>
#include <string>
#include <string_view>
#include <utility>

#include <fmt/format.h>

#include "services/store/postgres/batches.h"
#include "services/store/sql/instances.h"
#include "services/store/sql/letters.h"
#include "services/store/sql/rows.h"

namespace umwelt::pg {
namespace {

// A statement's timeout grows by a second for each of these, or a huge write could never succeed.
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

// Numbers the commit, checks the history, and reads the epochs of the shards that the writes name,
// in one round trip. The epochs of the fencing tokens cannot change until the transaction ends: a
// takeover waits, and then loads what was written. A weaker lock than FOR SHARE would let a stale
// write commit after a takeover.
std::map<ShardId, int64_t> LockEpochs(Connection& db, CommitHistory& history,
                                      sql::CommitNumber commit, std::span<const Write> writes) {
  std::set<ShardId> fenced;
  std::set<ShardId> destinations;
  for (const Write& write : writes) {
    fenced.insert(write.fence.shard);
    for (const v1::Row& row : write.puts) destinations.insert(ShardId{row.shard()});
  }
  std::erase_if(destinations, [&](ShardId shard) { return fenced.contains(shard); });
  std::vector<Rows> answers = CheckHistory(db, history, [&] {
    sql::NumberCommit(db, commit);
    db.Send("SELECT id, epoch FROM shards WHERE id = ANY($1) ORDER BY id FOR SHARE",
            std::vector(fenced.begin(), fenced.end()));
    db.Send("SELECT id, epoch FROM shards WHERE id = ANY($1)",
            std::vector(destinations.begin(), destinations.end()));
  });
  std::map<ShardId, int64_t> epochs;
  for (Rows& rows : std::span(answers).last(2)) {
    while (rows.Next()) epochs[rows.Get<ShardId>(0)] = rows.Get(1);
  }
  return epochs;
}

// The combined effect of the writes since the last claim: the last put or delete of each row.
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
      db_.ExtendTimeout(Timeouts().statement + std::chrono::seconds(bytes / kBytesPerSecond));
    }
    if (!ids.empty()) db_.Send(kPutRows, ids, shards, parents, presences, kinds, states);
    if (!deleted.empty()) db_.Send("DELETE FROM entities WHERE id = ANY($1)", deleted);
    rows_.clear();
  }

 private:
  // A delete if `row` is null.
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
  if (claim.parked_too) sql::MakeLettersDue(db, claim.entity);
}

// The answer's rows have their old presence, in case the claim must be undone.
std::vector<v1::Row> ReceiveClaim(Connection& db, const Claim& claim, Rows& answer) {
  std::vector<v1::Row> tree = HoldersFirst(claim.entity, sql::ReadRows(answer));
  if (!IsClaimable(tree)) {
    for (const v1::Row& row : tree) {
      db.Send("UPDATE entities SET presence = $2 WHERE id = $1", row.id(), row.presence());
    }
    return {};
  }
  for (v1::Row& row : tree) row.set_presence(v1::PRESENCE_LIVE);
  return tree;
}

}  // namespace

std::vector<WriteResult> SendWrites(Connection& db, CommitHistory& history,
                                    sql::CommitNumber commit, std::span<const Write> writes) {
  const auto epochs = LockEpochs(db, history, commit, writes);
  WriteChecker checker([&](ShardId shard) {
    return epochs.contains(shard) ? std::optional(epochs.at(shard)) : std::nullopt;
  });

  std::vector<WriteResult> results(writes.size());
  // For each write that has an answer, the index of its first statement that does.
  std::map<size_t, size_t> asked;
  NetChange change(db);
  for (size_t i = 0; i < writes.size(); ++i) {
    const Write& write = writes[i];
    absl::StatusOr<std::vector<std::string>> states = checker.Check(write);
    results[i].status = states.status();
    if (!states.ok()) continue;
    change.Add(write, *std::move(states));
    sql::ApplyLetters(db, write);
    if (write.claim) change.Send();
    if (write.claim || !write.collect.empty()) asked[i] = db.queued();
    for (const EntityId recipient : write.collect)
      db.Send(sql::kCollectLetters, recipient, kLettersAtOnce);
    if (write.claim) SendClaim(db, write.fence.shard, *write.claim);
  }
  change.Send();

  std::vector<Rows> answers = asked.empty() ? std::vector<Rows>() : db.Collect();
  for (auto [i, statement] : asked) {
    std::vector<v1::Row>& rows = results[i].claimed;
    for (size_t left = writes[i].collect.size(); left > 0; --left)
      sql::AddCollected(db, sql::ReadRows(answers[statement++]), rows);
    if (const std::optional<Claim>& claim = writes[i].claim)
      rows = ReceiveClaim(db, *claim, answers[statement]);
  }
  // No later write of the group is to such an instance, which is not opened again before the
  // commit.
  for (size_t i = 0; i < writes.size(); ++i) {
    const std::optional<InstanceEnding>& ending = writes[i].ending;
    if (ending && results[i].status.ok()) sql::EndInstance(db, *ending, /*for_good=*/false);
  }
  return results;
}

}  // namespace umwelt::pg
