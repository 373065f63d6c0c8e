// Files and folders that do not outlast their use, even if their process is killed.
#pragma once

#include <filesystem>
#include <utility>

#include <absl/status/statusor.h>

namespace umwelt {

// It is for its owner alone, and is removed with its object. Its process holds a lock on it, so one
// that nobody has locked was left by a crash, and is removed when the next is made in that folder.
class Temporary {
 public:
  // An empty file beside `target`, to become that once it is whole.
  static absl::StatusOr<Temporary> PartialFile(const std::filesystem::path& target);
  // A folder in TMPDIR, for a backup of this name on its way to a client.
  static constexpr const char* kBackupName = "store";
  static absl::StatusOr<Temporary> BackupFolder();
  static void RemoveAbandonedBackupFolders();

  Temporary(Temporary&& other) noexcept
      : path_(std::move(other.path_)), descriptor_(std::exchange(other.descriptor_, -1)) {}
  Temporary& operator=(Temporary&&) = delete;
  ~Temporary();

  // With no links in it.
  const std::filesystem::path& path() const { return path_; }
  int descriptor() const { return descriptor_; }

  // Syncs the file, and gives it the name `target`, unless that exists. Returns 0 or an errno.
  int Become(const std::filesystem::path& target) const;

 private:
  Temporary(std::filesystem::path path, int descriptor)
      : path_(std::move(path)), descriptor_(descriptor) {}

  static absl::StatusOr<Temporary> Make(const std::filesystem::path& prefix, bool folder);

  std::filesystem::path path_;
  int descriptor_;
};

}  // namespace umwelt
