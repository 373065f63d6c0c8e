#include <vector>

#include "actors/rules/geometry.h"
#include "actors/rules/mind/loops.h"

namespace umwelt {
namespace {

struct Wander {
  static constexpr std::string_view kDue = "wander.due";

  double every_ms, roam, weight;
  bool stay_in_region;

  void operator()(const Cycle& cycle) const {
    const auto now = static_cast<double>(MillisOf(cycle.now));
    const std::optional<double> due = cycle.memory.Number(kDue);
    if (due && now < *due) return;

    // With the loop on both sides, they take turns instead of wandering twice as much.
    cycle.memory.Set(kDue, now + (every_ms * cycle.random.Between(due ? 0.5 : 0, 1.5)));
    cycle.Sync(kDue);
    if (due)
      cycle.proposals.push_back({"wander", weight, Choose(*cycle.awareness.scene, cycle.random)});
  }

  v1::Order Choose(const Scene& scene, Random& random) const {
    std::vector<const Way*> open;
    for (const Way& way : scene.ways) {
      const bool shut = way.door != nullptr && way.door->Seems("state", "closed");
      if (!shut && !(stay_in_region && way.border)) open.push_back(&way);
    }
    v1::Order order;
    if (!open.empty() && random.Chance(roam)) {
      order.set_verb("go");
      order.set_words(open[random.Below(open.size())]->exit->direction());
    } else {
      order.set_verb("walk");
      *order.mutable_position() = ToProto(RandomSpot(*scene.place, random));
    }
    return order;
  }
};

}  // namespace

Loop MakeWanderLoop(const LoopSettings& settings) {
  return Wander{.every_ms = settings["every"] * 1000,
                .roam = settings["roam"],
                .weight = settings["weight"],
                .stay_in_region = settings["stay_in_region"] != 0};
}

}  // namespace umwelt
