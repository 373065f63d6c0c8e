#include "loadtest/simulator/database/database.h"

#include "services/store/sql/copy_tables.h"

namespace umwelt::sim {
namespace {

std::shared_ptr<SqliteFile> EmptyTables() {
  std::shared_ptr<SqliteFile> file(new SqliteFile(OpenSqliteFile(kInMemory, Access::kServe)));
  file->db.Script("CREATE TABLE batches (writer INTEGER PRIMARY KEY, number INTEGER, made TEXT)");
  return file;
}

}  // namespace

Database::Database(std::function<Time()> clock, DatabaseObserver& observer)
    : clock_(std::move(clock)), observer_(observer), contents_{EmptyTables()} {}

const CommitHistory::LastCommits& Database::LastCommits() {
  if (std::exchange(changes_when_read_, sql().TotalChanges()) != sql().TotalChanges()) {
    last_commits_.clear();
    for (auto rows = sql().Query("SELECT writer, number FROM batches"); rows.Next();)
      last_commits_[rows.Get(0)] = rows.Get(1);
  }
  return last_commits_;
}

void Database::CheckHistory(CommitHistory& history) {
  sql::ThrowUnlessOk(history.status());
  history.Check("the database", history.expected(), LastCommits());
}

Database::Contents Database::Copy() const {
  Contents copy{EmptyTables(), contents_.cluster};
  sql::CopyTables(sql(), copy.world->db);
  for (auto rows = sql().Query("SELECT writer, number FROM batches"); rows.Next();)
    copy.world->db.Run("INSERT INTO batches VALUES (?, ?, '')", rows.Get(0), rows.Get(1));
  return copy;
}

void Database::GoBackTo(Contents earlier) {
  contents_ = std::move(earlier);
  changes_when_read_.reset();
}

}  // namespace umwelt::sim
