#include <vector>

#include "actors/rules/mind/loops/loop_helpers.h"

namespace umwelt {
namespace {

using enum LoopSetting::Type;

// Periodically walks about the Place, or takes an exit that is not shut.
struct Wander {
  LoopPriority priority;
  RepeatTimer timer;
  double roam;
  bool stay_in_region;

  void operator()(const Cycle& cycle) const {
    if (!timer.IsDue(cycle)) return;
    timer.Restart(cycle);
    const Scene& scene = cycle.scene();
    std::vector<const Way*> open;
    for (const Way& way : scene.ways) {
      if (!way.SeemsShut() && CanUseExit(cycle, way) && !(stay_in_region && way.border))
        open.push_back(&way);
    }
    Decision decision = !open.empty() && cycle.random.Chance(roam)
                            ? TakeExit(cycle, priority, *open[cycle.random.Below(open.size())])
                            : StartWalk(cycle, priority, RandomSpot(*scene.place, cycle.random));
    decision.title = priority.loop;
    cycle.Propose(std::move(decision));
  }
};

// Runs from the nearest perceived creature that is feared, but not into a suspect Place.
struct Flee {
  // The share of the loop's weight for a starving creature, which would rather eat.
  static constexpr double kStarvingWeightShare = 0.2;

  LoopPriority usual;
  Keys foes;
  double fear, within;
  // The topic under which it remembers where danger is. May be null.
  const v1::Topic* topic;

  void operator()(const Cycle& cycle) const {
    const Thing* threat = NearestThreat(cycle);
    if (threat == nullptr) return;
    if (topic != nullptr) NoteTopicHere(cycle, *topic, true);
    const bool starving = cycle.memory.Number(kHunger) >= 1;
    const LoopPriority priority{usual.loop, usual.weight * (starving ? kStarvingWeightShare : 1)};

    const v1::Place& place = *cycle.scene().place;
    const Vec here = cycle.position();
    const Vec there = threat->motion.At(cycle.now);
    const auto head_start = [&](const Way* way) {
      const Vec doorway = PositionOf(place, *way->exit);
      return Distance(there, doorway) - Distance(here, doorway);
    };
    const Way* best = nullptr;
    for (const Way& way : cycle.scene().ways) {
      if (CanUseExit(cycle, way) && (best == nullptr || head_start(&way) > head_start(best)))
        best = &way;
    }
    if (best != nullptr) return cycle.Propose(LeaveBy(cycle, priority, *best));

    const double gap = Distance(here, there);
    const Vec away = gap > 0 ? ClampToPlace(place, here + ((here - there) * (within / gap)))
                             : RandomSpot(place, cycle.random);
    cycle.Propose(Distance(here, away) < 1 ? priority.Decide("cower")
                                           : WalkTo(cycle, priority, away));
  }

  const Thing* NearestThreat(const Cycle& cycle) const {
    const Thing* nearest = nullptr;
    double metres = within;
    for (const ThingPtr& thing : cycle.scene().things) {
      if (thing->self || thing->remote || thing->holder != Handle::kNone) continue;
      const Stance stance = cycle.mind.relations.Toward(*thing, cycle.mind.age);
      if (stance.feeling[Emotion::kScared] <= fear && !SeemsAny(*thing, foes)) continue;
      if (cycle.MetresTo(*thing) > metres) continue;
      nearest = thing.get();
      metres = cycle.MetresTo(*thing);
    }
    return nearest;
  }
};

}  // namespace

LoopSpec WanderLoop() {
  return {"wander",
          {{"every", kDuration, 20},
           {"roam", kChance, 0.5},
           {"stay_in_region", kSwitch},
           {"weight", kNumber, 1}},
          [](const LoopSettings& settings) -> Loop {
            return Wander{settings.priority(), settings.timer(settings["every"]), settings["roam"],
                          settings["stay_in_region"] != 0};
          }};
}

LoopSpec FleeLoop() {
  return {"flee",
          {{"from", kKinds},
           {"fear", kChance, 0.3},
           {"within", kLength, 15},
           {"topic", kPlaceTopic},
           {"weight", kNumber, 10}},
          [](const LoopSettings& settings) -> Loop {
            return Flee{settings.priority(), settings.keys("from"), settings["fear"],
                        settings["within"], settings.place_topic("topic", "danger")};
          }};
}

}  // namespace umwelt
