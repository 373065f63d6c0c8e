#include <cstdint>
#include <optional>
#include <string>
#include <utility>

#include "actors/rules/ground/footing.h"
#include "actors/rules/ground/nearby.h"
#include "actors/rules/mind/loops/errand.h"
#include "actors/rules/mind/loops/loop_helpers.h"

namespace umwelt {
namespace {

// Runs after a quarry. Once that is lost, it runs to where it was last perceived and a little
// farther the same way, and then searches there.
struct Chase {
  static constexpr double kLongestRunSeconds = 30;
  static constexpr double kOnwardMetres = 4;
  static constexpr double kSearchMetres = 6;
  // So that a fresh noise draws it away from a search.
  static constexpr double kSearchWeightShare = 0.5;

  LoopPriority priority;
  std::string root;
  Keys kinds;
  // Empty if it only keeps close.
  std::string verb;
  double reach, searches;
  // What it followed in the cycle with that number. After a break, the handle means nothing.
  Handle followed = Handle::kNone;
  uint64_t followed_in = 0;

  void operator()(const Cycle& cycle) {
    const Errand errand(cycle, root);
    const auto is_quarry = [&](const Thing& thing) { return IsQuarry(cycle, thing); };
    if (const Thing* quarry = cycle.Nearest(is_quarry)) {
      followed = quarry->handle;
      followed_in = cycle.number;
      return cycle.Propose(Follow(cycle, errand, *quarry));
    }
    if (errand.stage().empty() || errand.IsOverdue() || (!verb.empty() && cycle.Did(verb)))
      return errand.End();
    cycle.Propose(Seek(cycle, errand));
  }

  bool IsQuarry(const Cycle& cycle, const Thing& thing) const {
    // A shape that is too dim to make out is still the quarry, if it never left the eye.
    if (thing.kind == nullptr)
      return thing.seen() && thing.handle == followed && followed_in + 1 == cycle.number;
    return kinds.empty() ? thing.kind->speed() > 0 && thing.kind != &cycle.mind.kind
                         : SeemsAny(thing, kinds);
  }

  Decision Follow(const Cycle& cycle, const Errand& errand, const Thing& quarry) const {
    const Vec spot = quarry.motion.At(cycle.now);
    const Vec soon = quarry.motion.At(cycle.now + Millis(cycle.world().settings().beat_ms()));
    errand.Begin("follow", kLongestRunSeconds);
    errand.SetSpot("last", spot);
    errand.Set("heading", soon != spot ? Bearing(spot, soon) : Bearing(cycle.position(), spot));

    // If the verb was refused, there may be a window between them.
    const bool refused = cycle.last_verb == verb && cycle.input.outcome && !cycle.Did(verb);
    if (cycle.MetresTo(quarry) <= reach && !refused)
      return verb.empty() ? priority.Decide("keep close") : DoVerb(cycle, priority, verb, &quarry);
    const std::string run = BuiltInVerbName(cycle, "run");
    return soon == spot ? Approach(cycle, priority, quarry, run)
                        : WalkTo(cycle, priority, AsFarAs(cycle, spot, soon), run);
  }

  Decision Seek(const Cycle& cycle, const Errand& errand) const {
    const Vec last = errand.Spot("last");
    const std::string run = BuiltInVerbName(cycle, "run");
    if (errand.stage() == "follow") errand.Begin("last seen", kLongestRunSeconds);
    if (errand.stage() == "last seen") {
      if (auto step = StepToward(cycle, priority, last, run)) return *std::move(step);
      const Vec way = Heading(errand.Number("heading").value_or(0));
      errand.Begin("onward", kLongestRunSeconds);
      errand.SetSpot("goal", AsFarAs(cycle, last, last + (way * kOnwardMetres)));
    }
    if (errand.stage() == "onward") {
      if (auto step = StepToward(cycle, priority, errand.Spot("goal"), run))
        return *std::move(step);
      errand.Begin("search", searches);
      errand.SetSpot("around", cycle.position());
    }
    const LoopPriority lower{priority.loop, priority.weight * kSearchWeightShare};
    if (auto step = StepToward(cycle, lower, errand.Spot("goal"))) return *std::move(step);
    errand.SetSpot("goal", RandomSpotNear(*cycle.scene().place, cycle.scene().ground.get(), 0,
                                          errand.Spot("around"), kSearchMetres, cycle.random));
    return WalkTo(cycle, lower, errand.Spot("goal"));
  }

  // Where a straight walk would end.
  static Vec AsFarAs(const Cycle& cycle, Vec from, Vec to) {
    const Scene& scene = cycle.scene();
    from = ClampToPlace(*scene.place, from);
    to = ClampToPlace(*scene.place, to);
    return scene.ground != nullptr ? Footing(*scene.ground).EndOfWalk(from, to) : to;
  }
};

}  // namespace

LoopSpec ChaseLoop() {
  using enum LoopSetting::Type;
  return {.name = "chase",
          .settings = {{"quarry", kKinds},
                       {"do", kVerb},
                       {"reach", kLength, 2},
                       {"searches", kDuration, 15},
                       {"weight", kNumber, 8}},
          .make = [](const LoopSettings& settings) -> Loop {
            const Keys verbs = settings.keys("do");
            return Chase{settings.priority(),     settings.memory_root(),
                         settings.keys("quarry"), std::string(verbs.empty() ? "" : verbs[0]),
                         settings["reach"],       settings["searches"]};
          },
          .replaceable = true};
}

}  // namespace umwelt
