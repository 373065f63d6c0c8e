// What a kind's `article` may be.
#pragma once

#include <array>
#include <string_view>
#include <vector>

namespace umwelt::content {

// A thing keeps one of these articles in every sentence, and never gets "a" or "the" as well.
inline constexpr auto kFixedArticles = std::to_array<std::string_view>(
    {// English.
     "my", "your", "his", "her", "its", "our", "their", "this", "these", "those", "another",
     // Portuguese and Spanish. The Portuguese "a" cannot be told from the English one.
     "o", "os", "as", "um", "uma", "uns", "umas", "el", "la", "los", "las", "un", "una", "unos",
     "unas",
     // French and Italian.
     "le", "les", "l'", "une", "des", "du", "il", "lo", "i", "gli", "uno", "un'",
     // German, Dutch, Scandinavian and Hungarian.
     "der", "die", "das", "ein", "eine", "einen", "de", "het", "een", "en", "et", "ett", "den",
     "det", "az", "egy"});

inline std::vector<std::string_view> AllArticles() {
  std::vector<std::string_view> all = {"a", "an", "the", "some", "none"};
  all.insert(all.end(), kFixedArticles.begin(), kFixedArticles.end());
  return all;
}

}  // namespace umwelt::content
