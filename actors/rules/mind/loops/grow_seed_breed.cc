#include <algorithm>
#include <cmath>

#include "actors/rules/core/limits.h"
#include "actors/rules/core/nutrition.h"
#include "actors/rules/mind/loops/loop_helpers.h"

namespace umwelt {
namespace {

using enum LoopSetting::Type;

void ProposeWhenDue(const Cycle& cycle, const LoopPriority& priority, const RepeatTimer& timer,
                    double cost) {
  if (!timer.IsDue(cycle) || !CanAfford(cycle, cost)) return;
  Decision decision = DoVerb(cycle, priority, std::string(priority.loop));
  decision.involuntary = true;
  decision.on_win = [&timer](const Cycle& won) { timer.Restart(won); };
  cycle.Propose(std::move(decision));
}

// Periodically seeks a mate, unless hungry. The more of its own kind a creature has had around it,
// the likelier it is to skip its turn, which keeps the population bounded.
struct Breed {
  static constexpr std::string_view kCompany = "breed.company";
  static constexpr std::string_view kSeeking = "breed.seeking";

  LoopPriority priority;
  RepeatTimer timer;
  double hungry, crowd;
  bool at_home;
  GoalPursuit pursuit;

  void operator()(const Cycle& cycle) {
    const double company = AverageCompany(cycle);
    const bool courted = std::ranges::any_of(cycle.input.events, [](const EventPtr& event) {
      return event->verb == "mate" && event->target != nullptr && event->target->self;
    });
    if (courted || cycle.Did("mate")) return StartOver(cycle);
    if (cycle.scene().growth < 1 || !timer.IsDue(cycle)) return;
    const bool seeking = cycle.memory.Number(kSeeking) == 1;
    if (company >= crowd || (!seeking && cycle.random.Chance(company / crowd)))
      return StartOver(cycle);
    cycle.Share(kSeeking, 1.0);
    if (cycle.memory.Number(kHunger) > hungry || !CanAfford(cycle, kBirthCost)) return;
    if (at_home && HeadHome(cycle, priority)) return;

    const auto is_mate = [&](const v1::Opportunity& each, const Thing* other) {
      return each.verb() == "mate" && other->kind == &cycle.mind.kind;
    };
    if (pursuit.Advance(cycle, priority, is_mate) == GoalPursuit::Progress::kNoGoal && at_home)
      cycle.Propose(priority.Decide("wait"));
  }

  // A moving average of the others of its kind nearby, over about one period, for each side.
  double AverageCompany(const Cycle& cycle) const {
    const auto here =
        static_cast<double>(std::ranges::count_if(cycle.scene().things, [&](const ThingPtr& thing) {
          return thing->kind == &cycle.mind.kind && !thing->self && !thing->remote;
        }));
    const double company = std::lerp(cycle.memory.Number(kCompany).value_or(here), here,
                                     std::min(1.0, SecondsOf(cycle.elapsed) / timer.seconds));
    cycle.memory.Set(kCompany, company);
    return company;
  }

  void StartOver(const Cycle& cycle) const {
    timer.Restart(cycle);
    cycle.Share(kSeeking, 0.0);
  }
};

}  // namespace

LoopSpec GrowLoop() {
  return {"grow",
          {{"takes", kDuration, 600}, {"weight", kNumber, 6}},
          [](const LoopSettings& settings) -> Loop {
            const RepeatTimer step =
                settings.timer(settings["takes"] * kGrowthStep / (1 - kGrowthStep));
            return [priority = settings.priority(), step](const Cycle& cycle) {
              if (cycle.scene().growth < 1)
                return ProposeWhenDue(cycle, priority, step, kGrowthStep);
              // So that what is grazed does not regrow at once.
              if (step.IsDue(cycle)) step.Restart(cycle);
            };
          }};
}

LoopSpec SeedLoop() {
  return {"seed",
          {{"every", kDuration, 300}, {"weight", kNumber, 1}},
          [](const LoopSettings& settings) -> Loop {
            return [priority = settings.priority(),
                    timer = settings.timer(settings["every"])](const Cycle& cycle) {
              if (cycle.scene().growth >= 1) ProposeWhenDue(cycle, priority, timer, kBirthCost);
            };
          }};
}

LoopSpec BreedLoop() {
  return {"breed",
          {{"every", kDuration, 900},
           {"hungry", kChance, 0.6},
           {"crowd", kNumber, 4},
           {"at_home", kSwitch},
           {"weight", kNumber, 1.8}},
          [](const LoopSettings& settings) -> Loop {
            return Breed{settings.priority(), settings.timer(settings["every"]), settings["hungry"],
                         settings["crowd"], settings["at_home"] != 0};
          }};
}

}  // namespace umwelt
