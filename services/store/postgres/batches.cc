#include "services/store/postgres/batches.h"

#include <utility>
#include <vector>

namespace umwelt::pg {
namespace {

// A node hears of others' loads and accounts up to a renewal late. These are more than the others
// can use up in that time.
constexpr int64_t kEpochsSkipped = 16;
constexpr int64_t kAccountsSkipped = 10'000;

// A database loses its latest commits first, so a few writers stand for all. The age is far less
// than that at which a row is pruned.
constexpr const char* kLatestWriters = R"sql(
  SELECT writer, number FROM batches
  WHERE writer >= 0 AND writer <> ALL($1) AND made > now() - interval '7 days'
  ORDER BY made DESC LIMIT 64
)sql";

std::vector<int64_t> WritersIn(const History::Commits& commits) {
  std::vector<int64_t> writers;
  writers.reserve(commits.size());
  for (const auto& [writer, number] : commits) writers.push_back(writer);
  return writers;
}

History::Commits CommitsIn(Rows& rows) {
  History::Commits commits;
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

HistoryCheck::HistoryCheck(Connection& db, History& history)
    : db_(db), history_(history), known_(history.known()) {
  sql::ThrowUnlessOk(history.loss());
  db.Send("SELECT writer, number FROM batches WHERE writer = ANY($1 || $2 || $3)",
          WritersIn(known_.own), WritersIn(known_.others), kRecoveryRow);
}

void HistoryCheck::Judge(Rows& answer) const {
  History::Commits stored = CommitsIn(answer);
  for (const auto& [writer, number] : known_.own) {
    if (stored[writer] < number) history_.Lose(db_.name(), "it lacks commits that this node made");
  }
  for (const auto& [writer, number] : known_.others) {
    if (stored[writer] < number) history_.Lose(db_.name(), "it lacks commits of another node");
  }
  const int64_t recovery = stored[kRecoveryRow];
  if (recovery != known_.recovery.value_or(recovery)) {
    history_.Lose(db_.name(), "another node has found that it lacks commits");
  }
  history_.NoteRecovery(recovery);
}

void CheckHistory(Connection& db, History& history) {
  const HistoryCheck check(db, history);
  check.Judge(db.Collect().back());
}

void FollowHistory(Connection& db, History& history) {
  const std::vector<int64_t> own = WritersIn(history.known().own);
  // One transaction is on one server, so what is learnt comes from the one that passed the check.
  sql::ThrowUnlessOk(db.Transact(Connection::Kind::kWrite, [&] {
    CheckHistory(db, history);
    db.Send(kLatestWriters, own);
    db.Send("SELECT id FROM last_account");
    // Or the rows of a node that is idle would be pruned.
    db.Send(
        "UPDATE batches SET made = now() WHERE writer = ANY($1) AND made < now() - interval "
        "'1 day'",
        own);
    std::vector<Rows> answers = db.Collect();
    history.NoteOthers(CommitsIn(answers[0]));
    if (answers[1].Next()) history.NoteAccount(answers[1].Get(0));
    return absl::OkStatus();
  }));
}

void AnnounceRecovery(Connection& db, const History& lost) {
  const int64_t last_known = lost.known().recovery.value_or(0);
  if (db.Number("SELECT number FROM batches WHERE writer = $1", kRecoveryRow) > last_known) return;
  // The time, because a count would go back with the database and be used twice.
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
