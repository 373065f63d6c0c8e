#include <algorithm>
#include <chrono>
#include <functional>
#include <optional>
#include <utility>
#include <vector>

#include "actors/rules/core/find.h"
#include "actors/rules/ground/footing.h"
#include "actors/rules/ground/nearby.h"
#include "actors/rules/ground/outline.h"
#include "actors/rules/mind/loops/loop_helpers.h"
#include "actors/rules/narration/noun_phrases.h"

namespace umwelt {
namespace {

using enum LoopSetting::Type;

double FrontalAreaOf(const Cycle& cycle) { return cycle.mind.kind.bulk().frontal_area().value(); }

// A walk to such a spot would take the exit.
bool IsInAnExit(const v1::Place& place, Vec spot) {
  return std::ranges::any_of(place.exits(), [&](const v1::Exit& exit) {
    return exit.has_area() && Outline(exit.area()).MetresFrom(spot) < 0.01;
  });
}

// On ground, a far exit may be a long search away, or beyond reach altogether.
bool IsHandy(const Cycle& cycle, const Way& way, double metres) {
  return cycle.scene().ground == nullptr ||
         Distance(cycle.position(), PositionOf(*cycle.scene().place, *way.exit)) <= metres;
}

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
      if (!way.SeemsShut() && IsHandy(cycle, way, kNearbyMetres) && CanUseExit(cycle, way) &&
          !(stay_in_region && way.border)) {
        open.push_back(&way);
      }
    }
    Decision decision = !open.empty() && cycle.random.Chance(roam)
                            ? TakeExit(cycle, priority, *open[cycle.random.Below(open.size())])
                            : Stroll(cycle);
    decision.title = priority.loop;
    cycle.Propose(std::move(decision));
  }

  Decision Stroll(const Cycle& cycle) const {
    const v1::Place& place = *cycle.scene().place;
    const Vec spot = IsLarge(place)
                         ? RandomSpotNear(place, cycle.scene().ground.get(), FrontalAreaOf(cycle),
                                          cycle.position(), kNearbyMetres, cycle.random)
                         : RandomSpot(place, cycle.random);
    return IsInAnExit(place, spot) || LeavesRange(cycle, spot) ? priority.Decide("stay")
                                                               : StartWalk(cycle, priority, spot);
  }

  // One that has been chased out of its range may stroll anywhere, and so back.
  bool LeavesRange(const Cycle& cycle, Vec spot) const {
    const v1::Place& place = *cycle.scene().place;
    if (!place.has_plot() || BoundsOf(place).Covers(spot)) return false;
    const v1::Place* there = cycle.world().LandscapeOf(place).PlaceAt(spot);
    const KnownRoutes& routes = cycle.mind.routes;
    return there == nullptr || (routes.MayRoam(place) && !routes.MayRoam(*there)) ||
           (stay_in_region && WholeRegionOf(*there) != WholeRegionOf(place));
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
  bool warns;

  void operator()(const Cycle& cycle) const {
    const Thing* threat = NearestThreat(cycle);
    if (threat == nullptr && !warns) return;
    const bool starving = cycle.memory.Number(kHunger) >= 1;
    const LoopPriority priority{usual.loop, usual.weight * (starving ? kStarvingWeightShare : 1)};
    if (threat == nullptr) return HeedWarning(cycle, priority);

    const bool is_first = warns && Alarm(cycle) == nullptr;
    if (topic != nullptr) NoteTopicHere(cycle, *topic, true);
    Decision decision =
        is_first && topic != nullptr && HasFellows(cycle)
            ? Say(cycle, priority, nullptr, v1::PURPOSE_STATEMENT,
                  InformationOn(*topic, WholeKeyOf(*cycle.scene().place)), Alarm(cycle))
            : RunFrom(cycle, priority, threat->motion.At(cycle.now));
    decision.motive = "fled from " + Indefinite(*threat, "somebody");
    decision.cause = CauseOfBlame(cycle, *threat);
    cycle.Propose(std::move(decision));
  }

  // Its trusted belief that this Place is dangerous, if that is recent.
  const v1::Belief* Alarm(const Cycle& cycle) const {
    constexpr Millis kAlarmLasts = std::chrono::seconds(30);
    if (topic == nullptr) return nullptr;
    return FindIf(cycle.mind.beliefs.all(), [&](const v1::Belief& belief) {
      return belief.trust() >= kEvenTrust &&
             cycle.mind.age - Age(belief.since_ms()) < kAlarmLasts &&
             belief.information().name() == topic->key() &&
             belief.information().text() == WholeKeyOf(*cycle.scene().place);
    });
  }

  static bool HasFellows(const Cycle& cycle) {
    return cycle.Nearest([&](const Thing& other) { return other.kind == &cycle.mind.kind; }) !=
           nullptr;
  }

  // It cannot tell where the danger is, so it takes the nearest way out.
  void HeedWarning(const Cycle& cycle, const LoopPriority& priority) const {
    const v1::Belief* alarm = Alarm(cycle);
    if (alarm == nullptr || alarm->retellings() == 0) return;
    const Way* way =
        BestWayOut(cycle, [&](Vec doorway) { return -Distance(cycle.position(), doorway); });
    if (way == nullptr) return;
    Decision decision = LeaveBy(cycle, priority, *way);
    decision.motive = "fled on a warning";
    decision.cause = alarm->entry();
    cycle.Propose(std::move(decision));
  }

  // The usable exit whose doorway scores highest, or null.
  const Way* BestWayOut(const Cycle& cycle, const std::function<double(Vec)>& score) const {
    const auto score_of = [&](const Way& way) {
      return score(PositionOf(*cycle.scene().place, *way.exit));
    };
    const Way* best = nullptr;
    for (const Way& way : cycle.scene().ways) {
      if (IsHandy(cycle, way, 2 * within) && CanUseExit(cycle, way) &&
          (best == nullptr || score_of(way) > score_of(*best))) {
        best = &way;
      }
    }
    return best;
  }

  Decision RunFrom(const Cycle& cycle, const LoopPriority& priority, Vec there) const {
    const v1::Place& place = *cycle.scene().place;
    const Vec here = cycle.position();
    const auto head_start = [&](Vec doorway) {
      return Distance(there, doorway) - Distance(here, doorway);
    };
    if (const Way* way = BestWayOut(cycle, head_start)) return LeaveBy(cycle, priority, *way);
    if (cycle.scene().ground != nullptr) return Evade(cycle, priority, there);

    const double gap = Distance(here, there);
    const Vec away = gap > 0 ? ClampToPlace(place, here + ((here - there) * (within / gap)))
                             : RandomSpot(place, cycle.random);
    return Distance(here, away) < 1 ? priority.Decide("cower") : WalkTo(cycle, priority, away);
  }

  // Keeps to a walk that leads away, or else takes the clear line that ends farthest from the
  // threat.
  Decision Evade(const Cycle& cycle, const LoopPriority& priority, Vec threat) const {
    constexpr int kHeadings = 16;
    const Vec here = cycle.position();
    const double gap = Distance(here, threat);
    const Motion& motion = cycle.scene().self->motion;
    if (IsWalking(cycle) && Distance(motion.to, threat) > gap) return priority.Decide("walk");

    const Footing footing(*cycle.scene().ground, FrontalAreaOf(cycle));
    const Vec from = footing.Settle(here);
    std::optional<Vec> best;
    for (int i = 0; i < kHeadings && footing.CanStandAt(here); ++i) {
      const Vec aim = from + (Heading(360.0 * i / kHeadings) * std::min(within, kNearbyMetres));
      const Vec end = footing.Slide(from, aim);
      const bool passes_threat = Distance((from + end) * 0.5, threat) < gap / 2;
      if (Distance(end, threat) > (best ? Distance(*best, threat) : gap + 1) && !passes_threat &&
          !IsInAnExit(*cycle.scene().place, end)) {
        best = end;
      }
    }
    return best ? StartWalk(cycle, priority, *best) : priority.Decide("cower");
  }

  const Thing* NearestThreat(const Cycle& cycle) const {
    const auto is_threat = [&](const Thing& thing) {
      return cycle.mind.relations.Toward(thing, cycle.mind.age).feeling[Emotion::kScared] > fear ||
             SeemsAny(thing, foes);
    };
    return cycle.Nearest(is_threat, within);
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
           {"warns", kSwitch},
           {"weight", kNumber, 10}},
          [](const LoopSettings& settings) -> Loop {
            return Flee{settings.priority(),
                        settings.keys("from"),
                        settings["fear"],
                        settings["within"],
                        settings.place_topic("topic", "danger"),
                        settings["warns"] != 0};
          }};
}

}  // namespace umwelt
