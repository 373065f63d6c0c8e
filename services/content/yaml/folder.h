// Finds and parses the files of a world folder.
#pragma once

#include <filesystem>
#include <vector>

#include "services/content/files/problems.h"
#include "services/content/yaml/yaml_tree.h"

namespace umwelt::content {

// A world's files at any depth, except hidden ones. Each list is sorted.
struct FolderListing {
  std::vector<std::filesystem::path> yaml;
  // The Lua files under `scripts`.
  std::vector<std::filesystem::path> scripts;
  // The Lua files under `tests`. They are no part of the world.
  std::vector<std::filesystem::path> tests;
  std::vector<std::filesystem::path> stray_scripts;
  // Those that may be Tiled's maps, tilesets or templates. Only those that Places name are read.
  std::vector<std::filesystem::path> maps;
  // The images under `pictures`, in whatever format.
  std::vector<std::filesystem::path> pictures;
  // Such as kinds.yaml.txt: meant for the world, but saved under a wrong name.
  std::vector<std::filesystem::path> misnamed;
};

FolderListing ListFolder(const std::filesystem::path& folder, Problems& problems);

struct WorldFile {
  std::filesystem::path path;
  YamlNode root;
};

// Parses the YAML files. Reports a folder that has none, and each misnamed file.
std::vector<WorldFile> ReadFolder(const std::filesystem::path& folder, const FolderListing& listing,
                                  Problems& problems);

}  // namespace umwelt::content
