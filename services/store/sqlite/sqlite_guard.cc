#include "services/store/sqlite/sqlite_guard.h"

#include <sys/stat.h>
#include <unistd.h>

#include <cstdio>
#include <thread>
#include <utility>

#include <fmt/format.h>

#include "services/store/sql/revisions.h"

namespace umwelt {
namespace {

// A restore takes several steps, so changed files are examined only once unchanged for this long.
constexpr Millis kSettleTime(250);

// This byte of the file's header is 2 in WAL mode, and 1 in a backup made by VACUUM INTO.
constexpr off_t kWriteVersionOffset = 18;

[[noreturn]] void ThrowUnavailable(const std::string& why) {
  throw sql::Error(absl::UnavailableError(why));
}

// Tells one world from another.
int64_t BirthOfWorld(sqlite::Connection& db) {
  return sql::NewestRevision(db).value_or(Revision()).world.born_ms();
}

}  // namespace

SqliteGuard::SqliteGuard(SqliteFile& file, CommitHistory& history)
    : file_(file),
      history_(history),
      wal_path_(file.path.string() + "-wal"),
      shm_path_(file.path.string() + "-shm"),
      opened_(StatFiles()),
      wal_(opened_.wal) {
  CheckContents(opened_.database);
}

absl::Status SqliteGuard::Write(const std::function<void()>& work) {
  if (absl::Status files = sql::CatchAsStatus([&] { CheckFiles(); }); !files.ok()) return files;
  bool wrote = false;
  absl::Status status = file_.db.Transact(sqlite::Connection::Kind::kWrite, [&] {
    // An older WAL may have been copied over one that was fully checkpointed, and would be replayed
    // after a crash. Any commit restarts the WAL, so one is then forced.
    const bool restart_wal = CheckLastCommit();
    const int changes_before = file_.db.TotalChanges();
    work();
    wrote = restart_wal || file_.db.TotalChanges() != changes_before;
    if (wrote) WriteNextCommitId();
  });
  // Once the file has this writer's id, it can be told from a copy that an earlier run made.
  if (status.ok() && wrote && ++last_commit_.number == 1) file_.db.Checkpoint();
  wal_ = StatFiles().wal;
  return status;
}

absl::Status SqliteGuard::Verify() {
  return sql::CatchAsStatus([&] {
    CheckFiles();
    // Another program's lock is no error until there is something to write.
    if (StatFiles().wal != wal_) Write([] {}).IgnoreError();
    return history_.status();
  });
}

bool SqliteGuard::IsDeleted() const {
  struct stat info{};
  return fstat(file_.lock->descriptor(), &info) == 0 && info.st_nlink == 0;
}

SqliteGuard::FileStats SqliteGuard::StatFiles() const {
  const auto stat_of = [](const std::string& path) -> FileStat {
    struct stat info{};
    if (stat(path.c_str(), &info) != 0) return {};
    return {info.st_ino, info.st_size, info.st_mtim.tv_sec * 1'000'000'000 + info.st_mtim.tv_nsec};
  };
  return {stat_of(file_.path.native()), stat_of(wal_path_), stat_of(shm_path_).inode};
}

bool SqliteGuard::HaveOpenedInodes(const FileStats& files) const {
  return files.database.inode == opened_.database.inode && files.wal.inode == opened_.wal.inode &&
         files.shm_inode == opened_.shm_inode;
}

SqliteGuard::CommitId SqliteGuard::ReadLastCommit(sqlite::Connection& db) {
  if (db.Number("SELECT count(*) FROM sqlite_master WHERE name = 'last_commit'") == 0) return {};
  auto row = db.Query("SELECT writer, number FROM last_commit");
  return row.Next() ? CommitId{row.Get(0), row.Get(1)} : CommitId();
}

// While a reader holds a checkpoint back, the file has some pages of a commit and lacks others.
absl::StatusOr<SqliteGuard::CommitId> SqliteGuard::ReadLastCheckpointedCommit() const {
  return sql::CatchAsStatus<absl::StatusOr<CommitId>>([&] {
    sqlite::Connection db = OpenWithoutWal(file_.path);
    // Without this, SQLite refuses a file that is shorter than its header says.
    db.Script("PRAGMA writable_schema = ON; SELECT count(*) FROM sqlite_master");
    auto commit = sql::CatchAsStatus<absl::StatusOr<CommitId>>([&] { return ReadLastCommit(db); });
    // If the table is new, its own page may be among those that are missing.
    if (!commit.ok() && last_checkpointed_.value_or(CommitId()) == CommitId()) commit = CommitId();
    return commit;
  });
}

SqliteGuard::Contents SqliteGuard::CheckContents(const FileStat& database) {
  if (database == database_) return Contents::kIntact;
  char write_version = 0;
  const ssize_t bytes = pread(file_.lock->descriptor(), &write_version, 1, kWriteVersionOffset);
  if (bytes != 1) return Contents::kUnreadable;
  const absl::StatusOr<CommitId> found = ReadLastCheckpointedCommit();
  if (!found.ok()) return Contents::kUnreadable;
  const CommitId before = last_checkpointed_.value_or(*found);
  const bool advanced = found->writer == last_commit_.writer &&
                        (before.writer != last_commit_.writer || found->number > before.number);
  if (write_version != 2 || (*found != before && !advanced)) return Contents::kOverwritten;
  last_checkpointed_ = *found;
  database_ = database;
  return Contents::kIntact;
}

// The database then has every commit, wherever it is, and the WAL can harm no other database.
bool SqliteGuard::EmptyWal() {
  const bool emptied = file_.db.Checkpoint();
  if (const FileStat wal = StatFiles().wal; wal.inode == opened_.wal.inode) wal_ = wal;
  return emptied;
}

// SQLite would replay the WAL into whichever database lies beside it.
void SqliteGuard::RemoveOwnWal() const {
  const FileStats files = StatFiles();
  if (files.wal.inode == opened_.wal.inode && files.wal == wal_) unlink(wal_path_.c_str());
  if (files.shm_inode == opened_.shm_inode) unlink(shm_path_.c_str());
}

void SqliteGuard::CheckFiles() {
  sql::ThrowUnlessOk(history_.status());
  const FileStats files = StatFiles();
  const auto intact = [&] { return CheckContents(files.database) == Contents::kIntact; };
  if (!HaveOpenedInodes(files) || !intact()) {
    RequireSettled(files);
    if (files.database.inode == opened_.database.inode && !intact()) HandleOverwritten(files);
    if (!HaveOpenedInodes(files)) HandleMovedOrDeleted(files);
  }
  if (std::exchange(rejected_, std::nullopt)) file_.db.CheckpointOnClose(true);
}

void SqliteGuard::RequireSettled(const FileStats& files) {
  if (files == rejected_) return;
  std::this_thread::sleep_for(kSettleTime);
  const bool settled = StatFiles() == files;
  rejected_ = settled ? files : FileStats();
  if (settled) return;
  file_.db.CheckpointOnClose(false);
  ThrowUnavailable(file_.db.name() + " is being changed by another program");
}

// Runs under the write lock, so no other connection is halfway through a commit.
bool SqliteGuard::CheckLastCommit() {
  const int64_t version = file_.db.Number("PRAGMA data_version");
  const auto has_last_commit = [&] {
    const CommitId stored = ReadLastCommit(file_.db);
    return stored.writer == last_commit_.writer && stored.number >= last_commit_.number;
  };
  const bool others_wrote = last_commit_.number != 0 && version != data_version_;
  const bool wal_changed = last_commit_.number != 0 && !others_wrote && StatFiles().wal != wal_;
  if (others_wrote && !has_last_commit()) ThrowGoneBack("it lacks commits that this node made");
  if (wal_changed) {
    // Empties SQLite's cache, so that the last commit is read from the files.
    file_.db.Script("PRAGMA shrink_memory");
    if (!sql::CatchAsStatus<absl::StatusOr<bool>>(has_last_commit).value_or(false)) {
      ThrowGoneBack("its log has been written over");
    }
  }
  data_version_ = version;
  return wal_changed;
}

// The table is no part of the world, so it has no schema version, and a copy need not have it.
void SqliteGuard::WriteNextCommitId() {
  if (last_commit_.number == 0) {
    file_.db.Script(
        "CREATE TABLE IF NOT EXISTS last_commit (writer INTEGER NOT NULL, number INTEGER NOT "
        "NULL)");
  }
  file_.db.Run("REPLACE INTO last_commit (rowid, writer, number) VALUES (1, ?, ?)",
               last_commit_.writer, last_commit_.number + 1);
}

void SqliteGuard::HandleOverwritten(const FileStats& files) {
  file_.db.CheckpointOnClose(false);
  if (CheckContents(files.database) == Contents::kUnreadable) {
    ThrowUnavailable(file_.db.name() +
                     " has been written over, and cannot be read; put a backup there");
  }
  // The WAL is kept, as it may be all that is left of the latest commits.
  if (files.wal == wal_) std::rename(wal_path_.c_str(), (wal_path_ + ".discarded").c_str());
  RemoveOwnWal();
  SwitchToCopy(ReadLastCheckpointedCommit().value_or(CommitId()),
               "another copy has been written over it");
}

void SqliteGuard::HandleMovedOrDeleted(const FileStats& files) {
  file_.db.CheckpointOnClose(true);
  const std::string& name = file_.db.name();
  const bool wal_overwritten = files.wal.inode == opened_.wal.inode && files.wal != wal_;
  const bool emptied = !wal_overwritten && EmptyWal();
  if (files.database.inode == opened_.database.inode) {
    ThrowUnavailable(fmt::format(
        "{0}-wal or {0}-shm has been deleted, moved or replaced; restart the node, {1}", name,
        emptied ? "as " + name + " now has all that was committed"
                : "after `umwelt admin backup FILE`"));
  }
  const bool replaced = files.database.inode != 0;
  if (replaced && (emptied || wal_overwritten)) {
    RemoveOwnWal();
    // Stays empty unless the new file is a readable store of the same world.
    std::optional<CommitId> last_in_copy;
    sql::CatchAsStatus([&] {
      SqliteFile copy = OpenSqliteFile(file_.path, Access::kReadAlone);
      if (BirthOfWorld(copy.db) == BirthOfWorld(file_.db)) last_in_copy = ReadLastCommit(copy.db);
    }).IgnoreError();
    if (last_in_copy) SwitchToCopy(*last_in_copy, "another copy has taken its place");
  }
  const char* missing = IsDeleted() ? "deleted" : "moved";
  ThrowUnavailable(fmt::format(
      "{0} has been {1}; `umwelt admin backup FILE` still saves the world, and the node goes on "
      "once FILE is moved to {0}",
      name, replaced ? "replaced" : missing));
}

void SqliteGuard::SwitchToCopy(CommitId last_in_copy, const std::string& how) {
  if (last_in_copy != last_commit_) ThrowGoneBack(how);
  file_.db.CheckpointOnClose(false);
  history_.ThrowReplaced(file_.db.name());
}

void SqliteGuard::ThrowGoneBack(const std::string& how) {
  // This connection's cache and WAL must not reach the copy.
  file_.db.CheckpointOnClose(false);
  history_.ThrowGoneBack(file_.db.name(), how);
}

}  // namespace umwelt
