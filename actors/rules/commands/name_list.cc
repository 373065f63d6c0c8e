#include "actors/rules/commands/name_list.h"

#include <algorithm>
#include <utility>

#include "actors/rules/commands/selector.h"
#include "actors/rules/language/english.h"

namespace umwelt {
namespace {

bool ContinuesNumber(NameWords words, size_t separator) {
  const std::string& before = words[separator - 1].plain;
  const std::string& after = words[separator + 1].plain;
  return words[separator].plain == "and" && (before == "hundred" || before == "thousand") &&
         after.front() > '9' && ParseCardinal(after);
}

std::vector<NameMatch> MatchesOfItem(NameWords item, NameIndex& index) {
  const NameWords words = ReadSelector(item).words;
  return words.empty() ? std::vector<NameMatch>() : index.Find(words);
}

bool LacksNoun(NameWords item, NameIndex& index) {
  const std::vector<NameMatch> matches = MatchesOfItem(item, index);
  return !matches.empty() && std::ranges::all_of(matches, [](const NameMatch& match) {
    return match.fit == NameFit::kAdjectives;
  });
}

std::vector<NameWord> Concatenated(std::vector<NameWord> item, NameWords more) {
  item.insert(item.end(), more.begin(), more.end());
  return item;
}

}  // namespace

bool BeginsException(std::string_view word) {
  return word == "except" || word == "but" || word == "excluding" || word == "besides";
}

NameList SplitList(NameWords words) {
  if (words.size() == 1) return {{words.front()}};
  if (words.empty() || IsListSeparator(words.front()) || IsListSeparator(words.back())) return {};
  NameList list(1);
  for (size_t i = 0; i < words.size(); ++i) {
    if (!IsListSeparator(words[i])) {
      list.back().push_back(words[i]);
    } else if (!list.back().empty() && !ContinuesNumber(words, i)) {
      list.emplace_back();
    }
  }
  return list;
}

NameList RejoinList(NameList list, NameIndex& index) {
  // From the end, where the noun is.
  for (size_t next = list.size(); next-- > 1;) {
    std::vector<NameWord>& item = list[next - 1];
    const bool lacks_noun = LacksNoun(item, index);
    std::vector<NameWord> joined = Concatenated(item, list[next]);
    if (index.Joins(item.back(), list[next].front()) ||
        (lacks_noun && !MatchesOfItem(joined, index).empty())) {
      item = std::move(joined);
      list.erase(list.begin() + static_cast<ptrdiff_t>(next));
    } else if (lacks_noun) {
      std::vector<NameWord> completed = Concatenated(item, NameWords(list[next]).last(1));
      if (!MatchesOfItem(completed, index).empty()) item = std::move(completed);
    }
  }
  return list;
}

}  // namespace umwelt
