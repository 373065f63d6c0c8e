// Notices what other programs do to the files of a SQLite store while it is served.
#pragma once

#include <sys/types.h>

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>

#include "services/store/core/history.h"
#include "services/store/sqlite/sqlite_file.h"

namespace umwelt {

// SQLite goes on writing to a file that has been deleted, and trusts its cache of one that has been
// written over. So the files are looked at before each write:
//
// - If they have been deleted or moved, writes fail until they are back. The connection still has
//   the whole world, for a backup.
// - If a copy of the same world has taken their place, that must be loaded. Unless it has the last
//   commit, the store has gone back.
// - Whatever leaves the last commit in them is let be, such as another program's use of SQLite.
//
// For one thread at a time, but for `HasItsPaths`.
class SqliteGuard {
 public:
  SqliteGuard(SqliteFile& file, History& history);

  // Runs `work` in a transaction that writes, if the files are as they should be.
  absl::Status Write(const std::function<absl::Status()>& work);
  // Only looks.
  absl::Status Verify();

  // Whether a new connection would open the files that this one has.
  bool HasItsPaths() const;
  // Whether the database will be lost once it is closed.
  bool IsDeleted() const;

 private:
  // All zero for a file that does not exist.
  struct Stamp {
    ino_t inode = 0;
    off_t size = 0;
    int64_t modified_ns = 0;
    bool operator==(const Stamp&) const = default;
  };

  struct Stamps {
    Stamp database;
    Stamp log;
    // Every reader changes this file, so only which it is matters.
    ino_t index = 0;
    bool operator==(const Stamps&) const = default;
  };

  // The row of `last_commit`.
  struct Mark {
    int64_t writer = 0;
    int64_t number = 0;
    bool operator==(const Mark&) const = default;
  };

  static Mark ReadMark(sql::Connection& db);
  absl::StatusOr<Mark> ReadCheckpointedMark() const;
  Stamps Look() const;
  bool AreItsOwn(const Stamps& files) const;

  // These throw sql::Error.
  void CheckFiles();
  // Returns whether the log has been changed other than by a commit or a checkpoint.
  bool CheckCommits();
  void NumberCommit();
  // Whether the database has changed only by checkpoints. None if it cannot be read.
  std::optional<bool> IsStillItsDatabase(const Stamp& stamp);
  void AwaitStillFiles(Stamps& files);
  [[noreturn]] void RefuseOverwritten(const Stamps& files);
  [[noreturn]] void RefuseDisplaced(const Stamps& files);
  bool EmptyLog();
  void RemoveOwnLog(const Stamps& files) const;
  // The mark of what is at the path, if that is this world.
  std::optional<Mark> MarkOfCopy();
  [[noreturn]] void YieldTo(Mark copy, std::string_view how);
  [[noreturn]] void Lose(std::string_view how);

  SqliteFile& file_;
  History& history_;
  const std::string log_path_;
  const std::string index_path_;
  const Stamps opened_;

  // As they were after this connection last wrote them, or found them sound.
  Stamp database_;
  Stamp log_;
  int64_t data_version_ = 0;
  // The last that was committed, and the last that had reached the database from the log.
  Mark mark_{History::NewWriterId()};
  std::optional<Mark> checkpointed_;
  // As they were when they were last refused.
  std::optional<Stamps> refused_;
};

}  // namespace umwelt
