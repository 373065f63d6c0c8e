// `grow`, `seed` and `breed`.
#include <algorithm>
#include <cmath>

#include "actors/rules/core/limits.h"
#include "actors/rules/mind/loops/loop_helpers.h"

namespace umwelt {
namespace {

using enum LoopSetting::Type;

void ProposeWhenDue(const Cycle& cycle, const Urge& urge, const Rhythm& rhythm) {
  if (!rhythm.IsDue(cycle)) return;
  Decision decision = Do(cycle, urge, std::string(urge.loop));
  decision.then = [&rhythm](const Cycle& won) { rhythm.Restart(won); };
  cycle.Propose(std::move(decision));
}

// It seeks a mate now and then, unless it is hungry. The more of its own kind it has had about it,
// the likelier it is to let its turn go by, which is what keeps a population in proportion.
struct Breed {
  static constexpr std::string_view kCompany = "breed.company";
  static constexpr std::string_view kSeeking = "breed.seeking";

  Urge urge;
  Rhythm rhythm;
  double hungry, crowd;
  bool at_home;
  Pursuit pursuit;

  void operator()(const Cycle& cycle) {
    const double company = Company(cycle);
    const bool courted = std::ranges::any_of(cycle.awareness.events, [](const EventPtr& event) {
      return event->verb == "mate" && event->target != nullptr && event->target->self;
    });
    if (courted || cycle.Did("mate")) return StartOver(cycle);
    if (cycle.scene().growth < 1 || !rhythm.IsDue(cycle)) return;
    const bool seeking = cycle.memory.Number(kSeeking) == 1;
    if (company >= crowd || (!seeking && cycle.random.Chance(company / crowd)))
      return StartOver(cycle);
    cycle.Share(kSeeking, 1.0);
    if (cycle.memory.Number(kHunger) > hungry || (at_home && HeadHome(cycle, urge))) return;

    const auto is_mate = [&](const v1::Opportunity& each, const Thing* other) {
      return each.verb() == "mate" && other->kind == &cycle.psyche.kind;
    };
    if (pursuit.Advance(cycle, urge, is_mate) == Pursuit::Progress::kNothingToHand && at_home)
      cycle.Propose(urge.To("wait"));
  }

  // How many it has had about it, on average over about one turn. Each side keeps its own count.
  double Company(const Cycle& cycle) const {
    const auto here =
        static_cast<double>(std::ranges::count_if(cycle.scene().things, [&](const ThingPtr& thing) {
          return thing->kind == &cycle.psyche.kind && !thing->self && !thing->remote;
        }));
    const double company = std::lerp(cycle.memory.Number(kCompany).value_or(here), here,
                                     std::min(1.0, SecondsOf(cycle.elapsed) / rhythm.seconds));
    cycle.memory.Set(kCompany, company);
    return company;
  }

  void StartOver(const Cycle& cycle) const {
    rhythm.Restart(cycle);
    cycle.Share(kSeeking, 0.0);
  }
};

}  // namespace

LoopSpec GrowLoop() {
  return {"grow",
          {{"takes", kDuration, 600}, {"weight", kNumber, 6}},
          [](const LoopSettings& set) -> Loop {
            const Rhythm step = set.rhythm(set["takes"] * kGrowthStep / (1 - kGrowthStep));
            return [urge = set.urge(), step](const Cycle& cycle) {
              if (cycle.scene().growth < 1) return ProposeWhenDue(cycle, urge, step);
              // So that what is grazed does not spring back at once.
              if (step.IsDue(cycle)) step.Restart(cycle);
            };
          }};
}

LoopSpec SeedLoop() {
  return {"seed",
          {{"every", kDuration, 300}, {"weight", kNumber, 1}},
          [](const LoopSettings& set) -> Loop {
            return [urge = set.urge(), rhythm = set.rhythm(set["every"])](const Cycle& cycle) {
              if (cycle.scene().growth >= 1) ProposeWhenDue(cycle, urge, rhythm);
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
          [](const LoopSettings& set) -> Loop {
            return Breed{set.urge(), set.rhythm(set["every"]), set["hungry"], set["crowd"],
                         set["at_home"] != 0};
          }};
}

}  // namespace umwelt
