#include "services/system/private_file.h"

#include <cerrno>
#include <cstring>
#include <utility>

#include <fmt/format.h>

#include "services/logging/queued_writer.h"

namespace umwelt {

PrivateFile::PrivateFile(std::filesystem::path path)
    : path_(std::move(path)), partial_(TempPath::PartialFile(path_)) {
  std::error_code ignored;
  if (std::filesystem::exists(std::filesystem::symlink_status(path_, ignored))) {
    Fail(EEXIST);
  } else if (!partial_.ok()) {
    status_ = absl::UnavailableError(fmt::format("cannot write {}: {}", path_.string(),
                                                 std::string(partial_.status().message())));
  }
}

void PrivateFile::Append(std::string_view bytes) {
  if (status_.ok() && !WriteAll(partial_->descriptor(), bytes)) Fail(errno);
}

absl::Status PrivateFile::Commit() {
  if (!status_.ok()) return status_;
  if (const int error = partial_->RenameTo(path_); error != 0) Fail(error);
  return status_;
}

void PrivateFile::Fail(int error) {
  status_ = error == EEXIST ? absl::AlreadyExistsError(fmt::format(
                                  "{} already exists, and is left as it is", path_.string()))
                            : absl::UnavailableError(fmt::format(
                                  "cannot write {}: {}", path_.string(), std::strerror(error)));
}

}  // namespace umwelt
