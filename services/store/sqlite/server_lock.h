// Keeps a second server off a store's file.
#pragma once

#include <sys/types.h>

#include <filesystem>
#include <memory>
#include <utility>

#include <absl/status/statusor.h>

namespace umwelt {

// An flock on the file itself, so that it holds under any name and ends with the process. Closing a
// descriptor of the file drops every POSIX lock that SQLite has on it in this process, so the lock
// must outlive the connections.
class ServerLock {
 public:
  // `to_write` creates the file, for its owner alone, if it is missing.
  static absl::StatusOr<std::unique_ptr<ServerLock>> Take(const std::filesystem::path& file,
                                                          bool to_write);

  ServerLock(const ServerLock&) = delete;
  ServerLock& operator=(const ServerLock&) = delete;
  ~ServerLock();

  int descriptor() const { return descriptor_; }
  bool created_file() const { return created_file_; }

 private:
  using Inode = std::pair<dev_t, ino_t>;

  ServerLock(int descriptor, Inode inode, bool created_file)
      : descriptor_(descriptor), inode_(std::move(inode)), created_file_(created_file) {}

  int descriptor_;
  Inode inode_;
  bool created_file_;
};

}  // namespace umwelt
