// A new file that only its owner can read, and that appears whole or not at all.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>

#include <absl/status/status.h>

namespace umwelt {

// It never replaces a file. After the first error it does nothing more.
class PrivateFile {
 public:
  explicit PrivateFile(std::filesystem::path path);
  PrivateFile(const PrivateFile&) = delete;
  PrivateFile& operator=(const PrivateFile&) = delete;
  // Leaves nothing, unless it was committed.
  ~PrivateFile();

  const absl::Status& status() const { return status_; }

  void Append(std::string_view bytes);

  // Syncs the file, and gives it its name.
  absl::Status Commit();

 private:
  void Fail(int error);

  const std::filesystem::path path_;
  std::string draft_;
  int fd_ = -1;
  absl::Status status_;
};

}  // namespace umwelt
