// Finds and parses the files of a world folder.
#pragma once

#include <filesystem>
#include <vector>

#include "services/content/problems.h"
#include "services/content/yaml_tree.h"

namespace umwelt::content {

struct WorldFile {
  std::filesystem::path path;
  Node root;
};

// Every YAML file under `folder` that is not hidden, sorted by path. Having none is a problem.
std::vector<WorldFile> ReadFolder(const std::filesystem::path& folder, Problems& problems);

// Every Lua file under its `scripts` folder that is not hidden, sorted by path.
std::vector<std::filesystem::path> FindScripts(const std::filesystem::path& folder,
                                               Problems& problems);

}  // namespace umwelt::content
