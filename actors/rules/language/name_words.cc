#include "actors/rules/language/name_words.h"

#include <algorithm>
#include <memory>
#include <stdexcept>

#include <unicode/normalizer2.h>
#include <unicode/translit.h>
#include <unicode/uchar.h>

#include "actors/rules/language/quoting.h"
#include "actors/rules/language/text.h"

namespace umwelt {
namespace {

void CheckIcu(UErrorCode status) {
  if (U_FAILURE(status) != 0) throw std::runtime_error(std::string("ICU: ") + u_errorName(status));
}

icu::UnicodeString ToUnicode(std::string_view text) {
  return icu::UnicodeString::fromUTF8({text.data(), static_cast<int32_t>(text.size())});
}

bool IsAsciiDigit(UChar32 c) { return c >= '0' && c <= '9'; }

// Like Fold, but keeps accents.
std::string FoldCase(std::string_view text) {
  if (IsAscii(text)) return Lowercase(text);
  std::string prepared;
  while (!text.empty()) {
    const UChar32 c = TakeCodePoint(text);
    // Or "10²" would become 102.
    if (u_charType(c) == U_OTHER_NUMBER && !prepared.empty() && IsAsciiDigit(prepared.back()))
      prepared += '^';
    AppendCodePoint(u_isdigit(c) != 0 ? '0' + u_charDigitValue(c) : c, prepared);
  }
  UErrorCode status = U_ZERO_ERROR;
  const icu::Normalizer2* normalizer = icu::Normalizer2::getNFKCCasefoldInstance(status);
  CheckIcu(status);
  std::string folded;
  return normalizer->normalize(ToUnicode(prepared), status).toUTF8String(folded);
}

// Only the marks that Latin, Greek and Cyrillic share: in other scripts a mark is a whole sound.
std::unique_ptr<icu::Transliterator> MakeAccentRemover() {
  UErrorCode status = U_ZERO_ERROR;
  std::unique_ptr<icu::Transliterator> remover(icu::Transliterator::createInstance(
      "NFD; [:Block=Combining_Diacritical_Marks:] Remove; NFC; Latin-ASCII", UTRANS_FORWARD,
      status));
  CheckIcu(status);
  return remover;
}

std::string WithoutAccents(std::string text) {
  if (IsAscii(text)) return text;
  // Threads cannot share a transliterator.
  thread_local const std::unique_ptr<icu::Transliterator> remover = MakeAccentRemover();
  icu::UnicodeString unicode = ToUnicode(text);
  remover->transliterate(unicode);
  text.clear();
  return unicode.toUTF8String(text);
}

std::string WithoutApostrophes(std::string_view text) {
  std::string out;
  while (!text.empty()) {
    const UChar32 c = TakeCodePoint(text);
    if (QuoteStrokes(c) != 1 || u_charType(c) == U_OTHER_LETTER) AppendCodePoint(c, out);
  }
  return out;
}

bool EndsClause(UChar32 c) {
  return c == U'…' || u_hasBinaryProperty(c, UCHAR_TERMINAL_PUNCTUATION) != 0;
}

bool SeparatesWords(UChar32 c) {
  return u_isUWhiteSpace(c) != 0 || EndsClause(c) ||
         u_hasBinaryProperty(c, UCHAR_QUOTATION_MARK) != 0 ||
         (U_GET_GC_MASK(c) & (U_GC_PS_MASK | U_GC_PE_MASK)) != 0;
}

std::vector<NameWord> SplitFolded(std::string_view text) {
  std::vector<NameWord> words;
  std::string word;
  const auto end_word = [&](bool hyphenated = false) {
    if (!word.empty()) words.push_back({WithoutAccents(word), word, hyphenated});
    word.clear();
  };
  while (!text.empty()) {
    const UChar32 c = TakeCodePoint(text);
    const bool after_digit = !word.empty() && IsAsciiDigit(word.back());
    const bool before_digit = !text.empty() && IsAsciiDigit(text.front());
    const bool in_number = before_digit && (after_digit ? EndsClause(c) : word.empty() && c == '.');
    const bool dash = u_hasBinaryProperty(c, UCHAR_DASH) != 0;
    const bool comma = c == ',' || c == ';' || c == U'、' || c == U'،';
    const bool separator = dash || c == '&' || SeparatesWords(c);
    if (in_number || !separator) {
      AppendCodePoint(c, word);
    } else if (dash && !word.empty()) {
      end_word(true);
    } else if (dash || comma || c == '&') {
      end_word();
      word = dash ? "-" : comma ? "," : "and";
      end_word();
    } else {
      if (c == '.' && after_digit && std::ranges::all_of(word, IsAsciiDigit)) word += '.';
      end_word();
    }
  }
  end_word();
  return words;
}

}  // namespace

std::string Fold(std::string_view text) { return WithoutAccents(FoldCase(text)); }

std::string_view TrimPunctuation(std::string_view text) {
  const std::string_view trimmed =
      TrimEnd(text, [](UChar32 c) { return EndsClause(c) || u_isUWhiteSpace(c) != 0; });
  return trimmed.empty() ? text : trimmed;
}

std::vector<NameWord> SplitName(std::string_view text) {
  std::vector<NameWord> words = SplitFolded(FoldCase(WithoutApostrophes(TrimPunctuation(text))));
  if (!words.empty()) return words;
  // A thing may be called "???".
  for (const std::string& word : SplitWords(text)) words.push_back({word, word});
  return words;
}

}  // namespace umwelt
