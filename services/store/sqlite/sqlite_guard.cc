#include "services/store/sqlite/sqlite_guard.h"

#include <sys/stat.h>
#include <unistd.h>

#include <chrono>
#include <cstdio>
#include <thread>
#include <utility>

#include <fmt/format.h>

#include "services/store/sql/revisions.h"

namespace umwelt {
namespace {

// Putting a copy back takes several steps. The files are judged once they have been still so long.
constexpr Millis kStillness(250);

// In the file format. It is 2 in a database that has a log, and 1 in what VACUUM INTO makes.
constexpr off_t kWriteVersionOffset = 18;

[[noreturn]] void RefuseWrites(const std::string& why) {
  throw sql::Error(absl::UnavailableError(why));
}

}  // namespace

SqliteGuard::SqliteGuard(SqliteFile& file, History& history)
    : file_(file),
      history_(history),
      log_path_(file.path.string() + "-wal"),
      index_path_(file.path.string() + "-shm"),
      opened_(Look()),
      log_(opened_.log) {
  IsStillItsDatabase(opened_.database);
}

absl::Status SqliteGuard::Write(const std::function<absl::Status()>& work) {
  return sql::Caught<absl::Status>([&] {
    CheckFiles();
    sql::Connection& db = file_.db;
    bool changed = false;
    absl::Status status = db.Transact(sql::Connection::Kind::kWrite, [&] {
      // An older log may lie over one that was all checkpointed, and a crash would have it
      // replayed. A commit begins the log afresh.
      const bool renew_log = CheckCommits();
      const int64_t changes = db.TotalChanges();
      absl::Status worked = work();
      changed = worked.ok() && (renew_log || db.TotalChanges() != changes);
      if (changed) NumberCommit();
      return worked;
    });
    // From the first checkpoint on, the database can be told from a copy that another run made.
    if (status.ok() && changed && ++mark_.number == 1) db.Checkpoint();
    log_ = Look().log;
    return status;
  });
}

absl::Status SqliteGuard::Verify() {
  return sql::Caught<absl::Status>([&] {
    CheckFiles();
    // Another program's lock is no fault until there is something to write.
    if (Look().log != log_) Write([] { return absl::OkStatus(); }).IgnoreError();
    return history_.loss();
  });
}

bool SqliteGuard::HasItsPaths() const { return AreItsOwn(Look()); }

bool SqliteGuard::IsDeleted() const {
  struct stat facts{};
  return fstat(file_.lock->descriptor(), &facts) == 0 && facts.st_nlink == 0;
}

SqliteGuard::Mark SqliteGuard::ReadMark(sql::Connection& db) {
  if (db.Number("SELECT count(*) FROM sqlite_master WHERE name = 'last_commit'") == 0) return {};
  sql::Cursor row = db.Query("SELECT writer, number FROM last_commit");
  return row.Next() ? Mark{row.Get(0), row.Get(1)} : Mark();
}

SqliteGuard::Stamps SqliteGuard::Look() const {
  const auto stamp = [](const char* path) -> Stamp {
    struct stat facts{};
    if (stat(path, &facts) != 0) return {};
    return {facts.st_ino, facts.st_size,
            facts.st_mtim.tv_sec * 1'000'000'000 + facts.st_mtim.tv_nsec};
  };
  return {stamp(file_.path.c_str()), stamp(log_path_.c_str()), stamp(index_path_.c_str()).inode};
}

bool SqliteGuard::AreItsOwn(const Stamps& files) const {
  return files.database.inode == opened_.database.inode && files.log.inode == opened_.log.inode &&
         files.index == opened_.index;
}

void SqliteGuard::CheckFiles() {
  sql::ThrowUnlessOk(history_.loss());
  Stamps files = Look();
  const auto sound = [&] { return AreItsOwn(files) && IsStillItsDatabase(files.database) == true; };
  if (!sound()) {
    AwaitStillFiles(files);
    if (!sound()) {
      const bool overwritten = files.database.inode == opened_.database.inode &&
                               IsStillItsDatabase(files.database) != true;
      file_.db.CheckpointOnClose(!overwritten);
      overwritten ? RefuseOverwritten(files) : RefuseDisplaced(files);
    }
  }
  if (std::exchange(refused_, std::nullopt)) file_.db.CheckpointOnClose(true);
}

// Under the write lock, so no other connection is halfway through a commit.
bool SqliteGuard::CheckCommits() {
  const auto has_last_commit = [&] {
    const Mark stored = ReadMark(file_.db);
    return stored.writer == mark_.writer && stored.number >= mark_.number;
  };
  const int64_t version = file_.db.Number("PRAGMA data_version");
  const bool others_wrote = mark_.number != 0 && version != data_version_;
  const bool log_changed = mark_.number != 0 && !others_wrote && Look().log != log_;
  if (others_wrote && !has_last_commit()) Lose("it lacks commits that this node made");
  if (log_changed) {
    // This empties the cache, so the mark is read from the last commit in the files.
    file_.db.Script("PRAGMA shrink_memory");
    if (!sql::Caught<absl::StatusOr<bool>>(has_last_commit).value_or(false)) {
      Lose("its log has been written over");
    }
  }
  data_version_ = version;
  return log_changed;
}

// The table is no part of the world, so it has no schema version, and a copy need not have it.
void SqliteGuard::NumberCommit() {
  if (mark_.number == 0) {
    file_.db.Script(
        "CREATE TABLE IF NOT EXISTS last_commit (writer INTEGER NOT NULL, number INTEGER NOT "
        "NULL)");
  }
  file_.db.Run("REPLACE INTO last_commit (rowid, writer, number) VALUES (1, ?, ?)", mark_.writer,
               mark_.number + 1);
}

// While a reader holds a checkpoint back, the database has some pages of a commit and lacks others.
absl::StatusOr<SqliteGuard::Mark> SqliteGuard::ReadCheckpointedMark() const {
  return sql::Caught<absl::StatusOr<Mark>>([&] {
    sql::Connection alone = OpenWithoutLog(file_.path);
    // Or SQLite refuses a file that is shorter than its header says.
    alone.Script("PRAGMA writable_schema = ON; SELECT count(*) FROM sqlite_master");
    auto mark = sql::Caught<absl::StatusOr<Mark>>([&] { return ReadMark(alone); });
    // The table may be so new that its page is one of those.
    const bool no_table_before = checkpointed_.value_or(Mark()) == Mark();
    if (!mark.ok() && no_table_before) mark = Mark();
    return mark;
  });
}

std::optional<bool> SqliteGuard::IsStillItsDatabase(const Stamp& stamp) {
  if (stamp == database_) return true;
  char write_version = 0;
  if (pread(file_.lock->descriptor(), &write_version, 1, kWriteVersionOffset) != 1) return {};
  const absl::StatusOr<Mark> found = ReadCheckpointedMark();
  if (!found.ok()) return {};
  const Mark before = checkpointed_.value_or(*found);
  const bool later = found->writer == mark_.writer &&
                     (before.writer != mark_.writer || found->number > before.number);
  if (write_version != 2 || (*found != before && !later)) return false;
  checkpointed_ = *found;
  database_ = stamp;
  return true;
}

void SqliteGuard::AwaitStillFiles(Stamps& files) {
  if (files == refused_) return;
  std::this_thread::sleep_for(kStillness);
  refused_ = Look();
  if (std::exchange(files, *refused_) == *refused_) return;
  refused_ = Stamps();
  file_.db.CheckpointOnClose(false);
  RefuseWrites(file_.db.name() + " is being changed by another program");
}

void SqliteGuard::RefuseOverwritten(const Stamps& files) {
  if (!IsStillItsDatabase(files.database).has_value()) {
    RefuseWrites(fmt::format("{} has been written over, and cannot be read; put a backup there",
                             file_.db.name()));
  }
  // It is kept, as it may be all that is left of the latest commits.
  if (files.log == log_) std::rename(log_path_.c_str(), (log_path_ + ".discarded").c_str());
  RemoveOwnLog(Look());
  YieldTo(ReadCheckpointedMark().value_or(Mark()), "another copy has been written over it");
}

void SqliteGuard::RefuseDisplaced(const Stamps& files) {
  const std::string& name = file_.db.name();
  const bool log_overwritten = files.log.inode == opened_.log.inode && files.log != log_;
  const bool emptied = !log_overwritten && EmptyLog();
  if (files.database.inode == opened_.database.inode) {
    RefuseWrites(fmt::format(
        "{0}-wal or {0}-shm has been deleted, moved or replaced; restart the node, {1}", name,
        emptied ? "as " + name + " now has all that was committed"
                : "after `umwelt admin backup FILE`"));
  }
  if (files.database.inode != 0 && (emptied || log_overwritten)) {
    RemoveOwnLog(Look());
    if (const std::optional<Mark> copy = MarkOfCopy())
      YieldTo(*copy, "another copy has taken its place");
  }
  RefuseWrites(fmt::format(
      "{0} has been {1}; `umwelt admin backup FILE` still saves the world, and the node goes on "
      "once FILE is moved to {0}",
      name,
      files.database.inode != 0 ? "replaced"
      : IsDeleted()             ? "deleted"
                                : "moved"));
}

// The database then has every commit, wherever it is, and the log can harm no other.
bool SqliteGuard::EmptyLog() {
  const bool emptied = file_.db.Checkpoint();
  if (const Stamp log = Look().log; log.inode == opened_.log.inode) log_ = log;
  return emptied;
}

// SQLite would replay it into whichever database it lies beside.
void SqliteGuard::RemoveOwnLog(const Stamps& files) const {
  if (files.log.inode == opened_.log.inode && files.log == log_) unlink(log_path_.c_str());
  if (files.index == opened_.index) unlink(index_path_.c_str());
}

std::optional<SqliteGuard::Mark> SqliteGuard::MarkOfCopy() {
  const auto born = [](sql::Connection& db) {
    return sql::NewestRevision(db).value_or(Revision()).world.born_ms();
  };
  const auto mark = sql::Caught<absl::StatusOr<std::optional<Mark>>>([&] {
    SqliteFile other = OpenSqliteFile(file_.path, Access::kReadAlone);
    return born(other.db) == born(file_.db) ? std::optional(ReadMark(other.db)) : std::nullopt;
  });
  return mark.ok() ? *mark : std::nullopt;
}

void SqliteGuard::YieldTo(Mark copy, std::string_view how) {
  if (copy != mark_) Lose(how);
  file_.db.CheckpointOnClose(false);
  history_.Supersede(file_.db.name());
}

void SqliteGuard::Lose(std::string_view how) {
  // What it has in its cache and its log must not reach the copy.
  file_.db.CheckpointOnClose(false);
  history_.Lose(file_.db.name(), how);
}

}  // namespace umwelt
