#include "actors/rules/narration/noun_phrases.h"

#include <algorithm>
#include <array>
#include <map>

#include <fmt/format.h>

#include "actors/rules/bulk/counts.h"
#include "actors/rules/language/english.h"
#include "actors/rules/language/text.h"
#include "actors/rules/perception/sense_model.h"

namespace umwelt {
namespace {

std::string WithAdjectives(const Thing& thing, const std::string& noun) {
  std::string phrase;
  for (const std::string& adjective : AdjectivesOf(thing)) phrase += adjective + ' ';
  return phrase + noun;
}

// From this many on, an estimate is called a heap.
constexpr uint64_t kHeapFrom = 100;

bool IsEstimated(const Group& group) {
  return std::ranges::any_of(group.things, &Thing::estimated);
}

std::string Counted(const Thing& sample, uint64_t count, bool estimated) {
  if (sample.kind == nullptr) return NumberWord(count) + " things";
  const std::string_view about = !estimated          ? ""
                                 : count < kHeapFrom ? "about "
                                                     : "a heap of about ";
  const std::string phrase = fmt::format("{}{} {}", about, NumberWord(count),
                                         WithAdjectives(sample, PluralOf(*sample.kind)));
  return sample.name.empty() ? phrase : phrase + " called " + sample.name;
}

std::string_view SenseVerb(std::string_view medium) {
  if (IsVisual(medium)) return "see";
  if (medium.ends_with(kSound)) return "hear";
  if (medium == kTouch) return "feel";
  return medium == kSmell || medium == kTaste ? medium : "sense";
}

std::string SourcePhrase(const Thing& source, const Scene* scene) {
  if (source.self || source.kind != nullptr || !source.name.empty())
    return " from " + Definite(source);
  if (source.through && !source.through->direction.empty())
    return ' ' + FromDirection(source.through->direction);
  const ThingPtr around = scene == nullptr
                              ? nullptr
                              : scene->Find(source.through ? source.through->relay : source.holder);
  if (around == nullptr) return "";
  if (source.remote) return " through " + Definite(*around);
  return (around->creature() ? " from " : " from inside ") + Definite(*around);
}

}  // namespace

std::string_view SizeWord(double percent) {
  constexpr auto kUpTo = std::to_array<std::pair<double, std::string_view>>(
      {{35, "tiny"}, {75, "small"}, {135, ""}, {175, "large"}, {400, "huge"}});
  for (const auto& [limit, word] : kUpTo) {
    if (percent < limit) return word;
  }
  return "gigantic";
}

std::vector<std::string> AdjectivesOf(const Thing& thing) {
  std::vector<std::string> words;
  if (thing.kind == nullptr) return words;
  const auto add = [&](std::string_view word) {
    if (!word.empty() && std::ranges::count(words, word) == 0) words.emplace_back(word);
  };
  if (const auto size = thing.Number(kSizeAttribute)) add(SizeWord(*size));
  if (!thing.Seems(kFlameAttribute, "unlit")) add(thing.Text(kFlameAttribute));
  add(thing.Text(kLooksAttribute));
  for (const std::string& adjective : thing.kind->adjectives()) add(adjective);
  add(thing.Text(kColourAttribute));
  return words;
}

std::string DescribeSensation(const Sensation& sensation, const Scene* scene) {
  const auto& [medium, strength, what] = sensation.impression;
  const std::string_view verb = SenseVerb(medium->key());
  const Thing* source = sensation.source.get();
  const std::string source_phrase = source == nullptr ? "" : Definite(*source);
  if (medium->contact() && source != nullptr && !sensation.ended) {
    if (what.empty()) return fmt::format("You {} nothing unusual about {}.", verb, source_phrase);
    const std::string link = medium->key() == kTaste ? " of" : "";
    return source->self ? fmt::format("You {}{} {}.", verb, link, what)
                        : Capitalize(fmt::format("{} {}s{} {}.", source_phrase, verb, link, what));
  }
  std::string sentence = fmt::format("You {}{} {}", sensation.ended ? "no longer " : "", verb,
                                     !what.empty()     ? what
                                     : verb == "sense" ? medium->key()
                                                       : "something");
  if (source != nullptr) sentence += SourcePhrase(*source, scene);
  // The eye has adapted to whatever light there is.
  if (strength != v1::STRENGTH_MEDIUM && !sensation.ended && verb != "see") {
    sentence += fmt::format("; it is {}", StrengthWord(strength));
  }
  return sentence + '.';
}

std::string PluralOf(const v1::Kind& kind) {
  return kind.plural().empty() ? Pluralize(kind.noun()) : kind.plural();
}

std::string Indefinite(const Thing& thing, std::string_view unknown) {
  return thing.count > 1 ? Counted(thing, thing.count, thing.estimated) : OneOf(thing, unknown);
}

std::string OneOf(const Thing& thing, std::string_view unknown) {
  if (!thing.name.empty()) return thing.name;
  if (thing.kind == nullptr) return std::string(unknown);
  const std::string& article = thing.kind->article();
  std::string phrase = WithAdjectives(thing, thing.kind->noun());
  if (article == "none") return phrase;
  if (article.ends_with('\'')) return article + phrase;
  return (article.empty() ? std::string(IndefiniteArticle(phrase)) : article) + ' ' + phrase;
}

std::string Definite(const Thing& thing, std::string_view unknown) {
  if (thing.self) return "yourself";
  if (thing.count > 1 && thing.kind != nullptr)
    return "the heap of " + WithAdjectives(thing, PluralOf(*thing.kind));
  if (!thing.name.empty() || thing.kind == nullptr) return Indefinite(thing, unknown);
  // "The" takes the place of "a" and "some", but not of "his" or of another language's article.
  const std::string& article = thing.kind->article();
  if (!article.empty() && article != "some" && article != "none") return Indefinite(thing, unknown);
  return "the " + WithAdjectives(thing, thing.kind->noun());
}

uint64_t Group::count() const {
  uint64_t sum = 0;
  for (const ThingPtr& thing : things) sum += std::max<uint64_t>(1, thing->count);
  return IsEstimated(*this) ? RoughCount(sum) : sum;
}

bool Group::plural() const {
  if (const uint64_t all = count(); all > 1) return all < kHeapFrom || !IsEstimated(*this);
  // "Some leather gloves are here", but "some water is".
  const v1::Kind* kind = sample().kind;
  return sample().name.empty() && kind != nullptr && !kind->article().empty() &&
         kind->bulk().phase() == v1::PHASE_UNSPECIFIED && kind->noun().ends_with('s') &&
         PluralOf(*kind) == kind->noun();
}

std::string Group::Phrase() const {
  return things.size() == 1 ? Indefinite(sample()) : Counted(sample(), count(), IsEstimated(*this));
}

std::vector<Group> GroupAlike(std::span<const ThingPtr> things) {
  std::vector<Group> groups;
  std::map<std::string, size_t> index;
  for (const ThingPtr& thing : things) {
    const std::string_view kind = thing->kind != nullptr ? thing->kind->key() : std::string_view();
    const std::string key =
        fmt::format("{}/{}/{}/{}/{}", kind, thing->Text(kPostureAttribute), OneOf(*thing),
                    thing->Text(kStateAttribute), thing->holding == v1::HOLDING_WORN);
    const auto [entry, added] = index.try_emplace(key, groups.size());
    if (added) groups.emplace_back();
    groups[entry->second].things.push_back(thing);
  }
  return groups;
}

std::string ListThings(std::span<const ThingPtr> things) {
  std::vector<std::string> phrases;
  for (const Group& group : GroupAlike(things)) phrases.push_back(group.Phrase());
  return ListOf(phrases);
}

std::string FromDirection(std::string_view direction) {
  if (direction == "up") return "from above";
  if (direction == "down") return "from below";
  return (CompassDirection(direction) ? "from the " : "through the ") + std::string(direction);
}

std::string TowardDirection(std::string_view direction) {
  if (direction == "up" || direction == "down") return std::string(direction) + "ward";
  return (CompassDirection(direction) ? "" : "through the ") + std::string(direction);
}

}  // namespace umwelt
