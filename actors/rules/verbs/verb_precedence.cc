#include <algorithm>
#include <ranges>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "actors/rules/core/later_names.h"
#include "actors/rules/language/name_words.h"
#include "actors/rules/verbs/verb_rules.h"
#include "actors/rules/verbs/verb_table.h"

namespace umwelt {
namespace {

// As the parser compares them.
std::vector<std::string> OpeningWordsOf(std::span<const std::string_view> forms) {
  std::vector<std::string> words;
  for (const std::string_view form : forms) {
    for (const auto word : std::views::split(form.substr(0, form.find(' ')), '|'))
      words.push_back(Fold(TrimPunctuation(std::string_view(word.begin(), word.end()))));
  }
  return words;
}

}  // namespace

bool IsBuiltIn(const Verb& verb) {
  return std::ranges::any_of(BuiltInVerbs(), [&](const Verb& row) {
    return row.place_rule == verb.place_rule && row.entity_rule == verb.entity_rule &&
           row.name == verb.name;
  });
}

bool IsWayOfWalking(const Verb& verb) { return verb.place_rule == verbs::Walk; }

bool Displaces(std::string_view name, std::span<const std::string_view> forms,
               const Verb& built_in) {
  if (!IsLaterVerb(built_in.name)) return false;
  const std::vector<std::string> words = OpeningWordsOf(forms);
  return name == built_in.name ||
         std::ranges::find_first_of(words, OpeningWordsOf(built_in.forms)) != words.end();
}

void ListVerbs(const v1::World& world, google::protobuf::RepeatedPtrField<v1::VerbInfo>& list) {
  for (const Verb& built_in : BuiltInVerbs()) {
    const auto displaces = [&](const v1::VerbInfo& own) {
      const std::vector<std::string_view> forms(own.forms().begin(), own.forms().end());
      return Displaces(own.name(), forms, built_in);
    };
    if (!IsLaterVerb(built_in.name) || std::ranges::none_of(world.verbs(), displaces))
      ListVerb(built_in, list);
  }
  list.MergeFrom(world.verbs());
}

}  // namespace umwelt
