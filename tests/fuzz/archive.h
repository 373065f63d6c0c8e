// A folder as one input. Each file begins with a line such as "=== regions/wood.yaml".
#pragma once

#include <filesystem>
#include <map>
#include <span>
#include <string>
#include <string_view>

#include "loadtest/harness/files.h"
#include "services/content/loader.h"
#include "umwelt/v1/report.pb.h"

namespace umwelt::fuzz {

// Contents, by path.
using Files = std::map<std::string, std::string>;

Files FilesIn(const std::filesystem::path& folder);
std::string Pack(const Files& files);
// Leaves out a file whose path could lead out of its folder.
Files Unpack(std::string_view input);
void WriteFiles(const Files& files, const TempDir& folder);

// Each must say what is wrong, and where: at a line that its file has, unless it is a folder's.
void CheckProblems(std::span<const v1::Problem> problems);

// Loads what an importer has written, which must pass `check` and have what the importer told.
LoadedWorld CheckImported(const v1::ImportReport& told, const TempDir& destination);

}  // namespace umwelt::fuzz
