#include "actors/rules/language/english.h"

#include <algorithm>
#include <array>
#include <utility>

#include "actors/rules/language/text.h"

namespace umwelt {
namespace {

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

std::string ListOf(std::span<const std::string> items) {
  std::string list;
  for (size_t i = 0; i < items.size(); ++i) {
    if (i > 0) list += i + 1 == items.size() ? " and " : ", ";
    list += items[i];
  }
  return list;
}

}  // namespace umwelt
