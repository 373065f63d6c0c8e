// Records as world files.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "services/content/circle/source/records.h"
#include "services/content/importing/warnings.h"

namespace umwelt::circle {

struct MappedWorld {
  // By path within the world's folder.
  std::map<std::filesystem::path, std::string> files;
  // All but the warnings.
  v1::ImportReport counts;
};

// There must be a zone, and a room `start`. `notices` are the names of the files of credits.
MappedWorld MapWorld(const Records& records, int start, const std::vector<std::string>& notices,
                     Warnings& warnings);

}  // namespace umwelt::circle
