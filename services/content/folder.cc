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
void FindYaml(const fs::path& folder, std::set<fs::path>& seen, std::vector<WorldFile>& files,
              Problems& problems) {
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
      FindYaml(path, seen, files, problems);
    } else if (extension == ".yaml" || extension == ".yml") {
      files.push_back({path});
    }
  }
}

}  // namespace

std::vector<WorldFile> ReadFolder(const fs::path& folder, Problems& problems) {
  std::vector<WorldFile> files;
  std::set<fs::path> seen;
  FindYaml(folder, seen, files, problems);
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

}  // namespace umwelt::content
