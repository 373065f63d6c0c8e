#include "services/store/postgres/batches.h"

namespace umwelt::pg {
namespace {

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

std::vector<Rows> CheckHistory(Connection& db, CommitHistory& history,
                               const std::function<void()>& queue_more) {
  const CommitHistory::Expected expected = history.expected();
  sql::ThrowUnlessOk(history.status());
  db.Send("SELECT writer, number FROM batches WHERE writer = ANY($1 || $2 || $3)",
          WritersIn(expected.own), WritersIn(expected.others), CommitHistory::kRecoveryWriter);
  const size_t check = db.queued() - 1;
  if (queue_more) queue_more();
  std::vector<Rows> results = db.Collect();

  history.Check(db.name(), expected, CommitsIn(results[check]));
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

void PruneBatches(Connection& db) {
  db.Send("DELETE FROM batches WHERE writer >= 0 AND made < now() - interval '30 days'");
}

}  // namespace umwelt::pg
