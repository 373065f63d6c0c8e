// Keeps a second server off a store's file.
#pragma once

#include <sys/types.h>

#include <filesystem>
#include <utility>

namespace umwelt {

// An flock on the file itself, so the lock holds under any path and ends with the process. Closing
// a descriptor of the file drops every POSIX lock that SQLite has on it in this process, so the
// lock must outlive the connections.
class ServerLock {
 public:
  // `to_write` creates the file, for its owner alone, if it is missing. Throws sql::Error.
  ServerLock(const std::filesystem::path& file, bool to_write);
  ServerLock(const ServerLock&) = delete;
  ServerLock& operator=(const ServerLock&) = delete;
  ~ServerLock();

  int descriptor() const { return descriptor_; }
  bool created_file() const { return created_file_; }

 private:
  int descriptor_;
  std::pair<dev_t, ino_t> inode_;
  bool created_file_;
};

}  // namespace umwelt
