// Finds the files of a CircleMUD lib/world folder, and reads them.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "services/content/circle/source/records.h"
#include "services/content/importing/warnings.h"

namespace umwelt::circle {

struct SourceFolder {
  Records records;
  // The files of credits and licences, which must be copied with the world.
  std::vector<std::filesystem::path> notices;
};

// `folder` holds wld/, or is one or two levels above the lib/world that does.
void ReadSourceFolder(const std::filesystem::path& folder, const std::string& encoding,
                      SourceFolder& source, content::Problems& problems, Warnings& warnings);

}  // namespace umwelt::circle
