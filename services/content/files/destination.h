// A folder that gets a whole world or is left as it was.
#pragma once

#include <filesystem>
#include <string_view>
#include <system_error>
#include <vector>

#include "services/content/files/problems.h"

namespace umwelt::content {

// Files go to a hidden folder within it, and come out only on Commit. Faults go to `problems`.
class Destination {
 public:
  // `folder` must be new or empty.
  Destination(const std::filesystem::path& folder, Problems& problems);
  Destination(const Destination&) = delete;
  Destination& operator=(const Destination&) = delete;
  ~Destination();

  const std::filesystem::path& draft() const { return draft_; }

  void Write(const std::filesystem::path& name, std::string_view bytes);
  void Copy(const std::filesystem::path& file);
  void Commit();

 private:
  bool Check(const std::error_code& error, const std::filesystem::path& path);

  std::filesystem::path folder_;
  std::filesystem::path draft_;
  Problems& problems_;
  // The folders that were made for it, innermost first.
  std::vector<std::filesystem::path> made_folders_;
  // What is ours to remove, unless it was committed.
  std::vector<std::filesystem::path> written_;
  bool usable_ = false;
};

}  // namespace umwelt::content
