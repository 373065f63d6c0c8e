// An output folder that gets a whole world or is left as it was.
#pragma once

#include <filesystem>
#include <string_view>
#include <system_error>
#include <vector>

#include "services/content/files/problems.h"

namespace umwelt::content {

// Files are staged in a hidden subfolder, and moved out by Commit. Errors go to `problems`.
class Destination {
 public:
  // `folder` must be new or empty.
  Destination(const std::filesystem::path& folder, Problems& problems);
  Destination(const Destination&) = delete;
  Destination& operator=(const Destination&) = delete;
  ~Destination();

  const std::filesystem::path& staging() const { return staging_; }

  void Write(const std::filesystem::path& name, std::string_view bytes);
  void Copy(const std::filesystem::path& file);
  void Commit();

 private:
  bool Check(const std::error_code& error, const std::filesystem::path& path);

  std::filesystem::path folder_;
  std::filesystem::path staging_;
  Problems& problems_;
  // The folders that the constructor created, innermost first.
  std::vector<std::filesystem::path> made_folders_;
  // What the destructor removes.
  std::vector<std::filesystem::path> written_;
  bool usable_ = false;
};

}  // namespace umwelt::content
