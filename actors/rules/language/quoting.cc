#include "actors/rules/language/quoting.h"

#include <algorithm>
#include <array>
#include <stdexcept>
#include <vector>

#include <unicode/uchar.h>
#include <unicode/unistr.h>
#include <unicode/uspoof.h>

#include "actors/rules/language/text.h"

namespace umwelt {
namespace {

constexpr UChar32 kLastAscii = 0x7F;
constexpr uint8_t kCombinesAbove = 230;
constexpr size_t kMaxPlainNameWords = 3;

// Narration begins its own phrases for people with these.
constexpr auto kNarrationWords = std::to_array<std::string_view>(
    {"A", "An", "It", "Some", "Somebody", "Something", "You", "Your", "Yourself"});

// Texts that look alike have the same skeleton, by Unicode's table of confusable characters.
icu::UnicodeString SkeletonOf(const icu::UnicodeString& text) {
  UErrorCode status = U_ZERO_ERROR;
  static const icu::LocalUSpoofCheckerPointer kChecker(uspoof_open(&status));
  icu::UnicodeString skeleton;
  uspoof_getSkeletonUnicodeString(kChecker.getAlias(), 0, text, skeleton, &status);
  if (U_FAILURE(status) != 0) throw std::runtime_error(std::string("ICU: ") + u_errorName(status));
  return skeleton;
}

bool LookAlike(std::string_view a, std::string_view b) {
  const auto skeleton = [](std::string_view text) {
    return SkeletonOf(icu::UnicodeString::fromUTF8(std::string(text))).foldCase();
  };
  return skeleton(a) == skeleton(b);
}

// Ornaments such as "❞" are in no table of look-alikes, but their names say what they are.
int StrokesByName(UChar32 c) {
  std::array<char, 128> buffer{};
  UErrorCode status = U_ZERO_ERROR;
  u_charName(c, U_UNICODE_CHAR_NAME, buffer.data(), buffer.size() - 1, &status);
  const std::string_view name = buffer.data();
  const auto has = [&](std::string_view part) { return name.find(part) != std::string_view::npos; };
  if (!has("QUOTATION MARK") || has("ANGLE")) return 0;
  return has("DOUBLE") ? 2 : 1;
}

bool IsInvisible(UChar32 c) {
  return u_hasBinaryProperty(c, UCHAR_DEFAULT_IGNORABLE_CODE_POINT) != 0;
}

bool IsNonAsciiLetter(UChar32 c) { return c > kLastAscii && u_isalpha(c) != 0; }

std::vector<UChar32> CodePointsOf(std::string_view text) {
  std::vector<UChar32> points;
  while (!text.empty()) points.push_back(TakeCodePoint(text));
  return points;
}

// Characters side by side that each look like a quote, or are not seen at all.
struct QuoteRun {
  size_t end;
  bool looks_double;
};

QuoteRun QuoteRunAt(const std::vector<UChar32>& text, size_t start) {
  const UChar32 before = start > 0 ? text[start - 1] : ' ';
  // An accent with no letter under it hangs where a quote would.
  const bool bare = before <= kLastAscii && u_isalnum(before) == 0;
  int strokes = 0;
  bool letters = true;
  size_t end = start;
  for (; end < text.size(); ++end) {
    const UChar32 c = text[end];
    if (IsInvisible(c)) continue;
    const bool hangs = (bare || strokes > 0) && u_getCombiningClass(c) == kCombinesAbove;
    const int own = hangs ? 2 : QuoteStrokes(c);
    if (own == 0) break;
    strokes += own;
    letters = letters && u_charType(c) == U_OTHER_LETTER;
  }
  // Hebrew's yod looks like an apostrophe, and ordinary words have two in a row.
  const bool in_word =
      letters && (IsNonAsciiLetter(before) || (end < text.size() && IsNonAsciiLetter(text[end])));
  return {end, strokes >= 2 && !in_word};
}

bool IsCapitalizedWord(std::string_view word) {
  const std::vector<UChar32> points = CodePointsOf(word);
  const auto fits = [](UChar32 c) {
    constexpr uint32_t kInWords = U_GC_L_MASK | U_GC_M_MASK | U_GC_ND_MASK | U_GC_PC_MASK;
    return !IsInvisible(c) &&
           ((U_GET_GC_MASK(c) & kInWords) != 0 || c == '-' || QuoteStrokes(c) == 1);
  };
  return u_isalpha(points.front()) != 0 && u_isULowercase(points.front()) == 0 &&
         std::ranges::all_of(points, fits);
}

}  // namespace

int QuoteStrokes(int32_t c) {
  if (c <= kLastAscii) return c == '"' ? 2 : c == '\'' || c == '`' ? 1 : 0;
  const icu::UnicodeString skeleton = SkeletonOf(icu::UnicodeString(c));
  if (std::ranges::all_of(std::u16string_view(skeleton.getBuffer(), skeleton.length()),
                          [](char16_t unit) { return unit == u'\''; })) {
    return skeleton.length();
  }
  return u_isalpha(c) != 0 ? 0 : StrokesByName(c);
}

std::string Quoted(std::string_view words) {
  const std::vector<UChar32> text = CodePointsOf(words);
  std::string quoted = "\"";
  for (size_t i = 0; i < text.size();) {
    const QuoteRun run = QuoteRunAt(text, i);
    if (run.looks_double) {
      quoted += '\'';
      i = run.end;
      continue;
    }
    for (const size_t end = std::max(run.end, i + 1); i < end; ++i)
      AppendCodePoint(text[i], quoted);
  }
  return quoted + '"';
}

std::string NameToPassOn(std::string_view name, bool creature) {
  // The name may be in quotes already, from an earlier call.
  if (name.size() > 2 && name.starts_with('"') && name.ends_with('"'))
    return Quoted(name.substr(1, name.size() - 2));
  std::string capitalized = Capitalize(name);
  const std::vector<std::string> words = SplitWords(capitalized);
  const bool plain =
      creature && !words.empty() && words.size() <= kMaxPlainNameWords &&
      std::ranges::all_of(words, IsCapitalizedWord) && Quoted(name).size() == name.size() + 2 &&
      std::ranges::none_of(kNarrationWords,
                           [&](std::string_view word) { return LookAlike(word, words.front()); });
  return plain ? capitalized : Quoted(name);
}

}  // namespace umwelt
