#include "loadtest/harness/files.h"

#include <cstdlib>
#include <fstream>
#include <sstream>
#include <stdexcept>

namespace umwelt {

namespace fs = std::filesystem;

TempDir::TempDir() {
  std::string name = fs::temp_directory_path() / "umwelt-test-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) throw std::runtime_error("cannot make " + name);
  path_ = name;
}

TempDir::~TempDir() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

fs::path TempDir::Put(const fs::path& name, std::string_view bytes) const {
  fs::path file = path_ / name;
  fs::create_directories(file.parent_path());
  std::ofstream(file, std::ios::binary) << bytes;
  return file;
}

void TempDir::Overlay(const std::filesystem::path& source) const {
  using std::filesystem::copy_options;
  std::filesystem::copy(SourcePath(source), path_,
                        copy_options::recursive | copy_options::overwrite_existing);
}

std::string ReadWholeFile(const fs::path& file) {
  std::ostringstream bytes;
  bytes << std::ifstream(file, std::ios::binary).rdbuf();
  return bytes.str();
}

fs::path SourcePath(const fs::path& name) { return fs::path(UMWELT_SOURCE_DIR) / name; }

std::optional<fs::path> CircleWorld() {
  const char* given = std::getenv("UMWELT_CIRCLE_WORLD");
  fs::path folder = given != nullptr ? fs::path(given) : SourcePath("../shared/worlds/circlemud");
  if (!fs::exists(folder / "wld")) return std::nullopt;
  return folder;
}

}  // namespace umwelt
