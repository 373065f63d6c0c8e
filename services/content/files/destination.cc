#include "services/content/files/destination.h"

#include <algorithm>
#include <cerrno>
#include <fstream>

namespace umwelt::content {

namespace fs = std::filesystem;

Destination::Destination(const fs::path& folder, Problems& problems)
    : folder_(folder), staging_(folder / ".draft"), problems_(problems) {
  std::error_code error;
  if (folder.empty() || (fs::exists(folder, error) &&
                         !(fs::is_directory(folder, error) && fs::is_empty(folder, error)))) {
    problems.Add({folder.native()}, "the destination is not a new or empty folder",
                 "Name another. Nothing is ever overwritten.");
    return;
  }
  for (fs::path path = folder;
       path.has_relative_path() && !fs::exists(fs::symlink_status(path, error));
       path = path.parent_path()) {
    made_folders_.push_back(path);
  }
  fs::create_directories(staging_, error);
  usable_ = Check(error, folder);
  if (usable_) written_.push_back(staging_);
}

Destination::~Destination() {
  std::error_code ignored;
  for (const fs::path& path : written_) fs::remove_all(path, ignored);
  // This removes only those that are still empty.
  for (const fs::path& path : made_folders_) fs::remove(path, ignored);
}

void Destination::Write(const fs::path& name, std::string_view bytes) {
  if (!usable_) return;
  std::error_code error;
  fs::create_directories((staging_ / name).parent_path(), error);
  std::ofstream file(staging_ / name, std::ios::binary);
  file << bytes;
  file.close();
  if (!error && !file) error.assign(errno, std::generic_category());
  Check(error, folder_ / name);
}

void Destination::Copy(const fs::path& file) {
  if (!usable_) return;
  std::error_code error;
  fs::copy_file(file, staging_ / file.filename(), fs::copy_options::skip_existing, error);
  Check(error, folder_ / file.filename());
}

void Destination::Commit() {
  if (!usable_) return;
  std::error_code error;
  std::vector<fs::path> names;
  for (fs::directory_iterator it(staging_, error), end; !error && it != end; it.increment(error)) {
    names.push_back(it->path().filename());
  }
  // Until world.yaml is there, the folder cannot be taken for a world.
  std::ranges::partition(names, [](const fs::path& name) { return name != "world.yaml"; });
  for (const fs::path& name : names) {
    if (!error) fs::rename(staging_ / name, written_.emplace_back(folder_ / name), error);
  }
  if (Check(error, folder_)) written_ = {staging_};
}

bool Destination::Check(const std::error_code& error, const fs::path& path) {
  if (!error) return true;
  problems_.Add({path.native()}, "cannot write here: " + error.message(),
                "Choose a destination that you may write to, and that has room.");
  usable_ = false;
  return false;
}

}  // namespace umwelt::content
