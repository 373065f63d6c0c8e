#include "services/system/temp_path.h"

#include <fcntl.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <string_view>
#include <system_error>

namespace umwelt {
namespace {

namespace fs = std::filesystem;

// Long enough that no user's file has them in its name by chance.
constexpr std::string_view kPartialMark = ".partial-umwelt-";
constexpr std::string_view kBackupFolderMark = "umwelt-backup-";
constexpr std::string_view kRandomPart = "XXXXXX";

absl::Status ErrnoStatus(int error) {
  return {absl::ErrnoToStatusCode(error), std::generic_category().message(error)};
}

void RemoveWithJournal(const fs::path& path) {
  std::error_code ignored;
  fs::remove(path.string() + "-journal", ignored);
  fs::remove_all(path, ignored);
}

// A user's folder may be named like a backup's, but would hold other files.
bool HasForeignFiles(const fs::path& path) {
  std::error_code error;
  for (fs::directory_iterator it(path, error), end; !error && it != end; it.increment(error)) {
    const std::string name = it->path().filename();
    if (name != TempPath::kBackupName && name.find(".partial-") == std::string::npos) return true;
  }
  return false;
}

// `mode` is the file type and the permissions that our own temporaries have.
void RemoveAbandoned(const fs::path& folder, std::string_view mark, mode_t mode) {
  std::error_code error;
  for (fs::directory_iterator it(folder, error), end; !error && it != end; it.increment(error)) {
    const std::string name = it->path().filename();
    const size_t at = name.rfind(mark);
    if (at == std::string::npos || at + mark.size() + kRandomPart.size() != name.size()) continue;
    const UniqueFd fd(open(it->path().c_str(), O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC));
    struct stat info{};
    const bool own = fstat(fd.get(), &info) == 0 && info.st_uid == geteuid() &&
                     (info.st_mode & ~S_ISGID) == mode && !HasForeignFiles(it->path());
    if (own && flock(fd.get(), LOCK_EX | LOCK_NB) == 0) RemoveWithJournal(it->path());
  }
}

}  // namespace

absl::StatusOr<TempPath> TempPath::PartialFile(const fs::path& target) {
  std::error_code error;
  const fs::path folder = fs::canonical(target.parent_path() / ".", error);
  if (error) return ErrnoStatus(error.value());
  RemoveAbandoned(folder, kPartialMark, S_IFREG | S_IRUSR | S_IWUSR);
  return Make((folder / target.filename()).concat(kPartialMark), /*folder=*/false);
}

absl::StatusOr<TempPath> TempPath::BackupFolder() {
  RemoveAbandonedBackupFolders();
  std::error_code error;
  const fs::path folder = fs::temp_directory_path(error);
  if (error) return ErrnoStatus(error.value());
  return Make(folder / kBackupFolderMark, /*folder=*/true);
}

void TempPath::RemoveAbandonedBackupFolders() {
  std::error_code error;
  RemoveAbandoned(fs::temp_directory_path(error), kBackupFolderMark, S_IFDIR | S_IRWXU);
}

absl::StatusOr<TempPath> TempPath::Make(const fs::path& prefix, bool folder) {
  for (;;) {
    std::string path = prefix.string().append(kRandomPart);
    if (folder && mkdtemp(path.data()) == nullptr) return ErrnoStatus(errno);
    const int descriptor =
        folder ? open(path.c_str(), O_RDONLY | O_CLOEXEC) : mkostemp(path.data(), O_CLOEXEC);
    if (descriptor < 0 && folder && errno == ENOENT) continue;
    if (descriptor < 0) return ErrnoStatus(errno);
    TempPath made(path, descriptor);
    // Until it is locked, another process may remove it as abandoned.
    flock(descriptor, LOCK_EX);
    if (access(path.c_str(), F_OK) == 0) return made;
  }
}

TempPath::~TempPath() {
  if (fd_.get() >= 0) RemoveWithJournal(path_);
}

int TempPath::RenameTo(const fs::path& target) const {
  if (fsync(fd_.get()) != 0) return errno;
  // Network file systems lack the flag, but a hard link never replaces a file either.
  if (renameat2(AT_FDCWD, path_.c_str(), AT_FDCWD, target.c_str(), RENAME_NOREPLACE) != 0 &&
      (errno != EINVAL || link(path_.c_str(), target.c_str()) != 0)) {
    return errno;
  }
  // The rename is durable only once the folder is synced, if the file system can do that.
  const UniqueFd folder(open(path_.parent_path().c_str(), O_RDONLY | O_CLOEXEC));
  return folder.get() < 0 || fsync(folder.get()) == 0 || errno == EINVAL ? 0 : errno;
}

}  // namespace umwelt
