// Plain operations on UTF-8 text.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace umwelt {

// Takes one code point off the front of `text`, which must not be empty. Negative for invalid
// bytes.
int32_t TakeCodePoint(std::string_view& text);
// A negative code point becomes U+FFFD.
void AppendCodePoint(int32_t c, std::string& out);

bool IsAscii(std::string_view text);
bool IsValidUtf8(std::string_view text);
bool HasLetterOrDigit(std::string_view text);

// Makes text safe to show to somebody else, on one line. Control characters, line separators and
// marks that reorder text become blanks, as do invalid bytes; then blanks are squeezed and trimmed.
std::string Sanitize(std::string_view text);

// For the text of a file, whose layout must be kept. Removes the characters that Sanitize finds
// unsafe, and returns the first. Tabs, newlines, direction marks and invalid bytes stay.
std::optional<char32_t> RemoveControls(std::string& text);

// Letter by letter, in any script. To compare what people type, see Fold in name_words.h.
std::string Lowercase(std::string_view text);
std::string Capitalize(std::string_view text);

// "cut_short" for the enumerator "DISTORTION_CUT_SHORT".
inline std::string WordOf(std::string_view enumerator) {
  return Lowercase(enumerator.substr(enumerator.find('_') + 1));
}

// Both recognize all of Unicode's white space.
std::string_view Trim(std::string_view text);
std::vector<std::string> SplitWords(std::string_view text);

std::string_view TrimEnd(std::string_view text, bool (*unwanted)(int32_t));

}  // namespace umwelt
