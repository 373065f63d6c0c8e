// Text files, however an editor saved them.
#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "services/content/problems.h"

namespace umwelt::content {

inline constexpr size_t kMaxFileBytes = size_t{16} << 20;

// A file's lines in UTF-8, without their endings and trailing blanks.
using Lines = std::vector<std::string>;

// Reads UTF-8, UTF-16 or Windows-1252, with any line ending. Nothing if it reports a problem.
std::optional<Lines> ReadLines(const std::filesystem::path& file, Problems& problems);

Lines SplitLines(std::string_view text);

// Takes out whatever would command a terminal or reorder text, and returns the first such code
// point. Tabs and newlines stay.
std::optional<char32_t> RemoveControls(std::string& text);

}  // namespace umwelt::content
