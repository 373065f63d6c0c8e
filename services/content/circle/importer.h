// Converts a CircleMUD or tbaMUD world into world files. docs/importing.md says what becomes what.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "umwelt/v1/report.pb.h"

namespace umwelt {

struct CircleImport {
  std::filesystem::path source;
  // New or empty.
  std::filesystem::path destination;
  // The number of the room where players start.
  std::optional<int> start;
  // The encoding of the files that have no byte order mark.
  std::string encoding = "UTF-8";
};

struct ImportOutcome {
  v1::ImportReport report;
  // If there are any, nothing was written.
  std::vector<v1::Problem> errors;
};

ImportOutcome ImportCircle(const CircleImport& request);

}  // namespace umwelt
