// Temporary folders and paths, for tests, drills and benchmarks.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace umwelt {

// A new folder, removed with its contents by the destructor.
class TempDir {
 public:
  TempDir();
  TempDir(const TempDir&) = delete;
  TempDir& operator=(const TempDir&) = delete;
  ~TempDir();

  const std::filesystem::path& path() const { return path_; }
  std::filesystem::path operator/(const std::filesystem::path& name) const { return path_ / name; }

  // Copies in the files of a folder of the checkout, over any that are there.
  void Overlay(const std::filesystem::path& source) const;

  // Writes a file, and any folders that it needs.
  std::filesystem::path Put(const std::filesystem::path& name, std::string_view bytes) const;

 private:
  std::filesystem::path path_;
};

std::string ReadWholeFile(const std::filesystem::path& file);

// A path within the checkout.
std::filesystem::path SourcePath(const std::filesystem::path& name);

// The stock CircleMUD world, which is not ours to ship: $UMWELT_CIRCLE_WORLD, or
// shared/worlds/circlemud beside the checkout. Tests that need it are skipped without it.
std::optional<std::filesystem::path> CircleWorld();

}  // namespace umwelt
