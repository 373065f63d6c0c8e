// How every import ends.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "services/content/files/problems.h"
#include "umwelt/v1/report.pb.h"

namespace umwelt {

struct ImportOutcome {
  v1::ImportReport report;
  // If there are any, nothing was written.
  std::vector<v1::Problem> errors;
};

// Writes the texts of `files` by their names, and copies the notices, if they make a world that
// loads. Otherwise blames `source`, and leaves the destination as it was.
void WriteImport(const std::filesystem::path& source, const std::filesystem::path& destination,
                 const std::map<std::filesystem::path, std::string>& files,
                 const std::vector<std::filesystem::path>& notices, content::Problems& problems);

}  // namespace umwelt
