// Turns a folder of world files into a checked world. docs/world-files.md has the format.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "services/content/yaml/folder.h"
#include "umwelt/v1/report.pb.h"
#include "umwelt/v1/world.pb.h"

namespace umwelt {

// The newest `format` that this build reads.
inline constexpr int kWorldFormat = 1;

struct LoadedWorld {
  // Usable only if there are no problems. The same files always give the same world.
  v1::World world;
  // Sorted by file and line.
  std::vector<v1::Problem> problems;
  // Food chains that cannot work, in the same order. They do not keep the world from being served.
  std::vector<v1::Problem> warnings;
  // How many kinds the files define, besides replacements for the built-in bases.
  int written_kinds = 0;
};

LoadedWorld LoadWorld(const std::filesystem::path& folder);

// "file:line: message", and the remedy on a second line.
std::string Describe(const v1::Problem& problem);

// Built-in kinds and those of doors are not counted.
v1::CheckReport MakeCheckReport(const LoadedWorld& loaded);

namespace content {

// The second half of LoadWorld, for files that are parsed already.
LoadedWorld CompileWorld(const std::filesystem::path& folder, const FolderListing& listing,
                         const std::vector<WorldFile>& files, Problems& problems);

}  // namespace content
}  // namespace umwelt
