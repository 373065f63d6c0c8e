// A new file that only its owner can read, and that appears whole or not at all.
#pragma once

#include <filesystem>
#include <string_view>

#include <absl/status/statusor.h>

#include "services/system/temp_path.h"

namespace umwelt {

// Never replaces a file. After the first error, calls do nothing. No file is left unless Commit
// succeeds.
class PrivateFile {
 public:
  explicit PrivateFile(std::filesystem::path path);

  const absl::Status& status() const { return status_; }

  void Append(std::string_view bytes);

  // Syncs the file, and renames it to `path`.
  absl::Status Commit();

 private:
  void Fail(int error);

  const std::filesystem::path path_;
  const absl::StatusOr<TempPath> partial_;
  absl::Status status_;
};

}  // namespace umwelt
