#include "services/store/postgres/batches.h"

namespace umwelt::pg {
namespace {

// A node learns of other nodes' loads and accounts up to one lease renewal late. These are more
// than the others can use in that time.
constexpr int64_t kEpochsSkipped = 16;
constexpr int64_t kAccountsSkipped = 10'000;

// A database loses its latest commits first, so checking the latest writers is enough. The age is
// far less than that at which a row is pruned.
constexpr const char* kLatestWriters = R"sql(
  SELECT writer, number FROM batches
  WHERE writer >= 0 AND writer <> ALL($1) AND made > now() - interval '7 days'
  ORDER BY made DESC LIMIT 64
)sql";

std::vector<int64_t> WritersIn(const CommitHistory::LastCommits& commits) {
  std::vector<int64_t> writers;
  writers.reserve(commits.size());
  for (const auto& [writer, number] : commits) writers.push_back(writer);
  return writers;
}

CommitHistory::LastCommits CommitsIn(Rows& rows) {
  CommitHistory::LastCommits commits;
  while (rows.Next()) commits[rows.Get(0)] = rows.Get(1);
  return commits;
}

}  // namespace

void NumberCommit(Connection& db, int64_t writer, int64_t number) {
  db.Send(
      "INSERT INTO batches VALUES ($1, $2) "
      "ON CONFLICT (writer) DO UPDATE SET number = $2, made = now()",
      writer, number);
}

std::vector<Rows> CheckHistory(Connection& db, CommitHistory& history,
                               const std::function<void()>& queue_more) {
  const CommitHistory::Expected expected = history.expected();
  sql::ThrowUnlessOk(history.status());
  db.Send("SELECT writer, number FROM batches WHERE writer = ANY($1 || $2 || $3)",
          WritersIn(expected.own), WritersIn(expected.others), kRecoveryRow);
  const size_t check = db.queued() - 1;
  if (queue_more) queue_more();
  std::vector<Rows> results = db.Collect();

  CommitHistory::LastCommits stored = CommitsIn(results[check]);
  const auto require = [&](const CommitHistory::LastCommits& commits, const char* otherwise) {
    for (const auto& [writer, number] : commits) {
      if (stored[writer] < number) history.ThrowGoneBack(db.name(), otherwise);
    }
  };
  require(expected.own, "it lacks commits that this node made");
  require(expected.others, "it lacks commits of another node");
  const int64_t recovery = stored[kRecoveryRow];
  if (recovery != expected.recovery.value_or(recovery)) {
    history.ThrowGoneBack(db.name(), "another node has found that it lacks commits");
  }
  history.NoteRecovery(recovery);
  return results;
}

void RefreshHistory(Connection& db, CommitHistory& history) {
  const std::vector<int64_t> own = WritersIn(history.expected().own);
  // One transaction is on one server, so the results come from the server that passed the check.
  sql::ThrowUnlessOk(db.Transact(Connection::Kind::kWrite, [&] {
    CheckHistory(db, history);
    db.Send(kLatestWriters, own);
    db.Send("SELECT id FROM last_account");
    // Otherwise the rows of an idle node would be pruned.
    db.Send(
        "UPDATE batches SET made = now() WHERE writer = ANY($1) AND made < now() - interval "
        "'1 day'",
        own);
    std::vector<Rows> answers = db.Collect();
    history.NoteOthersCommits(CommitsIn(answers[0]));
    if (answers[1].Next()) history.NoteAccount(answers[1].Get(0));
  }));
}

void AnnounceRecovery(Connection& db, const CommitHistory& lost) {
  const int64_t last_known = lost.expected().recovery.value_or(0);
  if (db.Number("SELECT number FROM batches WHERE writer = $1", kRecoveryRow) > last_known) return;
  // The number is the time, because a count would be rolled back with the database and be used
  // twice.
  db.Send(
      "INSERT INTO batches "
      "VALUES ($1, greatest($2 + 1, (extract(epoch FROM now()) * 1000)::bigint)) "
      "ON CONFLICT (writer) DO UPDATE SET number = excluded.number, made = now()",
      kRecoveryRow, last_known);
  db.Send("UPDATE shards SET epoch = epoch + $1", kEpochsSkipped);
  db.Send("UPDATE last_account SET id = id + $1", kAccountsSkipped);
}

void PruneBatches(Connection& db) {
  db.Send("DELETE FROM batches WHERE writer >= 0 AND made < now() - interval '30 days'");
}

}  // namespace umwelt::pg
