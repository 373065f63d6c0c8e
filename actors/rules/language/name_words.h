// The words of a name, in a form that is the same however they were typed.
#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace umwelt {

// Without case, accents or full-width forms: "cafe" for "Café", "2" for "２".
std::string Fold(std::string_view text);

// "lamp" for "lamp?!". Text that is all punctuation stays as it is.
std::string_view TrimPunctuation(std::string_view text);

struct NameWord {
  // As by Fold.
  std::string plain;
  // The same with its accents, which tell "résumé" from "resume" where there are both.
  std::string accented;
  // A hyphen joins this word to the next.
  bool hyphenated = false;
};

using NameWords = std::span<const NameWord>;

// Splits at blanks, hyphens, brackets, quotes and punctuation, and drops apostrophes. A comma is
// the word ",", "&" is "and", and a dash before a word is "-". A number keeps its inner marks
// ("1,000", "1.5"), and the dot that makes it an ordinal ("2.loaf").
std::vector<NameWord> SplitName(std::string_view text);

}  // namespace umwelt
