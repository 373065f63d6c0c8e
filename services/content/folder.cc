#include "services/content/folder.h"

#include <algorithm>
#include <set>
#include <string>
#include <system_error>
#include <utility>

#include "actors/rules/language/text.h"
#include "services/content/text_file.h"
#include "services/content/yaml_file.h"

namespace umwelt::content {
namespace {

namespace fs = std::filesystem;

// `seen` keeps a link to a folder from being followed round and round.
void FindFiles(const fs::path& folder, std::initializer_list<std::string_view> extensions,
               std::set<fs::path>& seen, std::vector<fs::path>& files, Problems& problems) {
  std::error_code error;
  if (!seen.insert(fs::canonical(folder, error)).second) return;
  std::set<fs::path> paths;
  for (fs::directory_iterator it(folder, error), end; !error && it != end; it.increment(error)) {
    if (!it->path().filename().native().starts_with('.')) paths.insert(it->path());
  }
  if (error) {
    problems.Add({folder.native()}, "cannot read the folder: " + error.message(),
                 "Give the path of a world's folder, the one with world.yaml in it.");
    problems.SkipUnknownText();
  }
  for (const fs::path& path : paths) {
    const std::string extension = Lowercase(path.extension().native());
    if (fs::is_directory(path, error)) {
      FindFiles(path, extensions, seen, files, problems);
    } else if (std::ranges::count(extensions, extension) > 0) {
      files.push_back(path);
    }
  }
}

}  // namespace

std::vector<WorldFile> ReadFolder(const fs::path& folder, Problems& problems) {
  std::vector<fs::path> paths;
  std::set<fs::path> seen;
  FindFiles(folder, {".yaml", ".yml"}, seen, paths, problems);
  std::vector<WorldFile> files;
  files.reserve(paths.size());
  for (fs::path& path : paths) files.push_back({std::move(path)});
  if (files.empty() && problems.tally() == 0) {
    problems.Add({folder.native()}, "the folder has no .yaml files",
                 "A world begins with a world.yaml. Copy the sample world, or convert a CircleMUD "
                 "one with `umwelt import circle`.");
  }
  for (WorldFile& file : files) {
    if (std::optional<Lines> lines = ReadLines(file.path, problems)) {
      file.root = ParseYaml(*std::move(lines), file.path.native(), problems);
    } else {
      problems.SkipUnknownText();
    }
  }
  return files;
}

std::vector<fs::path> FindScripts(const fs::path& folder, Problems& problems) {
  std::vector<fs::path> paths;
  std::set<fs::path> seen;
  if (std::error_code error; fs::is_directory(folder / "scripts", error))
    FindFiles(folder / "scripts", {".lua"}, seen, paths, problems);
  return paths;
}

}  // namespace umwelt::content
