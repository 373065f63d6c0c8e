#include "actors/rules/language/text.h"

#include <array>

namespace umwelt {
namespace {

constexpr char32_t kInvalid = 0x110000;
constexpr std::string_view kBlanks = " \t\r\n";

// Takes one code point, or one invalid byte, off the front of `text`.
char32_t TakeCodePoint(std::string_view& text) {
  const auto lead = static_cast<unsigned char>(text.front());
  text.remove_prefix(1);
  if (lead < 0x80) return lead;
  if (lead < 0xC2 || lead > 0xF4) return kInvalid;

  const size_t more = lead < 0xE0 ? 1 : lead < 0xF0 ? 2 : 3;
  if (text.size() < more) return kInvalid;
  char32_t point = lead & (0x3FU >> more);
  for (size_t i = 0; i < more; ++i) {
    const auto next = static_cast<unsigned char>(text[i]);
    if ((next & 0xC0U) != 0x80) return kInvalid;
    point = (point << 6) | (next & 0x3FU);
  }
  constexpr std::array<char32_t, 4> kLeast = {0, 0x80, 0x800, 0x10000};
  if (point < kLeast[more] || point >= kInvalid || (point >= 0xD800 && point <= 0xDFFF)) {
    return kInvalid;
  }
  text.remove_prefix(more);
  return point;
}

void AppendCodePoint(char32_t point, std::string& out) {
  if (point == kInvalid) point = 0xFFFD;
  const int more = point < 0x80 ? 0 : point < 0x800 ? 1 : point < 0x10000 ? 2 : 3;
  constexpr std::array<char32_t, 4> kLead = {0, 0xC0, 0xE0, 0xF0};
  out += static_cast<char>(kLead[more] | (point >> (6 * more)));
  for (int i = more - 1; i >= 0; --i) out += static_cast<char>(0x80 | ((point >> (6 * i)) & 0x3F));
}

bool IsBlankOrUnsafe(char32_t c) {
  return c <= 0x20 || (c >= 0x7F && c <= 0xA0) || c == 0x061C || c == 0x200E || c == 0x200F ||
         (c >= 0x2028 && c <= 0x202E) || (c >= 0x2066 && c <= 0x2069) || c == 0xFEFF ||
         c == kInvalid;
}

// Capitals from `first` to `last`, every `step`, have their small letters `offset` further on.
struct CaseRange {
  char32_t first, last, step, offset;

  bool HasCapital(char32_t c) const { return c >= first && c <= last && (c - first) % step == 0; }
};

constexpr std::array<CaseRange, 11> kCases = {{{'A', 'Z', 1, 32},
                                               {0xC0, 0xD6, 1, 32},
                                               {0xD8, 0xDE, 1, 32},
                                               {0x100, 0x12E, 2, 1},
                                               {0x139, 0x147, 2, 1},
                                               {0x14A, 0x176, 2, 1},
                                               {0x179, 0x17D, 2, 1},
                                               {0x391, 0x3A1, 1, 32},
                                               {0x3A3, 0x3AB, 1, 32},
                                               {0x400, 0x40F, 1, 80},
                                               {0x410, 0x42F, 1, 32}}};

char32_t SmallLetter(char32_t c) {
  if (c < 0x80) return kCases[0].HasCapital(c) ? c + kCases[0].offset : c;
  for (const CaseRange& range : kCases) {
    if (range.HasCapital(c)) return c + range.offset;
  }
  return c;
}

char32_t CapitalLetter(char32_t c) {
  for (const CaseRange& range : kCases) {
    if (range.HasCapital(c - range.offset)) return c - range.offset;
  }
  return c;
}

}  // namespace

bool IsValidUtf8(std::string_view text) {
  while (!text.empty()) {
    if (TakeCodePoint(text) == kInvalid) return false;
  }
  return true;
}

std::string Sanitize(std::string_view text) {
  std::string out;
  bool blank = false;
  while (!text.empty()) {
    const char32_t c = TakeCodePoint(text);
    if (IsBlankOrUnsafe(c)) {
      blank = !out.empty();
      continue;
    }
    if (blank) out += ' ';
    blank = false;
    AppendCodePoint(c, out);
  }
  return out;
}

std::string Lowercase(std::string_view text) {
  std::string out;
  while (!text.empty()) AppendCodePoint(SmallLetter(TakeCodePoint(text)), out);
  return out;
}

std::string Capitalize(std::string_view text) {
  std::string out;
  if (!text.empty()) AppendCodePoint(CapitalLetter(TakeCodePoint(text)), out);
  return out.append(text);
}

std::string_view Trim(std::string_view text) {
  const size_t first = text.find_first_not_of(kBlanks);
  if (first == std::string_view::npos) return {};
  return text.substr(first, text.find_last_not_of(kBlanks) - first + 1);
}

std::vector<std::string> SplitWords(std::string_view text) {
  std::vector<std::string> words;
  for (text = Trim(text); !text.empty(); text = Trim(text.substr(words.back().size()))) {
    words.emplace_back(text.substr(0, text.find_first_of(kBlanks)));
  }
  return words;
}

}  // namespace umwelt
