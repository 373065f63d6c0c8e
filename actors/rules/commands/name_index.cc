#include "actors/rules/commands/name_index.h"

#include <algorithm>
#include <map>
#include <string_view>
#include <tuple>

#include <fmt/format.h>

#include "actors/rules/core/world.h"
#include "actors/rules/narration/noun_phrases.h"

namespace umwelt {
namespace {

constexpr size_t kShortestPrefix = 3;

bool HasWord(NameWords own, const NameWord& word) {
  return std::ranges::count(own, word.plain, &NameWord::plain) > 0;
}

bool HasWordBeginning(NameWords own, const NameWord& start) {
  return start.plain.size() >= kShortestPrefix &&
         std::ranges::any_of(
             own, [&](const NameWord& word) { return word.plain.starts_with(start.plain); });
}

bool HasChosenName(const Thing& thing, const v1::Disposition& disposition) {
  if (thing.name.empty() || (thing.kind != nullptr && thing.name == thing.kind->name()))
    return false;
  return IsCharacter(thing.identity) || HasLearntName(thing, disposition);
}

}  // namespace

bool HasLearntName(const Thing& thing, const v1::Disposition& disposition) {
  return std::ranges::count(disposition.acquaintances(), Raw(thing.identity),
                            &v1::Acquaintance::identity) > 0;
}

bool IsListSeparator(const NameWord& word) { return word.plain == "," || word.plain == "and"; }

std::vector<NameMatch> NameIndex::Find(NameWords words, bool by_prefix) {
  Build();
  std::vector<std::optional<NameMatch>> by_vocabulary;
  by_vocabulary.reserve(vocabularies_.size());
  for (const Vocabulary& own : vocabularies_) by_vocabulary.push_back(Match(own, words, by_prefix));
  std::vector<NameMatch> matches;
  for (size_t i = 0; i < scene_.things.size(); ++i) {
    if (const auto& match = by_vocabulary[vocabulary_of_[i]])
      matches.emplace_back(*match).thing = scene_.things[i];
  }
  return matches;
}

bool NameIndex::Joins(const NameWord& left, const NameWord& right) {
  Build();
  return joined_words_.contains({left.plain, right.plain});
}

void NameIndex::Build() {
  if (!vocabulary_of_.empty()) return;
  // A named thing shares no vocabulary, as its name may be player-chosen where another's is not.
  std::map<std::tuple<const v1::Kind*, std::string, std::string_view, Handle>, size_t> alike;
  for (const ThingPtr& thing : scene_.things) {
    const std::string adjectives = fmt::to_string(fmt::join(AdjectivesOf(*thing), " "));
    const auto [entry, added] =
        alike.try_emplace({thing->kind, adjectives, thing->direction,
                           thing->name.empty() ? Handle::kNone : thing->handle},
                          vocabularies_.size());
    if (added) vocabularies_.push_back(VocabularyOf(*thing, adjectives));
    vocabulary_of_.push_back(entry->second);
  }
}

NameIndex::Vocabulary NameIndex::VocabularyOf(const Thing& thing, const std::string& adjectives) {
  const auto add = [&](std::string_view phrase, std::vector<NameWord>& own) {
    const size_t first = own.size();
    bool separated = false;
    for (NameWord& word : SplitName(phrase)) {
      const bool separator = IsListSeparator(word) && own.size() > first;
      if (!separator && separated) joined_words_.emplace(own.back().plain, word.plain);
      if (!separator) own.push_back(std::move(word));
      separated = separator;
    }
  };
  Vocabulary own{.chosen_name = HasChosenName(thing, disposition_)};
  add(thing.name, own.name);
  if (thing.kind == nullptr) {
    add("something somebody someone thing", own.nouns);
    return own;
  }
  add(thing.kind->noun(), own.nouns);
  for (const std::string& keyword : thing.kind->keywords()) add(keyword, own.nouns);
  add(adjectives, own.adjectives);
  add(PluralOf(*thing.kind), own.plurals);
  if (thing.kind->stacks()) add("heap of", own.plurals);
  own.direction = Fold(thing.direction);
  return own;
}

std::optional<NameMatch> NameIndex::Match(const Vocabulary& own, NameWords words, bool by_prefix) {
  NameMatch match{.fit = NameFit::kAdjectives};
  bool chosen = false;
  for (const NameWord& word : words) {
    // Never the start of a proper name, or "give gold to Ann" could give it to Annabel.
    const bool noun = HasWord(own.nouns, word) || (by_prefix && HasWordBeginning(own.nouns, word));
    const bool adjective =
        HasWord(own.adjectives, word) || (by_prefix && HasWordBeginning(own.adjectives, word));
    const bool plural = !noun && !adjective && HasWord(own.plurals, word);
    const bool direction = !own.direction.empty() &&
                           CompassDirection(word.plain).value_or(word.plain) == own.direction;
    const bool name = HasWord(own.name, word);
    if (!noun && !adjective && !plural && !direction && !name) return std::nullopt;

    match.plural |= plural;
    if (noun || plural || direction || (name && !own.chosen_name)) {
      match.fit = NameFit::kBuilders;
    } else {
      chosen |= name;
    }
    const auto spells = [&](NameWords list) {
      return std::ranges::count(list, word.accented, &NameWord::accented) > 0;
    };
    match.inexact |= !by_prefix && !direction && !spells(own.nouns) && !spells(own.adjectives) &&
                     !spells(own.plurals) && !spells(own.name);
  }
  if (chosen) {
    const auto typed = [&](const NameWord& word) { return HasWord(words, word); };
    match.fit =
        std::ranges::all_of(own.name, typed) ? NameFit::kChosenName : NameFit::kPartOfChosenName;
  }
  return match;
}

}  // namespace umwelt
