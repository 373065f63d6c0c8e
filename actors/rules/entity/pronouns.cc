#include "actors/rules/entity/pronouns.h"

#include <algorithm>
#include <utility>

#include "actors/rules/narration/noun_phrases.h"

namespace umwelt {

void Pronouns::OnCommand(const CommandIntent& intent) {
  const std::vector<ThingPtr>& objects = intent.objects;
  if (objects.empty()) return;
  if (objects.size() == 1) named_.it = objects.front()->handle;
  if (intent.plural || Group{objects}.plural()) {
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
