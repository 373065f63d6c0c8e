// Plain operations on UTF-8 text.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace umwelt {

bool IsValidUtf8(std::string_view text);

// Makes text safe to show to somebody else, on one line. Control characters, line separators and
// marks that reorder text become blanks, as do invalid bytes; then blanks are squeezed and trimmed.
std::string Sanitize(std::string_view text);

// Both know Latin, Greek and Cyrillic letters.
std::string Lowercase(std::string_view text);
std::string Capitalize(std::string_view text);

// "cut_short" for the enumerator "DISTORTION_CUT_SHORT".
inline std::string WordOf(std::string_view enumerator) {
  return Lowercase(enumerator.substr(enumerator.find('_') + 1));
}

std::string_view Trim(std::string_view text);
std::vector<std::string> SplitWords(std::string_view text);

}  // namespace umwelt
