#include "actors/rules/language/text.h"

#include <algorithm>
#include <array>
#include <utility>

#include <unicode/uchar.h>
#include <unicode/utf8.h>

namespace umwelt {
namespace {

constexpr UChar32 kByteOrderMark = 0xFEFF;
constexpr UChar32 kNoBreakSpace = 0xA0;
constexpr UChar32 kReplacementCharacter = 0xFFFD;

// The one definition of what could command a terminal, break a line or reorder text.
bool IsUnsafe(UChar32 c) {
  if (c >= ' ' && c <= '~') return false;
  constexpr uint32_t kControlsAndBreaks = U_GC_CC_MASK | U_GC_ZL_MASK | U_GC_ZP_MASK;
  return (U_GET_GC_MASK(c) & kControlsAndBreaks) != 0 ||
         u_hasBinaryProperty(c, UCHAR_BIDI_CONTROL) != 0;
}

// Tabs, newlines, and the marks that right-to-left prose needs (U+200E, U+200F and U+061C).
bool IsAllowedInFiles(UChar32 c) {
  return c == '\t' || c == '\n' || c == 0x200E || c == 0x200F || c == 0x061C;
}

bool IsWhiteSpace(UChar32 c) { return u_isUWhiteSpace(c) != 0; }

}  // namespace

int32_t TakeCodePoint(std::string_view& text) {
  const auto* bytes = reinterpret_cast<const uint8_t*>(text.data());
  size_t length = 0;
  UChar32 c = 0;
  U8_NEXT(bytes, length, text.size(), c);  // NOLINT(bugprone-inc-dec-in-conditions): ICU's macro
  text.remove_prefix(length);
  return c;
}

void AppendCodePoint(int32_t c, std::string& out) {
  std::array<uint8_t, U8_MAX_LENGTH> bytes{};
  size_t length = 0;
  U8_APPEND_UNSAFE(bytes, length, c < 0 ? kReplacementCharacter : c);
  out.append(reinterpret_cast<const char*>(bytes.data()), length);
}

bool IsAscii(std::string_view text) {
  return std::ranges::all_of(text, [](unsigned char byte) { return U8_IS_SINGLE(byte); });
}

bool IsValidUtf8(std::string_view text) {
  while (!text.empty()) {
    if (TakeCodePoint(text) < 0) return false;
  }
  return true;
}

bool HasLetterOrDigit(std::string_view text) {
  while (!text.empty()) {
    if (u_isalnum(TakeCodePoint(text)) != 0) return true;
  }
  return false;
}

std::string Sanitize(std::string_view text) {
  std::string out;
  bool blank = false;
  while (!text.empty()) {
    const UChar32 c = TakeCodePoint(text);
    if (c <= ' ' || c == kNoBreakSpace || c == kByteOrderMark || IsUnsafe(c)) {
      blank = !out.empty();
      continue;
    }
    if (blank) out += ' ';
    blank = false;
    AppendCodePoint(c, out);
  }
  return out;
}

std::optional<char32_t> RemoveControls(std::string& text) {
  std::optional<char32_t> first;
  std::string kept;
  for (std::string_view rest = text; !rest.empty();) {
    const std::string_view from = rest;
    const UChar32 c = TakeCodePoint(rest);
    if (c < 0 || !IsUnsafe(c) || IsAllowedInFiles(c)) {
      kept += from.substr(0, from.size() - rest.size());
    } else if (!first) {
      first = c;
    }
  }
  text = std::move(kept);
  return first;
}

std::string Lowercase(std::string_view text) {
  std::string out;
  while (!text.empty()) AppendCodePoint(u_tolower(TakeCodePoint(text)), out);
  return out;
}

std::string Capitalize(std::string_view text) {
  std::string out;
  if (!text.empty()) AppendCodePoint(u_totitle(TakeCodePoint(text)), out);
  return out.append(text);
}

std::string_view Trim(std::string_view text) {
  for (std::string_view rest = text; !rest.empty() && IsWhiteSpace(TakeCodePoint(rest));)
    text = rest;
  return TrimEnd(text, IsWhiteSpace);
}

std::string_view TrimEnd(std::string_view text, bool (*unwanted)(int32_t)) {
  while (!text.empty()) {
    size_t start = text.size() - 1;
    while (start > 0 && U8_IS_TRAIL(text[start])) --start;
    std::string_view last = text.substr(start);
    if (!unwanted(TakeCodePoint(last)) || !last.empty()) break;
    text = text.substr(0, start);
  }
  return text;
}

std::vector<std::string> SplitWords(std::string_view text) {
  std::vector<std::string> words;
  bool in_word = false;
  while (!text.empty()) {
    const std::string_view from = text;
    const bool blank = IsWhiteSpace(TakeCodePoint(text));
    if (!blank && !in_word) words.emplace_back();
    if (!blank) words.back() += from.substr(0, from.size() - text.size());
    in_word = !blank;
  }
  return words;
}

}  // namespace umwelt
