// Temporary files and folders, which are cleaned up even if their process is killed.
#pragma once

#include <filesystem>
#include <utility>

#include <absl/status/statusor.h>

#include "services/system/unique_fd.h"

namespace umwelt {

// Readable only by its owner, and removed by the destructor. The process holds a lock on it, so an
// unlocked one was left by a crash, and is removed when the next is made in that folder.
class TempPath {
 public:
  // An empty file beside `target`, to be renamed once it is complete.
  static absl::StatusOr<TempPath> PartialFile(const std::filesystem::path& target);
  // A folder in TMPDIR, which holds a backup named kBackupName while it is sent to a client.
  static constexpr const char* kBackupName = "store";
  static absl::StatusOr<TempPath> BackupFolder();
  static void RemoveAbandonedBackupFolders();

  TempPath(TempPath&&) noexcept = default;
  ~TempPath();

  // Has no symbolic links.
  const std::filesystem::path& path() const { return path_; }
  int descriptor() const { return fd_.get(); }

  // Syncs the file, and renames it to `target`, unless that exists. Returns 0 or an errno.
  int RenameTo(const std::filesystem::path& target) const;

 private:
  TempPath(std::filesystem::path path, int fd) : path_(std::move(path)), fd_(fd) {}

  static absl::StatusOr<TempPath> Make(const std::filesystem::path& prefix, bool folder);

  std::filesystem::path path_;
  UniqueFd fd_;
};

}  // namespace umwelt
