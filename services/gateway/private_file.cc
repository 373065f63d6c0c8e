#include "services/gateway/private_file.h"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <utility>

#include <fmt/format.h>

namespace umwelt {
namespace {

bool RenameWithoutReplacing(const char* from, const char* to) {
  if (renameat2(AT_FDCWD, from, AT_FDCWD, to, RENAME_NOREPLACE) == 0) return true;
  // Network file systems lack the flag, but a link replaces nothing either.
  return errno == EINVAL && link(from, to) == 0;
}

}  // namespace

PrivateFile::PrivateFile(std::filesystem::path path)
    : path_(std::move(path)), draft_(path_.string() + ".partial-XXXXXX") {
  std::error_code ignored;
  if (std::filesystem::exists(std::filesystem::symlink_status(path_, ignored))) {
    Fail(EEXIST);
    return;
  }
  fd_ = mkostemp(draft_.data(), O_CLOEXEC);
  if (fd_ < 0) Fail(errno);
}

PrivateFile::~PrivateFile() {
  if (fd_ < 0) return;
  close(fd_);
  unlink(draft_.c_str());
}

void PrivateFile::Append(std::string_view bytes) {
  while (status_.ok() && !bytes.empty()) {
    const ssize_t written = write(fd_, bytes.data(), bytes.size());
    if (written >= 0) {
      bytes.remove_prefix(written);
    } else if (errno != EINTR) {
      Fail(errno);
    }
  }
}

absl::Status PrivateFile::Commit() {
  if (!status_.ok()) return status_;
  if (fsync(fd_) != 0 || !RenameWithoutReplacing(draft_.c_str(), path_.c_str())) {
    Fail(errno);
    return status_;
  }
  // The name is durable only once its folder is, where the file system can sync one.
  const int folder = open((path_.parent_path() / ".").c_str(), O_RDONLY | O_CLOEXEC);
  if (folder >= 0) {
    fsync(folder);
    close(folder);
  }
  return status_;
}

void PrivateFile::Fail(int error) {
  status_ = error == EEXIST ? absl::AlreadyExistsError(fmt::format(
                                  "{} already exists, and is left as it is", path_.string()))
                            : absl::UnavailableError(fmt::format(
                                  "cannot write {}: {}", path_.string(), std::strerror(error)));
}

}  // namespace umwelt
