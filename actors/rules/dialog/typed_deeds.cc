#include "actors/rules/dialog/typed_deeds.h"

#include <algorithm>
#include <initializer_list>
#include <string_view>
#include <utility>

#include <fmt/format.h>

#include "actors/rules/core/find.h"
#include "actors/rules/dialog/deeds.h"
#include "actors/rules/dialog/topics.h"
#include "actors/rules/language/name_words.h"

namespace umwelt {
namespace {

using TypedWords = std::span<const std::string>;
using WordChoices = std::initializer_list<std::string_view>;

bool IsOneOf(const std::string& word, WordChoices choices) {
  return std::ranges::count(choices, Fold(word)) > 0;
}

std::string Joined(TypedWords words) { return fmt::to_string(fmt::join(words, " ")); }

// Creatures repeat a tale to others, so it has room for no more of a player's words than a name.
std::string IfBrief(TypedWords words) {
  constexpr size_t kMostWords = 3;
  const bool article = !words.empty() && IsOneOf(words[0], {"a", "an", "the", "some"});
  return words.size() <= kMostWords + (article ? 1 : 0) ? Joined(words) : "";
}

// The index of the last of the words that is one of the choices, or else their number.
size_t LastOf(TypedWords words, WordChoices choices) {
  for (size_t i = words.size(); i-- > 0;) {
    if (IsOneOf(words[i], choices)) return i;
  }
  return words.size();
}

// A word that another of the world's topics has is left to that.
const v1::Topic* DeedCalled(const World& world, const std::string& word) {
  const std::string name = Fold(word);
  const v1::Topic* deed = nullptr;
  for (const v1::Topic& topic : world.topics()) {
    if (Fold(topic.key()) != name && std::ranges::count(topic.keywords(), name, Fold) == 0)
      continue;
    if (topic.type() != v1::Information::TYPE_DEED) return nullptr;
    deed = &topic;
  }
  return deed;
}

// Among kinds with one noun, prefers the one that has it as its key.
const v1::Kind* KindCalled(const World& world, TypedWords words) {
  const std::string noun = Fold(Joined(words));
  const v1::Kind* keyed = world.FindKind(noun);
  if (keyed != nullptr && Fold(keyed->noun()) == noun) return keyed;
  return FindIf(world.content().kinds(),
                [&](const v1::Kind& kind) { return Fold(kind.noun()) == noun; });
}

// "me", "Bob", "the miller", "a tall stranger in a red cloak".
v1::Likeness FigureCalled(const World& world, TypedWords words) {
  v1::Likeness figure;
  if (const size_t in = LastOf(words, {"in", "wearing"}); in > 0 && in + 1 < words.size()) {
    figure.set_wears(Fold(IfBrief(words.subspan(in + 1))));
    words = words.first(in);
  }
  if (words.empty() || IsOneOf(words[0], {"who", "somebody", "someone", "anybody", "anyone"}))
    return figure;
  if (words.size() == 1 && IsOneOf(words[0], {"i", "me", "myself", "you", "yourself"})) {
    figure.set_role(IsOneOf(words[0], {"you", "yourself"}) ? v1::Likeness::ROLE_LISTENER
                                                           : v1::Likeness::ROLE_SPEAKER);
    return figure;
  }

  const bool indefinite = IsOneOf(words[0], {"a", "an", "some"});
  const TypedWords bare = words.subspan(indefinite || IsOneOf(words[0], {"the"}) ? 1 : 0);
  for (size_t noun = 0; noun < bare.size(); ++noun) {
    const v1::Kind* kind = KindCalled(world, bare.subspan(noun));
    // "A tall stranger" is of no kind, but is still tall.
    if (kind == nullptr && (!indefinite || noun + 1 < bare.size())) continue;
    if (kind != nullptr) figure.set_kind(kind->key());
    if (IfBrief(bare).empty()) return figure;
    for (const std::string& adjective : bare.first(noun)) figure.add_looks(Fold(adjective));
    return figure;
  }
  figure.set_name(IfBrief(words));
  return figure;
}

// Takes "here" or "in the mill" off the end.
void TakePlace(TypedWords& words, const PlaceFinder& find_place, v1::Deed& deed) {
  if (words.empty()) return;
  const bool here = IsOneOf(words.back(), {"here"});
  const size_t at = here ? words.size() - 1 : LastOf(words, {"in", "at", "on"});
  if (at == words.size()) return;
  if (const v1::Place* place = find_place(Joined(words.subspan(here ? at : at + 1)))) {
    deed.set_place(place->key());
    words = words.first(at);
  }
}

// Takes "yesterday", "with a knife" and the Place off the end, in any order.
void TakeCircumstances(TypedWords& words, const PlaceFinder& find_place, v1::Deed& deed) {
  for (size_t before = words.size() + 1; words.size() < before;) {
    before = words.size();
    while (!words.empty() &&
           IsOneOf(words.back(), {"yesterday", "today", "tonight", "earlier", "just", "now", "last",
                                  "night", "this", "morning", "evening"})) {
      words = words.first(words.size() - 1);
    }
    if (deed.place().empty()) TakePlace(words, find_place, deed);
    const size_t with = LastOf(words, {"with"});
    if (words.size() == before && with > 0) words = words.first(with);
  }
}

struct Auxiliaries {
  bool denied = false;
  bool passive = false;
};

// Takes "did not", "was" and the like off the end.
Auxiliaries TakeAuxiliaries(TypedWords& words) {
  Auxiliaries found;
  for (; !words.empty(); words = words.first(words.size() - 1)) {
    const std::string& word = words.back();
    const bool negative = IsOneOf(word, {"not", "never", "didn't", "didnt", "hasn't", "wasn't"});
    const bool passive = IsOneOf(word, {"was", "were", "been", "got", "wasn't"});
    if (!negative && !passive && !IsOneOf(word, {"did", "has", "have", "just"})) break;
    found.denied |= negative;
    found.passive |= passive;
  }
  return found;
}

TypedWords WithoutLeading(TypedWords words, WordChoices fillers) {
  while (!words.empty() && IsOneOf(words[0], fillers)) words = words.subspan(1);
  return words;
}

}  // namespace

std::optional<v1::Information> ParseTypedDeed(const World& world, v1::Purpose purpose,
                                              std::span<const std::string> words,
                                              const PlaceFinder& find_place) {
  size_t at = 0;
  while (at < words.size() && DeedCalled(world, words[at]) == nullptr) ++at;
  if (at == words.size()) return std::nullopt;
  const v1::Topic& topic = *DeedCalled(world, words[at]);
  const bool query = purpose == v1::PURPOSE_QUERY;
  if (!query && (at == 0 || IsAllNews(topic))) return std::nullopt;

  v1::Deed deed;
  TypedWords doer = words.first(at);
  TypedWords victim = WithoutLeading(words.subspan(at + 1), {"of", "about", "on", "at", "to"});
  const Auxiliaries auxiliaries = TakeAuxiliaries(doer);
  deed.set_denied(auxiliaries.denied && !query);
  TakeCircumstances(victim, find_place, deed);
  if (auxiliaries.passive) {
    const size_t by = LastOf(victim, {"by"});
    victim = std::exchange(doer, victim.subspan(std::min(by + 1, victim.size())));
  }
  // That is no tale of anybody.
  if (!doer.empty() && IsOneOf(doer[0], {"nobody", "no", "noone", "none"})) return std::nullopt;
  if (const size_t to = LastOf(victim, {"to"}); to < victim.size()) {
    deed.set_object(IfBrief(victim.first(to)));
    victim = victim.subspan(to + 1);
  }
  if (query) doer = WithoutLeading(doer, {"what", "is", "the", "any", "a", "an", "did", "who"});
  if (query && doer.empty() && victim.empty()) return InformationOn(topic);
  *deed.mutable_doer() = FigureCalled(world, doer);
  *deed.mutable_victim() = FigureCalled(world, victim);

  v1::Information information = TaleOf(world, topic, std::move(deed));
  if (query) information.clear_text();
  return information;
}

std::optional<v1::Information> NewsAbout(const World& world, std::span<const std::string> words) {
  const v1::Topic* news = FindIf(world.topics(), IsAllNews);
  if (news == nullptr) return std::nullopt;
  v1::Information question = InformationOn(*news);
  v1::Likeness& figure = *question.mutable_deed()->mutable_victim() = FigureCalled(world, words);
  // It must match nobody, and not everybody.
  if (figure.ByteSizeLong() == 0) figure.set_name(Joined(words));
  return question;
}

}  // namespace umwelt
