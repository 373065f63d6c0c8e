// Detects what other programs do to the files of a SQLite store while it is served.
#pragma once

#include <sys/types.h>

#include <cstdint>
#include <functional>
#include <optional>
#include <string>

#include "services/store/core/commit_history.h"
#include "services/store/sqlite/sqlite_file.h"

namespace umwelt {

// SQLite goes on writing to a deleted file, and trusts its cache of an overwritten one. So the
// database, its write-ahead log (-wal) and the log's index (-shm) are checked before each write:
//
// - If they have been deleted or moved, writes fail until they are back. The open connection still
//   has the whole world, for a backup.
// - If a copy of the same world has taken their place, the node must load that copy. Unless the
//   copy has the last commit, the store has been rolled back.
// - Any change that keeps the last commit is allowed, such as another program's use of SQLite.
//
// For one thread at a time, except `FilesAreInPlace`.
class SqliteGuard {
 public:
  SqliteGuard(SqliteFile& file, CommitHistory& history);

  // Checks the files, then runs `work` in a write transaction.
  absl::Status Write(const std::function<void()>& work);
  // Only checks the files.
  absl::Status Verify();

  // Whether the paths still lead to the files that the connection has open.
  bool FilesAreInPlace() const { return HaveOpenedInodes(StatFiles()); }
  // Whether the database will be lost once it is closed.
  bool IsDeleted() const;

 private:
  // All zero for a file that does not exist.
  struct FileStat {
    ino_t inode = 0;
    off_t size = 0;
    int64_t modified_ns = 0;
    bool operator==(const FileStat&) const = default;
  };

  struct FileStats {
    FileStat database;
    FileStat wal;
    // Every reader changes this file, so only its identity matters.
    ino_t shm_inode = 0;
    bool operator==(const FileStats&) const = default;
  };

  // The one row of the table `last_commit`.
  struct CommitId {
    int64_t writer = 0;
    int64_t number = 0;
    bool operator==(const CommitId&) const = default;
  };

  // kIntact if only checkpoints have changed the database file.
  enum class Contents { kIntact, kOverwritten, kUnreadable };

  FileStats StatFiles() const;
  bool HaveOpenedInodes(const FileStats& files) const;
  static CommitId ReadLastCommit(sqlite::Connection& db);
  absl::StatusOr<CommitId> ReadLastCheckpointedCommit() const;
  Contents CheckContents(const FileStat& database);
  bool EmptyWal();
  void RemoveOwnWal() const;

  // These throw sql::Error.
  void CheckFiles();
  void RequireSettled(const FileStats& files);
  // Returns whether the WAL has been changed other than by a commit or a checkpoint.
  bool CheckLastCommit();
  void WriteNextCommitId();
  [[noreturn]] void HandleOverwritten(const FileStats& files);
  [[noreturn]] void HandleMovedOrDeleted(const FileStats& files);
  // Tells the node to load the file that is now at the path. `how` is how commits were lost, if so.
  [[noreturn]] void SwitchToCopy(CommitId last_in_copy, const std::string& how);
  [[noreturn]] void ThrowGoneBack(const std::string& how);

  SqliteFile& file_;
  CommitHistory& history_;
  const std::string wal_path_;
  const std::string shm_path_;
  const FileStats opened_;

  // As they were when this connection last wrote them, or found them intact.
  FileStat database_;
  FileStat wal_;
  int64_t data_version_ = 0;
  CommitId last_commit_{CommitHistory::NewWriterId()};
  std::optional<CommitId> last_checkpointed_;
  // The files as they were when they last failed the check.
  std::optional<FileStats> rejected_;
};

}  // namespace umwelt
