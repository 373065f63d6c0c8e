#include "actors/rules/entity/command_cost.h"

#include <algorithm>
#include <unordered_set>
#include <vector>

#include "actors/rules/core/verb.h"

namespace umwelt {
namespace {

// Counts at any depth.
size_t CountContents(const std::vector<ThingPtr>& holders, const StimulusSnapshot& snapshot) {
  if (holders.empty()) return 0;
  std::unordered_set<Handle> handles;
  for (const ThingPtr& holder : holders) {
    const SourcePtr* source = snapshot.Find(holder->handle);
    if (source != nullptr && ((*source)->kind->container() || (*source)->kind->creature()))
      handles.insert(holder->handle);
  }
  if (handles.empty()) return 0;
  size_t count = 0;
  snapshot.sources.ForEach([&](const SourceByHandle& each) {
    const PerceptionState* outer = each.source->holder.get();
    while (outer != nullptr && !handles.contains(outer->handle)) outer = outer->holder.get();
    count += outer != nullptr ? 1 : 0;
  });
  return count;
}

size_t CountPerceivedContents(const Thing& holder, const Scene& scene) {
  return std::ranges::count_if(
      scene.things, [&](const ThingPtr& thing) { return scene.IsWithin(*thing, holder.handle); });
}

}  // namespace

size_t ThingsInvolved(const CommandIntent& intent, const Scene& scene,
                      const StimulusSnapshot& snapshot) {
  const Verb& verb = *intent.verb;
  const bool in_place = verb.place_rule != nullptr;
  using enum Verb::Cost;
  switch (verb.cost) {
    case kNone:
      return 0;
    case kScene:
      return scene.things.size();
    case kBelongings:
      return in_place ? CountContents({scene.self}, snapshot)
                      : CountPerceivedContents(*scene.self, scene);
    case kSceneOrBelongings:
      return std::max(scene.things.size(), CountContents({scene.self}, snapshot));
    case kObjectContents:
      break;
  }
  if (in_place) return verb.range == Range::kReach ? CountContents(intent.objects, snapshot) : 0;
  if (intent.detail != nullptr) return 0;
  return intent.objects.empty() ? scene.things.size()
                                : CountPerceivedContents(*intent.objects.front(), scene);
}

}  // namespace umwelt
