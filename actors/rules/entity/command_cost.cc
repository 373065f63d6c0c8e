#include "actors/rules/entity/command_cost.h"

#include <algorithm>
#include <unordered_set>
#include <vector>

#include "actors/rules/verbs/verb_rules.h"

namespace umwelt {
namespace {

// At any depth.
size_t CountContents(const std::vector<ThingPtr>& holders, const StimulusSnapshot& snapshot) {
  if (holders.empty()) return 0;
  std::unordered_set<Handle> handles;
  for (const ThingPtr& holder : holders) handles.insert(holder->handle);
  return std::ranges::count_if(snapshot.sources, [&](const SourcePtr& source) {
    const PerceptionState* outer = source->holder.get();
    while (outer != nullptr && !handles.contains(outer->handle)) outer = outer->holder.get();
    return outer != nullptr;
  });
}

size_t CountPerceivedContents(const Thing& holder, const Scene& scene) {
  return std::ranges::count_if(
      scene.things, [&](const ThingPtr& thing) { return scene.IsWithin(*thing, holder.handle); });
}

}  // namespace

size_t ThingsInvolved(const CommandIntent& intent, const Scene& scene,
                      const StimulusSnapshot& snapshot) {
  const Verb& verb = *intent.verb;
  if (verb.place_rule == verbs::Go) return CountContents({scene.self}, snapshot);
  // From another spot, everything is perceived anew.
  if (verb.place_rule == verbs::Walk)
    return std::max(scene.things.size(), CountContents({scene.self}, snapshot));
  if (verb.place_rule != nullptr)
    return verb.range == Range::kReach ? CountContents(intent.objects, snapshot) : 0;

  if (verb.entity_rule == verbs::Help || verb.entity_rule == verbs::Recall ||
      intent.detail != nullptr)
    return 0;
  if (verb.entity_rule == verbs::Inventory) return CountPerceivedContents(*scene.self, scene);
  if (!intent.objects.empty() && verb.entity_rule != verbs::Focus &&
      verb.entity_rule != verbs::Name)
    return CountPerceivedContents(*intent.objects.front(), scene);
  // The rest go through the whole scene.
  return scene.things.size();
}

}  // namespace umwelt
