#include "actors/rules/language/phrases.h"

#include <map>
#include <tuple>

#include "actors/rules/language/english.h"

namespace umwelt {
namespace {

std::string WithAdjectives(const Thing& thing, const std::string& noun) {
  std::string phrase;
  for (const std::string& adjective : thing.kind->adjectives()) phrase += adjective + ' ';
  return phrase + noun;
}

}  // namespace

std::string PluralOf(const v1::Kind& kind) {
  return kind.plural().empty() ? Pluralize(kind.noun()) : kind.plural();
}

std::string Indefinite(const Thing& thing, std::string_view unknown) {
  if (!thing.name.empty()) return thing.name;
  if (thing.kind == nullptr) return std::string(unknown);
  const std::string& article = thing.kind->article();
  std::string phrase = WithAdjectives(thing, thing.kind->noun());
  if (article == "none") return phrase;
  return (article.empty() ? std::string(IndefiniteArticle(phrase)) : article) + ' ' + phrase;
}

std::string Definite(const Thing& thing, std::string_view unknown) {
  if (!thing.name.empty() || thing.kind == nullptr) return Indefinite(thing, unknown);
  return "the " + WithAdjectives(thing, thing.kind->noun());
}

bool Group::plural() const {
  if (things.size() > 1) return true;
  // "Some leather gloves are here", but "some water is".
  const v1::Kind* kind = sample().kind;
  return sample().name.empty() && kind != nullptr && !kind->article().empty() &&
         kind->noun().ends_with('s') && PluralOf(*kind) == kind->noun();
}

std::string Group::Phrase() const {
  if (things.size() == 1) return Indefinite(sample());
  const std::string count = NumberWord(things.size());
  if (sample().kind == nullptr) return count + " things";
  const std::string phrase = count + ' ' + WithAdjectives(sample(), PluralOf(*sample().kind));
  return sample().name.empty() ? phrase : phrase + " called " + sample().name;
}

std::vector<Group> GroupAlike(std::span<const ThingPtr> things) {
  std::vector<Group> groups;
  std::map<std::tuple<std::string_view, std::string_view, std::map<std::string, Value>>, size_t>
      index;
  for (const ThingPtr& thing : things) {
    const std::string_view kind = thing->kind != nullptr ? thing->kind->key() : std::string_view();
    const auto [entry, added] =
        index.try_emplace({kind, thing->name, thing->attributes}, groups.size());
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
  if (direction == "elsewhere") return "from somewhere nearby";
  return (CompassDirection(direction) ? "from the " : "through the ") + std::string(direction);
}

std::string TowardDirection(std::string_view direction) {
  if (direction == "up" || direction == "down") return std::string(direction) + "ward";
  return (CompassDirection(direction) ? "" : "through the ") + std::string(direction);
}

}  // namespace umwelt
