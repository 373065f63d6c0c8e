// Converts a CircleMUD or tbaMUD world into world files. docs/importing.md says what becomes what.
#pragma once

#include <filesystem>
#include <optional>
#include <string>

#include "services/content/importing/outcome.h"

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

ImportOutcome ImportCircle(const CircleImport& request);

}  // namespace umwelt
