#include "services/content/importing/folders.h"

#include <algorithm>
#include <array>
#include <string>
#include <system_error>

#include "actors/rules/language/text.h"

namespace umwelt {

namespace fs = std::filesystem;

std::set<fs::path> ListVisible(const fs::path& folder) {
  std::set<fs::path> paths;
  std::error_code error;
  for (fs::directory_iterator it(folder, error), end; !error && it != end; it.increment(error)) {
    if (!it->path().filename().native().starts_with('.')) paths.insert(it->path());
  }
  return paths;
}

bool IsFolder(const fs::path& path) {
  std::error_code ignored;
  return fs::is_directory(path, ignored);
}

bool IsNotice(const fs::path& path) {
  const std::string name = Lowercase(path.filename().native());
  return !IsFolder(path) &&
         std::ranges::any_of(std::array{"authors", "credits", "license", "licence", "copying"},
                             [&](const char* start) { return name.starts_with(start); });
}

}  // namespace umwelt
