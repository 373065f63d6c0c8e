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

namespace umwelt {
namespace {

// What this process has locked. It cannot find out by trying, since that takes a descriptor.
std::mutex locked_inodes_mutex;
std::set<std::pair<dev_t, ino_t>> locked_inodes;

absl::Status LockRefused(const std::filesystem::path& file, int error) {
  if (error == EWOULDBLOCK) {
    return absl::FailedPreconditionError(
        fmt::format("{} is locked: another server is using it; stop that one, or use another store",
                    file.string()));
  }
  const bool read_only = error == EACCES || error == EROFS || error == EPERM;
  const std::string message =
      fmt::format("cannot write {}: {}{}", file.string(), std::generic_category().message(error),
                  read_only ? " (it or its folder is read-only)" : "");
  return read_only ? absl::PermissionDeniedError(message) : absl::UnavailableError(message);
}

}  // namespace

absl::StatusOr<std::unique_ptr<ServerLock>> ServerLock::Take(const std::filesystem::path& file,
                                                             bool to_write) {
  const std::lock_guard guard(locked_inodes_mutex);
  struct stat facts{};
  const bool existed = stat(file.c_str(), &facts) == 0;
  if (existed && locked_inodes.contains({facts.st_dev, facts.st_ino})) {
    return LockRefused(file, EWOULDBLOCK);
  }
  const int mode = to_write ? O_RDWR | O_CREAT : O_RDONLY;
  const int descriptor = open(file.c_str(), mode | O_CLOEXEC, S_IRUSR | S_IWUSR);
  if (descriptor < 0) return LockRefused(file, errno);
  if (flock(descriptor, LOCK_EX | LOCK_NB) != 0 || fstat(descriptor, &facts) != 0) {
    const int error = errno;
    close(descriptor);
    return LockRefused(file, error);
  }
  const Inode inode(facts.st_dev, facts.st_ino);
  locked_inodes.insert(inode);
  return std::unique_ptr<ServerLock>(
      new ServerLock(descriptor, inode, !existed && facts.st_size == 0));
}

ServerLock::~ServerLock() {
  const std::lock_guard guard(locked_inodes_mutex);
  close(descriptor_);
  locked_inodes.erase(inode_);
}

}  // namespace umwelt
