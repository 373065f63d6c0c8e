// Reads text files as lines of UTF-8.
#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "services/content/files/problems.h"

namespace umwelt::content {

inline constexpr size_t kMaxFileBytes = size_t{16} << 20;
inline constexpr std::string_view kByteOrderMark = "\uFEFF";

// A file's lines in UTF-8, without their endings and trailing blanks.
using Lines = std::vector<std::string>;

// The encoding to assume for a file that has no byte order mark.
struct Encoding {
  std::string name = "UTF-8";
  // Appended to the remedy for a file that is not in this encoding.
  std::string advice;
};

bool IsKnownEncoding(const std::string& name);

// `remedy` is for a file that is too large. Returns nothing after reporting a problem.
std::optional<std::string> ReadBytes(const std::filesystem::path& file, size_t max_bytes,
                                     const std::string& remedy, Problems& problems);

// In UTF-8, with no byte order mark. Returns nothing after reporting a problem.
std::optional<std::string> ReadText(const std::filesystem::path& file, size_t max_bytes,
                                    Problems& problems, const Encoding& encoding = {});

// Accepts any line ending. Returns nothing after reporting a problem.
std::optional<Lines> ReadLines(const std::filesystem::path& file, Problems& problems,
                               const Encoding& encoding = {});

Lines SplitLines(std::string_view text);

}  // namespace umwelt::content
