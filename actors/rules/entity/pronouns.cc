#include "actors/rules/entity/pronouns.h"

#include <algorithm>
#include <utility>

#include "actors/rules/narration/noun_phrases.h"

namespace umwelt {

namespace {

// How many things a command names, if they are from stacks of one kind and that is known. Otherwise
// zero.
uint64_t CountFromStacks(const CommandIntent& intent) {
  const auto alike = [&](const ThingPtr& thing) {
    return thing->count > 0 && thing->kind == intent.objects.front()->kind;
  };
  if (!std::ranges::all_of(intent.objects, alike)) return 0;
  if (intent.portions.empty())
    return std::ranges::any_of(intent.objects, &Thing::estimated) ? 0
                                                                  : Group{intent.objects}.count();
  const Portion& portion = intent.portions.front();
  return intent.portions.size() == 1 && !portion.spared ? portion.count : 0;
}

}  // namespace

void Pronouns::OnCommand(const CommandIntent& intent) {
  const std::vector<ThingPtr>& objects = intent.objects;
  if (objects.empty()) return;
  named_.count = CountFromStacks(intent);
  named_.stacked = named_.count > 0 ? objects.front()->kind : nullptr;
  if (objects.size() == 1) named_.it = objects.front()->handle;
  if (intent.plural || objects.front()->count > 1 || Group{objects}.plural()) {
    named_.them.clear();
    for (const ThingPtr& object : objects) named_.them.push_back(object->handle);
  }
  if (lapsed_.empty()) return;
  for (const ThingPtr& object : objects) lapsed_.erase(object->handle);
  const auto before = std::exchange(lapsed_, {});
  const auto keep = [&](Handle handle) {
    if (const auto found = before.find(handle); found != before.end()) lapsed_.insert(*found);
  };
  keep(named_.it);
  std::ranges::for_each(named_.them, keep);
}

void Pronouns::OnVanished(std::span<const ThingPtr> things) {
  if (things.empty() || (named_.it == Handle::kNone && named_.them.empty())) return;
  absl::flat_hash_map<Handle, Handle> vanished;
  for (const ThingPtr& thing : things) vanished.emplace(thing->handle, thing->known_as);
  const auto note = [&](Handle handle) {
    if (const auto found = vanished.find(handle); found != vanished.end()) lapsed_.insert(*found);
  };
  note(named_.it);
  std::ranges::for_each(named_.them, note);
}

PronounTargets Pronouns::In(const Scene& scene) const {
  PronounTargets targets = named_;
  if (lapsed_.empty()) return targets;
  auto lost = lapsed_;
  for (const ThingPtr& thing : scene.things) {
    const auto found = lost.find(thing->handle);
    if (found != lost.end() && found->second != Handle::kNone && found->second == thing->known_as)
      lost.erase(found);
  }
  if (lost.contains(targets.it)) targets.it = Handle::kNone;
  std::erase_if(targets.them, [&](Handle handle) { return lost.contains(handle); });
  return targets;
}

}  // namespace umwelt
