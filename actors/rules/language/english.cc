#include "actors/rules/language/english.h"

#include <algorithm>
#include <array>
#include <charconv>
#include <utility>

#include "actors/rules/language/text.h"

namespace umwelt {
namespace {

constexpr std::array<std::string_view, 13> kCardinals = {"no",   "one",    "two",   "three", "four",
                                                         "five", "six",    "seven", "eight", "nine",
                                                         "ten",  "eleven", "twelve"};

constexpr std::array<std::string_view, 11> kOrdinals = {"",       "first", "second", "third",
                                                        "fourth", "fifth", "sixth",  "seventh",
                                                        "eighth", "ninth", "tenth"};

// The first ending that fits is replaced.
constexpr auto kPluralEndings = std::to_array<std::pair<std::string_view, std::string_view>>(
    {{"human", "humans"}, {"shaman", "shamans"}, {"talisman", "talismans"},
     {"man", "men"},      {"child", "children"}, {"person", "people"},
     {"foot", "feet"},    {"tooth", "teeth"},    {"goose", "geese"},
     {"mouse", "mice"},   {"sheep", "sheep"},    {"deer", "deer"},
     {"fish", "fish"},    {"staff", "staves"},   {"loaf", "loaves"},
     {"leaf", "leaves"},  {"thief", "thieves"},  {"arf", "arves"},
     {"ife", "ives"},     {"lf", "lves"},        {"ato", "atoes"},
     {"hero", "heroes"},  {"ay", "ays"},         {"ey", "eys"},
     {"oy", "oys"},       {"uy", "uys"},         {"y", "ies"},
     {"ss", "sses"},      {"us", "uses"},        {"s", "s"},
     {"x", "xes"},        {"z", "zes"},          {"ch", "ches"},
     {"sh", "shes"}});

bool StartsWithAny(std::string_view text, std::initializer_list<std::string_view> starts) {
  return std::ranges::any_of(starts,
                             [&](std::string_view start) { return text.starts_with(start); });
}

// The number that `word` begins with, and the rest of the word.
std::pair<std::optional<size_t>, std::string_view> LeadingNumber(std::string_view word) {
  size_t number = 0;
  const auto [end, error] = std::from_chars(word.begin(), word.end(), number);
  if (error != std::errc() || number == 0) return {};
  return {number, {end, word.end()}};
}

std::optional<size_t> IndexOfWord(std::span<const std::string_view> words, std::string_view word) {
  const auto found = std::find(words.begin() + 1, words.end(), word);
  return found == words.end() ? std::nullopt : std::optional<size_t>(found - words.begin());
}

}  // namespace

std::string Pluralize(std::string_view noun) {
  size_t head_end = noun.size();
  for (const std::string_view link : {" of ", " with ", " in ", " on "}) {
    head_end = std::min(head_end, noun.find(link));
  }
  std::string head(noun.substr(0, head_end));
  const auto* ending = std::ranges::find_if(
      kPluralEndings, [&](const auto& rule) { return head.ends_with(rule.first); });
  if (ending == kPluralEndings.end()) {
    head += 's';
  } else {
    head.replace(head.size() - ending->first.size(), ending->first.size(), ending->second);
  }
  return head.append(noun.substr(head_end));
}

std::string_view IndefiniteArticle(std::string_view phrase) {
  const std::string start = Lowercase(phrase.substr(0, 8));
  if (StartsWithAny(start, {"hour", "honest", "hono", "heir"})) return "an";
  if (StartsWithAny(start, {"unic", "unif", "unio", "uniq", "unit", "univ", "use", "usu", "ute",
                            "uti", "eu", "ewe", "one-", "one ", "once"})) {
    return "a";
  }
  const bool vowel = StartsWithAny(start, {"a", "e", "i", "o", "u", "à", "á", "â", "ä", "å", "æ",
                                           "è", "é", "ê", "í", "î", "ó", "ô", "ö", "ø", "ú", "ü"});
  return vowel ? "an" : "a";
}

std::string NumberWord(size_t number) {
  return number < kCardinals.size() ? std::string(kCardinals[number]) : std::to_string(number);
}

std::optional<size_t> ParseCardinal(std::string_view word) {
  if (const auto [number, rest] = LeadingNumber(word); number && rest.empty()) return number;
  return IndexOfWord(kCardinals, word);
}

std::optional<size_t> ParseOrdinal(std::string_view word) {
  const auto [number, rest] = LeadingNumber(word);
  if (rest == "st" || rest == "nd" || rest == "rd" || rest == "th" || rest == ".") return number;
  return word == "other" ? 2 : IndexOfWord(kOrdinals, word);
}

std::string ListOf(std::span<const std::string> items) {
  std::string list;
  for (size_t i = 0; i < items.size(); ++i) {
    if (i > 0) list += i + 1 == items.size() ? " and " : ", ";
    list += items[i];
  }
  return list;
}

}  // namespace umwelt
