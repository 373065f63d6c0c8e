#include "services/store/sqlite/server_lock.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <mutex>
#include <set>
#include <system_error>

#include <fmt/format.h>

#include "services/store/core/sql_error.h"

namespace umwelt {
namespace {

// The files that this process has locked. Trying to lock one again would open and close it.
std::mutex locked_inodes_mutex;
std::set<std::pair<dev_t, ino_t>> locked_inodes;

[[noreturn]] void ThrowLockError(const std::filesystem::path& file, int error) {
  if (error == EWOULDBLOCK) {
    sql::Refuse(file, "is locked: another server is using it; stop that one, or use another store");
  }
  const bool read_only = error == EACCES || error == EROFS || error == EPERM;
  const std::string message =
      fmt::format("cannot write {}: {}{}", file.string(), std::generic_category().message(error),
                  read_only ? " (it or its folder is read-only)" : "");
  throw sql::Error(read_only ? absl::PermissionDeniedError(message)
                             : absl::UnavailableError(message));
}

}  // namespace

ServerLock::ServerLock(const std::filesystem::path& file, bool to_write) {
  const std::lock_guard guard(locked_inodes_mutex);
  struct stat info{};
  const bool existed = stat(file.c_str(), &info) == 0;
  if (existed && locked_inodes.contains({info.st_dev, info.st_ino})) {
    ThrowLockError(file, EWOULDBLOCK);
  }
  const int mode = to_write ? O_RDWR | O_CREAT : O_RDONLY;
  descriptor_ = open(file.c_str(), mode | O_CLOEXEC, S_IRUSR | S_IWUSR);
  if (descriptor_ < 0) ThrowLockError(file, errno);
  if (flock(descriptor_, LOCK_EX | LOCK_NB) != 0 || fstat(descriptor_, &info) != 0) {
    const int error = errno;
    close(descriptor_);
    ThrowLockError(file, error);
  }
  inode_ = {info.st_dev, info.st_ino};
  created_file_ = !existed && info.st_size == 0;
  locked_inodes.insert(inode_);
}

ServerLock::~ServerLock() {
  const std::lock_guard guard(locked_inodes_mutex);
  close(descriptor_);
  locked_inodes.erase(inode_);
}

}  // namespace umwelt
