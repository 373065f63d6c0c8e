#include "actors/rules/perception/scene.h"

#include <algorithm>
#include <array>
#include <tuple>

#include "actors/rules/core/find.h"
#include "actors/rules/core/world.h"
#include "actors/rules/language/text.h"
#include "actors/rules/stimuli/media.h"

namespace umwelt {

bool Thing::LooksLike(const Thing& other) const {
  const auto looks = [](const Thing& thing) {
    return std::tie(thing.handle, thing.kind, thing.identity, thing.name, thing.attributes,
                    thing.impressions, thing.holder, thing.holding, thing.self, thing.carried,
                    thing.direction, thing.through, thing.remote, thing.known_as, thing.count,
                    thing.estimated);
  };
  return looks(*this) == looks(other);
}

bool Thing::seen() const {
  return std::ranges::any_of(impressions,
                             [](const Impression& each) { return IsVisual(each.medium->key()); });
}

std::string_view Thing::Text(std::string_view attribute) const {
  const auto found = attributes.find(attribute);
  const auto* text = found == attributes.end() ? nullptr : std::get_if<std::string>(&found->second);
  return text != nullptr ? *text : std::string_view();
}

std::optional<double> Thing::Number(std::string_view attribute) const {
  const auto found = attributes.find(attribute);
  return found != attributes.end() ? NumberOf(found->second) : std::nullopt;
}

double Thing::growth() const {
  const std::optional<double> size = Number(kSizeAttribute);
  return size && kind != nullptr ? *size / FullSizeOf(*kind) : 1;
}

const v1::Sense* Scene::FindSense(std::string_view word) const {
  constexpr auto kOrgans =
      std::to_array<std::pair<std::string_view, std::string_view>>({{"eyes", kLight},
                                                                    {"eye", kLight},
                                                                    {"ears", kSound},
                                                                    {"ear", kSound},
                                                                    {"nose", kSmell},
                                                                    {"mouth", kTaste},
                                                                    {"tongue", kTaste},
                                                                    {"skin", kTouch}});
  if (word.starts_with("my ")) word.remove_prefix(3);
  for (const v1::Sense& sense : true_kind->senses()) {
    if (Lowercase(sense.name()) == word) return &sense;
  }
  for (const auto& [organ, medium] : kOrgans) {
    if (organ == word) word = medium;
  }
  return FindBy(true_kind->senses(), word, &v1::Sense::medium);
}

ThingPtr Scene::Find(Handle handle) const {
  // Up to this many things, a linear search is faster than making an index.
  constexpr size_t kFewThings = 256;
  if (handle == Handle::kNone) return nullptr;
  if (things.size() <= kFewThings) {
    const auto found = std::ranges::find(things, handle, &Thing::handle);
    return found == things.end() ? nullptr : *found;
  }
  using Entry = std::pair<Handle, size_t>;
  const auto sorted = index.Get(true, [&] {
    std::vector<Entry> entries;
    entries.reserve(things.size());
    for (const ThingPtr& thing : things) entries.emplace_back(thing->handle, entries.size());
    std::ranges::sort(entries);
    return entries;
  });
  const auto found = std::ranges::lower_bound(*sorted, handle, {}, &Entry::first);
  return found != sorted->end() && found->first == handle ? things[found->second] : nullptr;
}

const Way* Scene::FindWay(std::string_view direction) const {
  return FindBy(ways, FindExit(*place, direction), &Way::exit);
}

std::vector<ThingPtr> Scene::HeldBy(Handle holder) const {
  std::vector<ThingPtr> held;
  for (const ThingPtr& thing : things) {
    if (thing->holder == holder) held.push_back(thing);
  }
  return held;
}

bool Scene::IsWithin(const Thing& thing, Handle holder) const {
  if (thing.holder == Handle::kNone) return false;
  if (thing.holder == holder) return true;
  const ThingPtr outer = Find(thing.holder);
  return outer != nullptr && IsWithin(*outer, holder);
}

}  // namespace umwelt
